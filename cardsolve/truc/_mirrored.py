"""Play rounds between two players, and measure one against the other."""

import math
import random
import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cardsolve._core import progress
from cardsolve._core.checks import seeded, whole_number
from cardsolve._core.errors import InputError
from cardsolve.truc._bots import Player, checked_player
from cardsolve.truc._match import Game
from cardsolve.truc._rules import Round, Rules, Score, checked_rules, shuffled_hands

MOST_GAMES = 10_000_000


def states_of(game: Game, players: tuple[Player, Player], rng: random.Random) -> Iterator[Round]:
    """Play the game's next round, and give each state as it comes. `rng` only deals."""
    yield (state := game.deal(rng))
    while not state.over:
        if state.redeal_due:
            state = state.redeal(shuffled_hands(rng, game.rules))
        else:
            state = state.play(players[game.player(state.seat)](state.view()))
        yield state


def play_round(game: Game, players: tuple[Player, Player], rng: random.Random) -> list[Round]:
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
    players = checked_player(first, f"first {seed}"), checked_player(second, f"second {seed}")
    if games % 2:
        raise InputError(f"games come in mirrored pairs, so {games} must be even")
    waiting: dict[Score, list[tuple[int, int, Game]]] = defaultdict(list)
    waiting[0, 0] = [(number, 0, Game(rules, dealer=number % 2)) for number in range(games)]
    wins = [0.0] * (games // 2)
    while waiting:
        # Neither the lower score nor the higher ever falls, so no score comes up again later.
        score = min(waiting, key=sorted)
        progress.report("Match", min(score) / rules.target, "at {}-{}".format(*score))
        for number, deals, game in waiting.pop(score):
            rng = seeded(f"{seed} {number // 2} {deals}")
            game = game.after(play_round(game, players, rng)[-1])
            if game.winner is None:
                waiting[game.score].append((number, deals + 1, game))
            else:
                wins[number // 2] += (game.winner == 0) / 2
    progress.report("Match", 1.0, "")
    rate = statistics.fmean(wins)
    # A win and a loss are added to the spread, so that a clean sweep still has an interval.
    margin = 1.96 * statistics.stdev([*wins, 0, 1]) / math.sqrt(len(wins))
    return MatchResult(rate, max(0.0, rate - margin), min(1.0, rate + margin), games)
