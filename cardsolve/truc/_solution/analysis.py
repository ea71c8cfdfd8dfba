"""What one seat's advice rests on: the value and the reach of every row, found in one sweep."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Rows, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve._engine.lanes import cursor, if_positive, maximum, zero
from cardsolve._engine.treeplex import expectation, rows_of
from cardsolve.truc._advice.beliefs import RARE, SLIP, usual_mass
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._solver.blunders import Blunders
from cardsolve.truc._solver.settings import CERTAIN, TIE, Policy
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.sweep import Plans, sweep


class Analysis(NamedTuple):
    """Arrays over one seat's rows in one block."""

    weights: Policy  # The policy, but the best action wherever the seat itself has slipped.
    value: NDArray[np.float32]  # Not a number where the position is impossible.
    reach: NDArray[np.float32]
    guess: NDArray[np.bool_]  # Whether the opponent has slipped, so that the value is a guess.


@kernel
def _analyse(
    tree: Treeplex, stored: Policy, own_plan: Rows, not_blunders: Rows, layers: Rows, out: Analysis
) -> None:
    """Sweep two layers upwards: the values, and the total weight of the opposing hands."""
    policy, plan, sane = cursor(stored), cursor(own_plan), cursor(not_blunders)
    values, mass = cursor(layers[0]), cursor(layers[1])
    advised, value, reach = cursor(out.weights), cursor(out.value), cursor(out.reach)
    for at in range(len(tree.parent) - 1, -1, -1):
        (first, count), parent = rows_of(tree, at), tree.parent[at]
        weight, reached = mass[first], plan[parent]
        best = zero(values) - np.inf
        for row in range(first, first + count):
            best = if_positive(sane[row], maximum(values[row], best), best)
        unchosen = zero(values) + CERTAIN
        for row in range(first, first + count):
            margin = if_positive(sane[row], values[row] - best + TIE * weight, 0.0)
            chosen = if_positive(margin, unchosen, 0.0)
            unchosen -= chosen
            advised[row] = if_positive(reached, policy[row], chosen)
            value[row] = values[row] / weight
            reach[row] = if_positive(reached * weight - SLIP, reached * weight, 0.0)
        values[parent] += expectation(advised + first, count, values + first, 1)
        mass[parent] += weight
    for row in range(tree.first[0]):
        value[row] = values[row] / mass[row]


def analyse(payoffs: Payoffs, policy: Policy, seat: int) -> list[Analysis]:
    """By block, the analysis of one seat's rows."""
    forest, blunders = payoffs.forest, Blunders(payoffs, payoffs.forest)
    own = Plans(forest, seat, policy)
    found: dict[int, Analysis] = {}
    least_mass = RARE * np.array([usual_mass(forest.ranks, n) for n in range(HAND_SIZE + 1)])

    def back_up(block: int, layers: NDArray[np.float64]) -> None:
        shape, _, rows = forest.blocks[block]
        weights = policy[rows[seat]]
        sane = np.ones(weights.shape, np.float32)
        blunders.clear(block, seat, sane)
        side = shape.sides[seat]
        shown = HAND_SIZE - forest.graph.tables.held[shape.state[side.node], 1 - seat]
        value, reach = np.zeros_like(sane), np.zeros_like(sane)
        found[block] = out = Analysis(
            np.zeros_like(weights), value, reach, np.zeros(sane.shape, bool)
        )
        _analyse(side.tree, weights, own.of(block), sane, layers, out)
        np.less(layers[1], least_mass[shown, None], out=out.guess)

    paid = payoffs.by_cell(seat)[forest.cells]
    with Workers() as workers:
        sweep(Plans(forest, 1 - seat, policy, SLIP), [paid, np.ones_like(paid)], back_up, workers)
    return [found[block] for block in range(len(forest.blocks))]
