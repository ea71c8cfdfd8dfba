"""Mirrored matches of whole games of Le Truc and its relatives."""

import functools
import random
from collections.abc import Sequence
from typing import NamedTuple

from cardsolve._core.chance import seeded
from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Lines, shown
from cardsolve._core.public import public
from cardsolve._play.matches import Leg, MirroredMatch, Pause, Payoffs, checked_players, estimate
from cardsolve._play.protocol import play_next_deal
from cardsolve.truc._play.bots import Player, player
from cardsolve.truc._rules.round import Round, shuffled_hands, with_vira_turned
from cardsolve.truc._rules.rules import Rules, as_solved, checked_rules
from cardsolve.truc._rules.scoring import Game

MOST_PAIRS = 5_000_000
_PAYOFFS = {0: (1.0, 0.0), 1: (0.0, 1.0)}  # By the winner.


@public
@shown
class MatchResult(NamedTuple):
    """How the first player did in a match.

    Attributes:
        mean: The share of games that he won.
        lower: The bottom of its 95% interval.
        upper: The top.
        games: How many were played.

    Examples:
        >>> from cardsolve import truc
        >>> print(truc.match("never-bluff", "random", pairs=100))
        The first player won 81.5% of 200 games (95% interval 75.8% to 87.2%).
    """

    mean: float
    lower: float
    upper: float
    games: int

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
        return f"{who} won {self.mean:.1%} of {self.games:,} games ({interval})."

    def _blocks(self) -> "list[Block]":
        return [Lines([self._sentence("The first player")])]


@public
def match(
    first: Player | str,
    second: Player | str,
    *,
    pairs: int = 500,
    seed: int = 0,
    rules: Rules | None = None,
) -> MatchResult:
    """Measure one player against another, over mirrored games.

    Each run of deals is played twice, with the players' places changed. All games advance together,
    score by score and vira by vira, so a bot needs one round in memory at a time.

    Args:
        first: Any function from a `View` to an action, or a name that `player` takes. A bot that
            is given by name keeps to the stored mix, as with `resolve=False`.
        second: Another.
        pairs: How many runs of deals, each of which makes two games.
        seed: For the deals, and for players that are given by name.
        rules: The rule options.

    Returns:
        The share of games that the first player won, with its 95% interval.

    Raises:
        InputError: If a player is neither, or gives an illegal action.

    Examples:
        >>> from cardsolve import truc
        >>> truc.match("never-bluff", "random", pairs=100).lower > 0.5
        True
    """
    start = Game(checked_rules(rules), dealer=0)
    pairs = whole_number("pairs", pairs, 2, MOST_PAIRS)
    players = checked_players(first, second, functools.partial(player, resolve=False), seed)

    def rng_for(leg: Leg, rounds: int) -> random.Random:
        return seeded(f"{seed} {leg.shuffle} {rounds}")

    def before_round(leg: Leg, game: Game, rounds: int) -> Pause:
        pack = as_solved(with_vira_turned(rng_for(leg, rounds), game.rules))
        return Pause(stage=(game.score, pack.vira or ""), state=(game, rounds))

    def play_one_round(by_side: Sequence[Player], leg: Leg) -> Payoffs | Pause:
        if leg.state is None:
            return before_round(leg, start, 0)
        game, rounds = leg.state
        rng = rng_for(leg, rounds)
        game = play_next_deal(game, by_side, rng, functools.partial(redealt_if_due, rng=rng))
        if game.winner is None:
            return before_round(leg, game, rounds + 1)
        return _PAYOFFS[game.winner]

    played = MirroredMatch(players, play_one_round, pairs)
    # Neither the lower score nor the higher ever falls, so no score comes up again later.
    played.run(order=lambda stage: (sorted(stage[0]), stage[1]))
    # A win and a loss are added to the spread, so that a clean sweep still has an interval.
    mean, lower, upper = estimate(played.gains(), padding=(0, 1))
    return MatchResult(mean, max(0.0, lower), min(1.0, upper), 2 * pairs)


def redealt_if_due(state: Round, rng: random.Random) -> Round:
    """A round with new hands, if they have just been agreed."""
    return state.redeal(shuffled_hands(rng, state.rules)) if state.redeal_due else state
