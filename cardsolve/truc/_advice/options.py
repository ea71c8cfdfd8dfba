"""The advice for every hand at one node, made to agree with its own values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._advice.strategy import Spot, Strategy
from cardsolve.truc._rules.hands import orderings_with
from cardsolve.truc._solver.settings import CERTAIN, Policy
from cardsolve.truc._tree.graph import RAISE, RESTE
from cardsolve.truc._tree.needless import SAME_AS_RESTE, needless_bets
from cardsolve.truc._tree.payoffs import Payoffs

# Probabilities that are shown as 0.0%, and as less than 1%.
_UNSEEN, _SELDOM = 0.0005, 0.009


def tolerance(payoffs: Payoffs) -> float:
    """How far below the best an advised action may be. A point is about a tenth of a game."""
    return 0.05 if payoffs.score is None else 0.005


class Room(NamedTuple):
    """How much play may change at a node, and leave the opponent next to nothing to gain."""

    part_of_range: float
    chance: float  # Or play with this chance, against an opponent who always comes this way.


class Options(NamedTuple):
    """By row at one node."""

    weights: Policy
    values: NDArray[np.float32]
    safe: bool  # False if there is no room for the change, so the subgame must be solved again.


def options_at(strategy: Strategy, spot: Spot, room: Room) -> Options:
    """The strategy's weights, without any action that is over `tolerance` below its hand's best.

    Such a *poor* action is usually in a hand that hardly ever comes here, so that CFR had little
    reason to mend it. One that is too rare to be seen stays. Where there is no room for the
    change, so does one that is seldom taken.
    """
    tables, (advised, sane, values) = strategy.graph.tables, strategy.figures(spot.play)
    # These arrays are by hand and edge.
    rows = tables.slot[tables.menu[spot.state], : spot.shares[spot.seat].shape[1]]
    legal = rows >= 0
    weights, worths = np.where(legal, advised[rows], 0), values[rows]
    if needless_bets(strategy.payoffs)[spot.state, RAISE] == SAME_AS_RESTE:
        worths[:, RAISE] = worths[:, RESTE]
    allowed = np.where(legal & sane[rows], worths, -np.inf)
    best = allowed.max(axis=1, keepdims=True)
    # A blunder can show a higher value only if the opponent is taken to answer it badly.
    worths = np.minimum(worths, best)
    with np.errstate(invalid="ignore"):
        poor = (weights > 0) & (best.astype(np.float64) - worths > tolerance(strategy.payoffs))
    if not poor.any():
        return Options(weights[legal], worths[legal], True)

    how_often = weights.sum(axis=1, where=poor) / np.maximum(weights.sum(axis=1), 1)
    dealt = orderings_with(strategy.graph.ranks, spot.played[1 - spot.seat])
    with np.errstate(under="ignore"):
        chance = strategy.plan(spot, spot.seat) * (strategy.chances(spot, spot.seat) * dealt).sum(1)
        safe = (chance * how_often).sum() <= max(room.part_of_range * chance.sum(), room.chance)
    poor[how_often < (_UNSEEN if safe else _SELDOM)] = False
    kept = np.where(poor, 0, weights)
    left_with_none = poor.any(axis=1) & ~kept.any(axis=1)
    kept[left_with_none, allowed[left_with_none].argmax(axis=1)] = CERTAIN
    return Options(kept[legal], worths[legal], bool(safe))
