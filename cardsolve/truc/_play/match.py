"""Play rounds between two players, and measure one against the other."""

import functools
import random
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsolve._core.chance import seeded
from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Lines, shown
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._play.matches import Contest, Match, Pause, checked_players, margin_of
from cardsolve.truc._play.bots import Player, player
from cardsolve.truc._rules.round import Round, shuffled_hands
from cardsolve.truc._rules.rules import Rules, checked_rules
from cardsolve.truc._rules.scoring import Game

MOST_GAMES = 10_000_000
_USUAL_GAMES = 1000


def states_of(game: Game, players: Sequence[Player], rng: random.Random) -> Iterator[Round]:
    """Play the game's next round, and give each state as it comes. `rng` only deals."""
    yield (state := game.deal(rng))
    while not state.over:
        if state.redeal_due:
            state = state.redeal(shuffled_hands(rng, game.rules))
        else:
            state = state.after(players[game.player(state.seat)](state.view()))
        yield state


def play_round(game: Game, players: Sequence[Player], rng: random.Random) -> list[Round]:
    """Every state of the game's next round."""
    return list(states_of(game, players, rng))


@public
@shown
class MatchResult(NamedTuple):
    """How the first player did in a match.

    Attributes:
        win_rate: The share of games that he won.
        lower: The bottom of its 95% interval.
        upper: The top.
        games: How many were played.

    Examples:
        >>> from cardsolve import truc
        >>> print(truc.match("never-bluff", "random", pairs=100))
        The first player won 81.5% of 200 games (95% interval 75.8% to 87.2%).
    """

    win_rate: float
    lower: float
    upper: float
    games: int

    @property
    def mean(self) -> float:
        """The win rate, under the name that Piquet's result has for its mean."""
        return self.win_rate

    @property
    def pairs(self) -> int:
        """How many mirrored pairs of games were played."""
        return self.games // 2

    @property
    def unit(self) -> str:
        """That of the mean and its interval."""
        return "share of games"

    def _sentence(self, who: str) -> str:
        interval = f"95% interval {self.lower:.1%} to {self.upper:.1%}"
        return f"{who} won {self.win_rate:.1%} of {self.games:,} games ({interval})."

    def _blocks(self) -> "list[Block]":
        return [Lines([self._sentence("The first player")])]


@public
def match(
    first: Player | str,
    second: Player | str,
    *,
    games: int = _USUAL_GAMES,
    pairs: int | None = None,
    seed: int = 0,
    rules: Rules | None = None,
) -> MatchResult:
    """Measure one player against another, over mirrored games.

    Each run of deals is played twice, with the players' places changed. All games advance together,
    score by score, so a bot needs one round in memory at a time.

    Args:
        first: Any function from a `View` to an action, or a name that `player` takes. A bot that
            is given by name keeps to the stored mix, as with `resolve=False`.
        second: Another.
        games: How many to play. It must be even.
        pairs: Half of that, in its place.
        seed: For the deals, and for players that are given by name.
        rules: The rule options.

    Returns:
        The first player's win rate, with its 95% interval.

    Raises:
        InputError: If a player is neither, or gives an illegal action.

    Examples:
        >>> from cardsolve import truc
        >>> truc.match("never-bluff", "random", pairs=100).lower > 0.5
        True
    """
    rules, games = checked_rules(rules), whole_number("games", games, 4, MOST_GAMES)
    if pairs is not None:
        if games != _USUAL_GAMES:
            raise InputError("give the length of a match as either games or pairs")
        games = 2 * whole_number("pairs", pairs, 2, MOST_GAMES // 2)
    players = checked_players(first, second, functools.partial(player, resolve=False), seed)
    if games % 2:
        raise InputError(f"games come in mirrored pairs, so {games} must be even")

    def next_round(seated: Sequence[Player], contest: Contest) -> float | Pause:
        game, deals = contest.state or (Game(rules, dealer=int(contest.swapped)), 0)
        game = game.after(play_round(game, seated, seeded(f"{seed} {contest.pair} {deals}"))[-1])
        return (
            Pause(game.score, (game, deals + 1)) if game.winner is None else float(not game.winner)
        )

    played = Match(players, games // 2, next_round)
    # Neither the lower score nor the higher ever falls, so no score comes up again later.
    played.run(order=sorted)
    wins = played.results()
    # A win and a loss are added to the spread, so that a clean sweep still has an interval.
    rate, margin = statistics.fmean(wins), margin_of(wins, padding=(0, 1))
    return MatchResult(rate, max(0.0, rate - margin), min(1.0, rate + margin), games)
