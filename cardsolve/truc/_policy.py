"""The policy that users get: made from CFR's average, certified, and put in order for a file.

A policy is an array of 16-bit weights over a forest's rows.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import kernel
from cardsolve._core.lanes import WIDTH, if_positive, load, maximum, store
from cardsolve._core.loop import Certified
from cardsolve._core.treeplex import Rows, Treeplex, mixture, probability
from cardsolve._core.workers import Workers
from cardsolve.truc._blunders import Blunders
from cardsolve.truc._forest import Forest
from cardsolve.truc._payoffs import Payoffs
from cardsolve.truc._sweep import best_response, expected_value

Policy = NDArray[np.uint16]

CERTAIN = np.iinfo(np.uint16).max


@kernel
def _round_off(tree: Treeplex, weights: Rows, least: float, policy: Policy) -> None:
    """Store each probability in 16 bits, dropping those below `least`."""
    for at in range(len(tree.parent)):
        first, end = tree.first[at], tree.first[at + 1]
        mix = mixture(weights, first, end)
        for row in range(first, end):
            chance = probability(weights, row, mix)
            store(weights, row, if_positive(chance - least, chance, 0.0))
        top = load(weights, first)
        for row in range(first + 1, end):
            top = maximum(load(weights, row), top)
        for row in range(first, end):
            store(policy, row, load(weights, row) * (CERTAIN / top) + 0.5)


def finish(payoffs: Payoffs, sums: Rows, least: float, workers: Workers) -> Policy:
    """Clear an average strategy of blunders and of probabilities below `least`, and round it."""
    forest, blunders = payoffs.forest, Blunders(payoffs)
    policy = np.zeros((forest.row_count, WIDTH), np.uint16)

    def finish_block(block: int) -> None:
        shape, _, rows = forest.blocks[block]
        for seat, side in enumerate(shape.sides):
            weights = np.maximum(sums[rows[seat]], np.float32(1e-30))
            blunders.clear(block, seat, weights)
            _round_off(side.tree, weights, least, policy[rows[seat]])

    workers.map(finish_block, range(len(forest.blocks)))
    return policy


def guarantee(payoffs: Payoffs, seat: int, policy: Rows, workers: Workers) -> float:
    """The non-dealer's value when `seat` keeps to `policy` and the other best responds."""
    other = 1 - seat
    best = best_response(payoffs.forest, other, policy, payoffs.by_cell(other), workers)
    return payoffs.for_seat(other, best)


def certify(payoffs: Payoffs, policy: Policy, workers: Workers) -> Certified:
    """Grade a policy against best responses that may take every legal action."""
    lower, upper = (guarantee(payoffs, seat, policy, workers) for seat in (0, 1))
    value = expected_value(payoffs.forest, policy, payoffs.by_cell(), workers)
    # In a round solved exactly, rounding could put the three out of order.
    lower, value, upper = sorted((lower, value, upper))
    return Certified(policy, value, lower, upper)


def _runs(forest: Forest, seat: int, history: tuple[str, ...] = ()) -> Iterator[tuple[slice, int]]:
    """The seat's rows in the depth-first order of the whole public tree, as runs in one lane."""
    block, lane = forest.entrances[history]
    shape, _, rows = forest.blocks[block]
    start = rows[seat].start + shape.sides[seat].entries
    for node, exit_ in shape.exits.items():
        end = rows[seat].start + int(shape.first_row[node, seat])
        yield slice(start, end), lane
        yield from _runs(forest, seat, history + exit_.path)
        start = end
    yield slice(start, rows[seat].stop), lane


def to_file_order(forest: Forest, policy: Policy, seat: int) -> Policy:
    """One seat's weights in the order of the file format, which knows nothing of blocks."""
    return np.concatenate([policy[run] for run in _runs(forest, seat)])


def from_file_order(forest: Forest, by_seat: tuple[Policy, Policy]) -> Policy:
    """The reverse of `to_file_order`."""
    policy = np.zeros((forest.row_count, WIDTH), np.uint16)
    for seat, weights in enumerate(by_seat):
        runs = list(_runs(forest, seat))
        ends = np.cumsum([rows.stop - rows.start for rows, _ in runs])
        if weights.shape != (ends[-1],) or weights.dtype.str[1:] != "u2":
            raise ValueError("the policy does not fit the rules")
        for run, part in zip(runs, np.split(weights, ends[:-1]), strict=True):
            policy[run] = part
    return policy
