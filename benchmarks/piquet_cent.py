"""Piquet au cent: what playing for the game gains, and whether its chances come true.

Many games are needed, so the bot averages its cards.
"""

import functools
import random
from pathlib import Path

import numpy as np
from harness import Figures, in_parallel, interval

from cardsolve import piquet
from cardsolve._play.protocol import play_deal
from cardsolve.piquet._blueprint.equity import game_chances
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._play.bots import for_points

RULES = piquet.Rules(target=100)
PAIRS = 400
UNIT = "net wins in 100 games"


def _pair(totals: tuple[int, int], rules: piquet.Rules, seed: int) -> tuple[float, float]:
    """One shuffle from both sides: what playing for the game gains, and how Elder does."""
    bot = functools.cache(piquet.Bot(seed=seed, method="averaging"))
    players, elder_won = (bot, lambda view: bot(for_points(view))), []
    for order in players, players[::-1]:
        partie, rng = piquet.Partie(rules, totals), random.Random(seed)
        while not partie.finished:
            seated = order[partie.elder], order[1 - partie.elder]
            partie = partie.after(play_deal(partie.deal(rng), seated))
        elder_won.append(partie.games[0] > 0)
    return 100 * (elder_won[0] - elder_won[1]), 50 * sum(elder_won)


def _from(totals: tuple[int, int], rules: piquet.Rules, pairs: int) -> Figures:
    gains, wins = np.array(in_parallel(functools.partial(_pair, totals, rules), range(pairs))).T
    where = "From {}-{}".format(*totals) + ", without small cards" * (not rules.small_cards_count)
    estimate = 100 * game_chances(rules.small_cards_count)[100 - totals[0], 100 - totals[1]]
    return {
        "gain": interval(f"{where}, playing for the game over playing for points", gains, UNIT),
        "elder": interval(f"Elder, who is estimated to win {estimate:.1f}%, wins", wins, "%"),
    }


def for_the_game(_: Path) -> Figures:
    """Whole games, and games from totals at which the order of counting matters."""
    tablebase()
    no_small_cards = piquet.Rules(target=100, small_cards_count=False)
    return {
        "whole": _from((0, 0), RULES, PAIRS),
        "late": _from((85, 85), RULES, 2 * PAIRS),
        "small": _from((85, 85), no_small_cards, PAIRS),
    }
