"""The chances of a partie, once one of its deals has been counted.

Later deals are taken to go as in `outlook`. Kernels report a deal's counts as one number, when they
are given the `counting_stakes`.
"""

import functools
from typing import NamedTuple

import numpy as np

from cardsolve._core.once import remember
from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.outlook import MOST_LATER, later_totals
from cardsolve.piquet._open.stakes import COUNTS, EARLIER_DEAL, Stakes
from cardsolve.piquet._rules.count import RUBICON
from cardsolve.piquet._rules.rules import Standing


class Counts(NamedTuple):
    """What Elder and Younger count in each of some deals."""

    elder: Ints
    younger: Ints

    @classmethod
    def unpacked(cls, payoffs: Floats) -> "Counts":
        """From Elder's payoffs under the `counting_stakes`."""
        lead, elder = np.divmod(payoffs.astype(np.int64), COUNTS)
        return cls(elder, elder - lead)


@functools.cache
def counting_stakes() -> Stakes:
    """Stakes whose payoff holds both counts. Like points, they prefer the greater lead."""
    elder, younger = np.indices((COUNTS, COUNTS))
    return Stakes((COUNTS * (elder - younger) + elder).astype(np.float32), EARLIER_DEAL)


class _Future(NamedTuple):
    """One player's later points, beside the other's."""

    ahead_by: Floats  # By MOST_LATER plus a number: the chance that he gains at least so many.
    at_least: Floats  # By his points, and the other's up to the Rubicon: at least those, and these.

    @classmethod
    def of(cls, totals: Floats) -> "_Future":
        own, other = np.indices(totals.shape)
        gains = np.bincount((MOST_LATER + own - other).ravel(), totals.ravel(), 2 * MOST_LATER + 1)
        low = np.pad(totals[:, :RUBICON], ((0, 1), (0, 0)))
        return cls(gains[::-1].cumsum()[::-1], low[::-1].cumsum(axis=0)[::-1])

    def wins(self, lead: Ints) -> Floats:
        """His chance of the partie. Level totals count as half, since more deals then follow."""
        level, ahead = (np.clip(MOST_LATER - lead + more, 0, 2 * MOST_LATER) for more in (0, 1))
        return (self.ahead_by[level] + self.ahead_by[ahead]) / 2

    def rubicons(self, own: Ints, other: Ints) -> Floats:
        """The chance that he wins, and that the other ends short of the Rubicon."""
        later = np.arange(RUBICON)
        others_total = other[:, None] + later
        needed = np.clip(others_total + 1 - own[:, None], 0, MOST_LATER)
        return np.asarray((self.at_least[needed, later] * (others_total < RUBICON)).sum(axis=1))


@remember(8)
def _futures(deals: int, blueprint: Blueprint) -> tuple[_Future, _Future]:
    """Those of the players who were just Elder and Younger, with so many deals to go."""
    shape = MOST_LATER, MOST_LATER
    totals = np.fft.irfft2(later_totals(deals, blueprint, shape), shape)
    return _Future.of(totals), _Future.of(totals.T)


def chances_after(counts: Counts, standing: Standing, seat: int, blueprint: Blueprint) -> Floats:
    """Shape (deals, 3): a seat's chances of winning, of rubiconing and of being rubiconed."""
    distinct, places = np.unique(counts.elder * COUNTS + counts.younger, return_inverse=True)
    elder, younger = np.divmod(distinct, COUNTS)
    totals = standing.elder + elder, standing.younger + younger
    assert standing.deals_left is not None
    futures = _futures(standing.deals_left - 1, blueprint)
    own, other = totals[seat], totals[1 - seat]
    chances = [
        futures[seat].wins(own - other),
        futures[seat].rubicons(own, other),
        futures[1 - seat].rubicons(other, own),
    ]
    return np.asarray(np.stack(chances, axis=1).round(12).clip(0, 1)[places] + 0.0)
