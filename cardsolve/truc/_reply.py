"""The exact best response, as a strategy."""

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import kernel
from cardsolve._core.lanes import cursor, if_positive, maximum, zero
from cardsolve._core.treeplex import Rows, Treeplex, expectation, highest, rows_of
from cardsolve._core.workers import Workers
from cardsolve.truc._payoffs import Payoffs
from cardsolve.truc._sweep import Plans, sweep


@kernel
def _improve(tree: Treeplex, strategy: Rows, earned: Rows) -> None:
    weights, values = cursor(strategy), cursor(earned)
    for at in range(len(tree.parent) - 1, -1, -1):
        first, count = rows_of(tree, at)
        best = highest(count, values + first, 1)
        gain = best - expectation(weights + first, count, values + first, 1)
        gain -= 1e-12 * maximum(best, 0.0 - best)
        unchosen = zero(values) + 1.0
        for row in range(first, first + count):
            chosen = if_positive(best - values[row], 0.0, unchosen)
            unchosen -= chosen
            weights[row] = if_positive(gain, chosen, weights[row])
        values[tree.parent[at]] += best


def best_reply(payoffs: Payoffs, seat: int, weights: Rows, workers: Workers) -> Rows:
    """`weights` with the seat's strategy made a best response, changed only where that gains."""
    forest, reply = payoffs.forest, weights.astype(np.float64)

    def back_up(block: int, values: NDArray[np.float64]) -> None:
        shape, _, rows = forest.blocks[block]
        _improve(shape.sides[seat].tree, reply[rows[seat]], values[0])

    paid = payoffs.by_cell(seat)[forest.cells]
    sweep(Plans(forest, 1 - seat, weights), [paid], back_up, workers)
    return reply
