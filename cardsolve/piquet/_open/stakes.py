"""What a deal is played for: points, or the final payment of a partie."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats
from cardsolve.piquet._rules.count import RUBICON, WINNERS_BONUS
from cardsolve.piquet._rules.rules import Standing

COUNTS = 256  # More than anybody can count in a deal.
FOR_POINTS, LAST_DEAL, EARLIER_DEAL = range(3)


class Stakes(NamedTuple):
    """Elder's payoff by his points in this deal and Younger's, and which kind of deal it is."""

    payoffs: NDArray[np.float32]
    kind: int


def unit_of(standing: Standing | None) -> str:
    """The unit of advice."""
    return "points ahead in the deal" if standing is None else "final payment"


@functools.cache
def point_stakes() -> Stakes:
    """Those of a deal that is played for points."""
    points = np.arange(COUNTS, dtype=np.float32)
    return Stakes(points[:, None] - points, FOR_POINTS)


def settlements(first: int, second: int, span: int) -> Floats:
    """`settle`, for the `span` totals from each of these up.

    Level totals count as 0. Two more deals follow, in which each player is Elder once.
    """
    own, other = np.arange(first, first + span)[:, None], np.arange(second, second + span)
    rubiconed = np.minimum(own, other) < RUBICON
    amount = WINNERS_BONUS + np.where(rubiconed, own + other, abs(own - other))
    return np.asarray(np.sign(own - other) * amount, np.float64)
