"""The advice for every hand at one node, made to agree with its own values."""

from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats
from cardsolve.truc._advice.strategy import Spot, Strategy
from cardsolve.truc._tree.graph import RAISE, RESTE
from cardsolve.truc._tree.needless import SAME_AS_RESTE, needless_bets
from cardsolve.truc._tree.payoffs import Payoffs

# So small a part of the range may change its play, and leave the opponent next to nothing to gain.
_NEGLIGIBLE = 1e-3


def tolerance(payoffs: Payoffs) -> float:
    """How far a mix may be worth less than the best action. A point is about a tenth of a game."""
    return 0.05 if payoffs.score is None else 0.005


class Options(NamedTuple):
    """By hand and edge."""

    mix: Floats
    values: Floats
    holds: bool  # Whether every mix agrees with its values.


def options_at(strategy: Strategy, spot: Spot) -> Options:
    """The strategy's mixes, but the best action for a hand whose mix is not within `tolerance`.

    That is usually a hand that hardly ever comes here, so that CFR had little reason to mend it.
    If such hands are more than a negligible part of the range, it would not be safe to change them.
    """
    tables, (advised, sane, values) = strategy.graph.tables, strategy.figures(spot)
    rows = tables.slot[tables.menu[spot.state], : spot.shares[spot.seat].shape[1]]
    legal = rows >= 0
    with np.errstate(all="ignore"):
        weights, worths = advised[rows] * legal, np.where(legal, values[rows].astype(np.float64), 0)
        if needless_bets(strategy.payoffs)[spot.state, RAISE] == SAME_AS_RESTE:
            worths[:, RAISE] = worths[:, RESTE]
        allowed = np.where(legal & sane[rows], worths, -np.inf)
        best = allowed.max(axis=1, keepdims=True)
        # A blunder can show a higher value only if the opponent is taken to answer it badly.
        worths = np.minimum(worths, best)
        mix = weights / weights.sum(axis=1, keepdims=True)
        astray = (mix * (best - worths)).sum(axis=1) > tolerance(strategy.payoffs)
        if astray.any():
            plan = strategy.plan(spot, spot.seat) * np.isfinite(best[:, 0])  # Of possible hands.
            if plan[astray].sum() > _NEGLIGIBLE * plan.sum():
                return Options(mix, worths, False)
            mix[astray] = np.eye(rows.shape[1])[allowed[astray].argmax(axis=1)]
    return Options(mix, worths, True)
