"""Play rounds between two players, and measure one against the other."""

import random
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsolve._core.checks import seeded, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.matches import Contest, Match, Pause, checked_players, margin_of
from cardsolve.truc._play.bots import Player, player
from cardsolve.truc._rules.round import Round, shuffled_hands
from cardsolve.truc._rules.rules import Rules, checked_rules
from cardsolve.truc._rules.scoring import Game

MOST_GAMES = 10_000_000


def states_of(game: Game, players: Sequence[Player], rng: random.Random) -> Iterator[Round]:
    """Play the game's next round, and give each state as it comes. `rng` only deals."""
    yield (state := game.deal(rng))
    while not state.over:
        if state.redeal_due:
            state = state.redeal(shuffled_hands(rng, game.rules))
        else:
            state = state.play(players[game.player(state.seat)](state.view()))
        yield state


def play_round(game: Game, players: Sequence[Player], rng: random.Random) -> list[Round]:
    """Every state of the game's next round."""
    return list(states_of(game, players, rng))


class MatchResult(NamedTuple):
    """The share of games that the first player won, with its 95% interval."""

    win_rate: float
    lower: float
    upper: float
    games: int


def match(
    first: Player | str,
    second: Player | str,
    *,
    games: int = 1000,
    seed: int = 0,
    rules: Rules | None = None,
) -> MatchResult:
    """Play mirrored games: each run of deals is played twice, with the players' places changed.

    All games advance together, score by score, so a bot needs one round in memory at a time.
    A player may be named: "solution", or as for `simple_player`.
    """
    rules, games = checked_rules(rules), whole_number("games", games, 4, MOST_GAMES)
    players = checked_players(first, second, player, seed)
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
