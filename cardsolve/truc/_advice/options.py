"""The advice for every hand at one node, made to agree with its own values."""

from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats
from cardsolve.truc._advice.strategy import Spot, Strategy
from cardsolve.truc._rules.hands import orderings_with
from cardsolve.truc._tree.graph import RAISE, RESTE
from cardsolve.truc._tree.needless import SAME_AS_RESTE, needless_bets
from cardsolve.truc._tree.payoffs import Payoffs

# So small a part of the range may change its play, and leave the opponent next to nothing to gain.
_NEGLIGIBLE = 1e-3
# A line that the opponent takes more often than this is not solved again just for a hand that rules
# out his whole range, since that would change every other hand's answer. That hand keeps its stored
# mix, which is safe, and a note says that its values are a guess. Small packs have many such hands.
_USUAL = 0.01


def tolerance(payoffs: Payoffs) -> float:
    """How far a mix may be worth less than the best action. A point is about a tenth of a game."""
    return 0.08 if payoffs.score is None else 0.008


class Options(NamedTuple):
    """By hand and edge."""

    mix: Floats
    values: Floats
    holds: bool  # False if the subgame must be solved again.


def options_at(strategy: Strategy, spot: Spot, harmless: float) -> Options:
    """The strategy's mixes, but without its poor actions where a mix is not within `tolerance`.

    That is usually in a hand that hardly ever comes here, so that CFR had little reason to mend it.
    It is safe to change only so much play: a negligible part of the range, or else play that has no
    more than a `harmless` chance, even against an opponent who always comes this way.
    `harmless` is 0 in a subgame that was solved again, whose true chance is not known.
    """
    tables, (advised, sane, values) = strategy.graph.tables, strategy.figures(spot.play)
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
        losses, most = best - worths, tolerance(strategy.payoffs)
        astray = (mix * losses).sum(axis=1) > most
        if not astray.any():
            return Options(mix, worths, True)
        dealt = orderings_with(strategy.graph.ranks, spot.played[1 - spot.seat])
        chance = strategy.plan(spot, spot.seat) * (strategy.chances(spot, spot.seat) * dealt).sum(1)
        kept = mix * (losses <= most)
        total = kept.sum(axis=1, keepdims=True)
        changes, room = chance * (1 - total[:, 0]), max(_NEGLIGIBLE * chance.sum(), harmless)
        if (
            harmless
            and changes[astray].sum() > room
            and strategy.frequency(spot, spot.seat) > _USUAL
        ):
            astray &= strategy.masses(spot.play, spot.seat) >= strategy.least_mass(spot)
        if changes[astray].sum() > room:
            return Options(mix, worths, False)
        the_best = np.eye(rows.shape[1])[allowed.argmax(axis=1)]
        mix[astray] = np.where(total > 0, kept / total, the_best)[astray]
    return Options(mix, worths, True)
