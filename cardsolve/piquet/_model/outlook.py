"""What a deal is played for, given the state of the partie.

Before the last deal the final payment is an expectation. Each later deal is taken to be a fresh
draw from the scores of the blueprint's self-play for points, which leaves out that both players
will adapt to the totals.
"""

import numpy as np

from cardsolve._core.once import remember
from cardsolve._engine.arrays import Floats
from cardsolve.piquet._model.blueprint import Blueprint, chosen
from cardsolve.piquet._open.stakes import (
    COUNTS,
    EARLIER_DEAL,
    LAST_DEAL,
    Stakes,
    point_stakes,
    settlements,
)
from cardsolve.piquet._rules.count import RUBICON
from cardsolve.piquet._rules.rules import Standing

_GRID = 512  # A lead of more than this, less the Rubicon, is never made up.
_MARGIN = 768  # Five deals' sums stay inside it, so that nothing wraps round in the transform.


@remember(8)
def _outlook(deals: int, blueprint: Blueprint) -> Floats:
    """The expected payment to the player who was just Elder, by both totals, with `deals` to go.

    The later deals' totals are a convolution of their scores, which a Fourier transform makes into
    a product.
    """
    span, counts = _GRID + COUNTS, blueprint._counts["scores"]
    scores, shape = counts / counts.sum(), (span + _MARGIN,) * 2
    as_elder, as_younger = (np.fft.rfft2(each, shape) for each in (scores, scores.T))
    future = as_younger ** ((deals + 1) // 2) * as_elder ** (deals // 2)
    payments = np.fft.rfft2(settlements(0, 0, shape[0]))
    return np.fft.irfft2(payments * future.conj(), shape)[:span, :span].copy()


@remember(8)
def stakes_at(standing: Standing | None, blueprint: Blueprint | None = None) -> Stakes:
    """The stakes of a deal. Later deals go as in the blueprint, by default the shipped one."""
    if standing is None:
        return point_stakes()
    elder, younger, deals_left = standing
    if deals_left == 1:
        return Stakes(settlements(elder, younger, COUNTS).astype(np.float32), LAST_DEAL)
    # Past the Rubicon only the difference matters, and a huge lead is paid point for point.
    shift = max(0, min(elder, younger) - RUBICON)
    row, column = min(elder - shift, _GRID), min(younger - shift, _GRID)
    outlook = _outlook(deals_left - 1, chosen(blueprint))
    payoffs = outlook[row : row + COUNTS, column : column + COUNTS]
    return Stakes((payoffs + (elder - row) - (younger - column)).astype(np.float32), EARLIER_DEAL)
