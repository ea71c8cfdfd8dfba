"""What a deal is played for: points, or the final payment of a partie.

Before the last deal, the payment is an expectation. It takes each later deal to be a fresh draw
from the scores of self-play for points, so it leaves out that both players will adapt to the
totals. Level totals after the last deal count as 0, since each player is then Elder once more.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve.piquet._bits import Floats
from cardsolve.piquet._count import RUBICON, WINNERS_BONUS
from cardsolve.piquet._view import Standing

if TYPE_CHECKING:
    from cardsolve.piquet._blueprint import Blueprint

SPAN = 256  # More than anybody can count in a deal.
FOR_POINTS, LAST_DEAL, EARLIER_DEAL = range(3)

_GRID = 512  # A lead of more than this, less the Rubicon, is never made up.


class Stakes(NamedTuple):
    """Elder's payoff by his points in this deal and Younger's, and which kind of deal it is."""

    payoffs: NDArray[np.float32]
    kind: int


def unit_of(standing: Standing | None) -> str:
    """The unit of advice."""
    return "points ahead in the deal" if standing is None else "final payment"


def _settlements(first: int, second: int, span: int) -> Floats:
    """`settle`, for the `span` totals from each of these up."""
    a, b = np.arange(first, first + span)[:, None], np.arange(second, second + span)
    amount = WINNERS_BONUS + np.where(np.minimum(a, b) < RUBICON, a + b, abs(a - b))
    return np.asarray(np.sign(a - b) * amount, np.float64)


@remember(8)
def _outlook(deals: int, blueprint: "Blueprint | None") -> Floats:
    """The expected payment to the player who was just Elder, by both totals, with `deals` to go."""
    from cardsolve.piquet._blueprint import chosen

    span, counts = _GRID + SPAN, chosen(blueprint)._counts["scores"]
    scores = counts / counts.sum()
    # Each deal's sums stay far inside the transform, so nothing wraps round.
    shape = (span + 768,) * 2
    as_elder, as_younger = (np.fft.rfft2(each, shape) for each in (scores, scores.T))
    future = as_younger ** ((deals + 1) // 2) * as_elder ** (deals // 2)
    payments = np.fft.rfft2(_settlements(0, 0, shape[0]))
    return np.fft.irfft2(payments * future.conj(), shape)[:span, :span].copy()


@remember(8)
def stakes_at(standing: Standing | None, blueprint: "Blueprint | None" = None) -> Stakes:
    """The stakes of a deal. Later deals go as in the blueprint, by default the shipped one."""
    if standing is None:
        points = np.arange(SPAN, dtype=np.float32)
        return Stakes(points[:, None] - points, FOR_POINTS)
    elder, younger, deals_left = standing
    if deals_left == 1:
        return Stakes(_settlements(elder, younger, SPAN).astype(np.float32), LAST_DEAL)
    # Past the Rubicon only the difference matters, and a huge lead is paid point for point.
    shift = max(0, min(elder, younger) - RUBICON)
    a, b = min(elder - shift, _GRID), min(younger - shift, _GRID)
    outlook = _outlook(deals_left - 1, blueprint)
    payoffs = outlook[a : a + SPAN, b : b + SPAN] + (elder - a) - (younger - b)
    return Stakes(payoffs.astype(np.float32), EARLIER_DEAL)
