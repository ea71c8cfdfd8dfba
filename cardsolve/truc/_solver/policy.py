"""The policy that users get: made from CFR's average, certified, and put in order for a file.

A policy is an array of 16-bit weights over a forest's rows.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import WIDTH, Rows, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve._engine.lanes import cursor, if_positive
from cardsolve._engine.loop import Certified
from cardsolve._engine.treeplex import highest, mixture, probability, rows_of
from cardsolve.truc._solver.blunders import Blunders
from cardsolve.truc._solver.settings import CERTAIN, Policy
from cardsolve.truc._tree.forest import Forest
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.sweep import Plans, best_by_hand, value_by_hand

_ROUGH = 2  # In place of CERTAIN, where a mix is kept only roughly.


@kernel
def _round_off(tree: Treeplex, strategy: Rows, least: float, out: Policy) -> None:
    """Store each probability in 16 bits, dropping those below `least`."""
    weights, policy = cursor(strategy), cursor(out)
    for at in range(len(tree.parent)):
        first, count = rows_of(tree, at)
        mix = mixture(weights + first, count)
        for row in range(first, first + count):
            chance = probability(weights[row], mix)
            weights[row] = if_positive(chance - least, chance, 0.0)
        scale = CERTAIN / highest(count, weights + first, 1)
        for row in range(first, first + count):
            policy[row] = weights[row] * scale + 0.5


@kernel
def _coarsen(tree: Treeplex, own_plan: Rows, out: Policy) -> None:
    """Keep only a rough mix where the seat's own play never leads, so that files pack small."""
    plan, policy = cursor(own_plan), cursor(out)
    for at in range(len(tree.parent)):
        for row in range(tree.first[at], tree.first[at + 1]):
            rough = policy[row] * (_ROUGH / CERTAIN) + 0.5
            policy[row] = if_positive(plan[tree.parent[at]], policy[row], rough)


def finish(
    payoffs: Payoffs,
    forest: Forest,
    average: Callable[[int], tuple[Rows, Rows]],
    least: float,
    workers: Workers,
) -> Policy:
    """Clear a strategy of blunders and of probabilities below `least`, and round it.

    `average(block)` gives each seat's weights in a block, which are then overwritten.
    """
    blunders = Blunders(payoffs, forest)
    policy = np.zeros((forest.row_count, WIDTH), np.uint16)

    def round_block(block: int) -> None:
        shape, _, rows = forest.blocks[block]
        for seat, weights in enumerate(average(block)):
            blunders.clear(block, seat, weights)
            _round_off(shape.sides[seat].tree, weights, least, policy[rows[seat]])

    def finish_block(block: int) -> None:
        if block in forest.leaves:
            round_block(block)
        shape, _, rows = forest.blocks[block]
        for seat, side in enumerate(shape.sides):
            _coarsen(side.tree, plans[seat].of(block), policy[rows[seat]])

    for block in forest.trunk:
        round_block(block)
    plans = [Plans(forest, seat, policy) for seat in (0, 1)]
    workers.map(finish_block, range(len(forest.blocks)))
    return policy


def rounded(forest: Forest, weights: Rows) -> Policy:
    """Any weights in 16 bits, with nothing cleared."""
    policy = np.zeros(weights.shape, np.uint16)
    for shape, _, rows in forest.blocks:
        for side, own in zip(shape.sides, rows, strict=True):
            _round_off(side.tree, weights[own].astype(np.float32), 0.0, policy[own])
    return policy


def guarantee(payoffs: Payoffs, seat: int, policy: Rows, workers: Workers) -> float:
    """The non-dealer's value when `seat` keeps to `policy` and the other best responds."""
    other = 1 - seat
    best = best_by_hand(Plans(payoffs.forest, seat, policy), payoffs.by_cell(other), workers)
    return payoffs.for_seat(other, math.fsum(best))


def certify(payoffs: Payoffs, policy: Policy, workers: Workers) -> Certified:
    """Grade a policy against best responses that may take every legal action."""
    lower, upper = (guarantee(payoffs, seat, policy, workers) for seat in (0, 1))
    value = math.fsum(
        value_by_hand(Plans(payoffs.forest, 1, policy), policy, payoffs.by_cell(), workers)
    )
    # In a round solved exactly, rounding could put the three out of order.
    lower, value, upper = sorted((lower, value, upper))
    return Certified(policy, value, lower, upper)


def _in_file_order(forest: Forest, policy: Policy, seat: int) -> list[Policy]:
    """Views of one seat's weights, in the order of the file format."""
    blocks = [policy[block.rows[seat]] for block in forest.blocks]
    return [blocks[run.block][run.start : run.stop, run.lane] for run in forest.runs[seat]]


def to_file_order(forest: Forest, policy: Policy, seat: int) -> Policy:
    """One seat's weights in the order of the file format, which knows nothing of blocks."""
    return np.concatenate(_in_file_order(forest, policy, seat))


def from_file_order(forest: Forest, by_seat: Sequence[Policy]) -> Policy:
    """The reverse of `to_file_order`."""
    policy = np.zeros((forest.row_count, WIDTH), np.uint16)
    for seat, weights in enumerate(by_seat):
        parts = np.split(weights, forest.run_starts[seat][1:-1])
        for run, part in zip(_in_file_order(forest, policy, seat), parts, strict=True):
            run[:] = part
    return policy
