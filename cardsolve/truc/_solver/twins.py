"""Pool the play after a raise that is a reste with the play after that reste.

A policy always says reste there, and goes on as CFR does after a reste. That loses nothing while
CFR treats the two lines alike, as it nearly always does. But rounding can set them apart, so that
a hand plays one card after the raise and another after the reste, and only both together are sound.
"""

from collections.abc import Callable

import numpy as np

from cardsolve._engine.arrays import WIDTH, Rows
from cardsolve.truc._tree.needless import rows_as_reste, with_restes
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.shape import over_sets, probabilities
from cardsolve.truc._tree.sweep import Plans

ByBlock = Callable[[int], tuple[Rows, Rows]]  # Each seat's weights in a block.


def pooled(payoffs: Payoffs, average: ByBlock) -> ByBlock:
    """A whole round's strategy, in which the play after each reste stands for both lines."""
    forest = payoffs.forest
    weights = np.zeros((forest.row_count, WIDTH), np.float32)
    for number, block in enumerate(forest.blocks):
        weights[block.rows[0]], weights[block.rows[1]] = average(number)

    totals = np.zeros(weights.shape)
    for seat in (0, 1):
        plans = Plans(forest, seat, weights)
        for number, (shape, pieces, _) in enumerate(forest.blocks):
            plan = plans.of(number)
            twin_rows = rows_as_reste(forest.graph, shape, shape.sides[seat].node)
            for lane, piece in enumerate(pieces):
                twin, twin_lane = forest.entrances[with_restes(payoffs, piece.history)]
                total = totals[forest.blocks[twin].rows[seat], twin_lane]
                total += np.bincount(twin_rows, plan[:, lane], len(total))

    with np.errstate(under="ignore"):
        for shape, _, rows in forest.blocks:
            for side, own in zip(shape.sides, rows, strict=True):
                reached = over_sets(np.add, side, totals[own]) > 0
                weights[own] = np.where(reached, probabilities(side, totals[own]), weights[own])

    def in_block(number: int) -> tuple[Rows, Rows]:
        first, second = forest.blocks[number].rows
        return weights[first], weights[second]

    return in_block
