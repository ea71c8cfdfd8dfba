"""Actions that no belief about the opponent can justify.

CFR stops learning at a position once the opponent stops going there, and may leave anything behind.
A policy is therefore cleared of these:

- an answer to a bet that the cards alone rule out, as `_tree/answers.py` explains;
- conceding the game;
- a bet that is never needed, as `_tree/needless.py` explains.
"""

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Rows
from cardsolve._engine.jit import kernel
from cardsolve._engine.lanes import cursor, if_positive, zero
from cardsolve.truc._tree.answers import HOPE, RISK, reasons_to_answer
from cardsolve.truc._tree.forest import FlatForest, Forest
from cardsolve.truc._tree.graph import CONCEDE
from cardsolve.truc._tree.needless import (
    CANNOT_HELP,
    NEEDED,
    SAME_AS_RESTE,
    needless_bets,
)
from cardsolve.truc._tree.payoffs import Payoffs

_CONCESSION = -1  # How a row is treated, beside the verdicts on bets.


@kernel
def _clear(
    forest: FlatForest,
    block: int,
    seat: int,
    treatments: NDArray[np.int8],
    reasons: NDArray[np.int8],
    strategy: Rows,
) -> None:
    weights = cursor(strategy)
    span = forest.spans[block, seat]
    starts, chance = forest.starts[span.start :], cursor(forest.chance) + span.chance
    for row in range(len(treatments)):
        if treatments[row] == SAME_AS_RESTE:
            weights[row + 1] += weights[row]
            weights[row] = 0.0
        elif treatments[row] == CANNOT_HELP:
            weights[row] = 0.0
        elif treatments[row] == _CONCESSION:
            risk = hope = zero(chance)
            for meeting in range(starts[row], starts[row + 1]):
                possible = chance[forest.pool[meeting]]
                risk += possible * (reasons[meeting] & RISK)
                hope += possible * (reasons[meeting] & HOPE)
            accept, concede = weights[row - 1], weights[row]
            weights[row - 1] = if_positive(hope, if_positive(risk, accept, 1.0), 0.0)
            weights[row] = if_positive(risk, if_positive(hope, concede, 1.0), 0.0)


class Blunders:
    """Finds the blunders in one forest."""

    def __init__(self, payoffs: Payoffs, forest: Forest) -> None:
        self._forest, self._reasons = forest, reasons_to_answer(payoffs)[forest.cells]
        self._treatments = needless_bets(payoffs).copy()
        self._treatments[:, CONCEDE] = _CONCESSION

    def clear(self, block: int, seat: int, weights: Rows) -> None:
        """Zero the blunders among one seat's weights in a block."""
        shape = self._forest.blocks[block].shape
        side = shape.sides[seat]
        treatments = self._treatments[shape.state[side.node], side.edge]
        treatments[: side.entries] = NEEDED
        _clear(self._forest.arrays, block, seat, treatments, self._reasons, weights)
