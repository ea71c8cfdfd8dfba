"""Play rounds between two players, and measure one against the other."""

import math
import random
import statistics
from collections import defaultdict
from typing import NamedTuple

from cardsolve._core import progress
from cardsolve._core.errors import InputError, whole_number
from cardsolve.truc._bots import Player
from cardsolve.truc._match import Game
from cardsolve.truc._rules import Round, Rules, Score, checked_rules, shuffled_hands

MOST_GAMES = 10_000_000


def play_round(game: Game, players: tuple[Player, Player], rng: random.Random) -> list[Round]:
    """Every state of the game's next round. `rng` only deals."""
    states = [game.deal(rng)]
    while not (state := states[-1]).over:
        if state.redeal_due:
            states.append(state.redeal(shuffled_hands(rng, game.rules)))
        else:
            states.append(state.play(players[game.player(state.seat)](state.view())))
    return states


class MatchResult(NamedTuple):
    """The share of games that the first player won, with its 95% interval."""

    win_rate: float
    lower: float
    upper: float
    games: int


def match(
    first: Player, second: Player, *, games: int = 1000, seed: int = 0, rules: Rules | None = None
) -> MatchResult:
    """Play mirrored games: each run of deals is played twice, with the players' places changed.

    All games advance together, score by score, so a bot needs one round in memory at a time.
    """
    rules = checked_rules(rules)
    if whole_number("games", games, 4, MOST_GAMES) % 2:
        raise InputError(f"games come in mirrored pairs, so {games} must be even")
    waiting: dict[Score, list[tuple[int, int, Game]]] = defaultdict(list)
    waiting[0, 0] = [(number, 0, Game(rules, dealer=number % 2)) for number in range(games)]
    wins = [0.0] * (games // 2)
    while waiting:
        # Neither the lower score nor the higher ever falls, so no score comes up again later.
        score = min(waiting, key=sorted)
        progress.report("Match", min(score) / rules.target, "at {}-{}".format(*score))
        for number, deals, game in waiting.pop(score):
            rng = random.Random(f"{seed} {number // 2} {deals}")
            game = game.after(play_round(game, (first, second), rng)[-1])
            if game.winner is None:
                waiting[game.score].append((number, deals + 1, game))
            else:
                wins[number // 2] += (game.winner == 0) / 2
    progress.report("Match", 1.0, "")
    rate = statistics.fmean(wins)
    # A win and a loss are added to the spread, so that a clean sweep still has an interval.
    margin = 1.96 * statistics.stdev([*wins, 0, 1]) / math.sqrt(len(wins))
    return MatchResult(rate, max(0.0, rate - margin), min(1.0, rate + margin), games)
