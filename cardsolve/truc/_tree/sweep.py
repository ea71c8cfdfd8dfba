"""Passes over a whole forest: the opponent's plan goes down, and one seat's values come back up.

With the best action taken on the way up, such a pass is an exact best response.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import WIDTH, Rows, Treeplex
from cardsolve._engine.jit import kernel, small
from cardsolve._engine.lanes import cursor, if_positive, maximum, zero
from cardsolve._engine.treeplex import expectation, follow, highest, realise, respond, rows_of
from cardsolve.truc._tree.forest import FlatForest, Forest
from cardsolve.truc._tree.payoffs import Payoffs


@small
def tree_of(forest: FlatForest, span: Any) -> Treeplex:
    """One seat's information sets in one block."""
    return Treeplex(
        forest.parent[span.set : span.set_end], forest.first[span.set : span.set_end + 1]
    )


@kernel
def enter(links: NDArray[np.uint32], trunk: Rows, plan: Rows) -> None:
    """Give a block's entry rows their plan, from the trunk's."""
    for hand in range(len(links)):
        for lane in range(WIDTH):
            link = links[hand, lane]
            plan[hand, lane] = trunk[link // WIDTH, link % WIDTH]


@kernel
def hand_up(links: NDArray[np.uint32], values: Rows, trunk: Rows) -> None:
    """Add the values of entry rows to the trunk's rows that lead to them."""
    # Blocks come last to first, and so do lanes: lines that mirror each other then round alike.
    for hand in range(len(links)):
        for lane in range(WIDTH - 1, -1, -1):
            link = links[hand, lane]
            trunk[link // WIDTH, link % WIDTH] += values[hand, lane]


@kernel
def collect(
    forest: FlatForest, block: int, seat: int, payoffs: Rows, opposing: Rows, out: Rows
) -> None:
    """Find what each row earns from the endings that it meets under the `opposing` plan."""
    span = forest.spans[block, seat]
    starts, chance = forest.starts[span.start :], cursor(forest.chance) + span.chance
    plan, values = cursor(opposing), cursor(out)
    for row in range(span.end - span.row):
        value = zero(values)
        for meeting in range(starts[row], starts[row + 1]):
            weight = chance[forest.pool[meeting]] * payoffs[meeting]
            value += weight * plan[forest.opposing[meeting]]
        values[row] = value


def links_of(forest: Forest, block: int, seat: int) -> NDArray[np.uint32]:
    """What one seat's entry rows in a block continue."""
    span = forest.arrays.spans[block, seat]
    return forest.arrays.links[span["link"] : span["link"] + span["entries"]]


class Plans:
    """One seat's plan under a strategy, block by block, counting the orderings of each hand."""

    def __init__(
        self, forest: Forest, seat: int, weights: Rows, tremble: float = 0.0, share: Any = 1.0
    ) -> None:
        """`share` is how often each hand takes part at all."""
        self._dealt = forest.dealt[seat] * share
        self.forest, self.seat = forest, seat
        self._weights, self._tremble = weights, tremble
        self._trunk = np.zeros((forest.trunk_rows, WIDTH))
        for block in forest.trunk:
            self._trunk[forest.blocks[block].rows[seat]] = self._realise(block)

    def of(self, block: int) -> NDArray[np.float64]:
        """The plan over the seat's rows in one block."""
        if block in self.forest.trunk:
            return self._trunk[self.forest.blocks[block].rows[self.seat]]
        return self._realise(block)

    def _realise(self, block: int) -> NDArray[np.float64]:
        shape, _, rows = self.forest.blocks[block]
        side, weights = shape.sides[self.seat], self._weights[rows[self.seat]]
        plan = np.empty(weights.shape)
        if block == 0:
            plan[: side.entries] = self._dealt[:, None]
        else:
            enter(links_of(self.forest, block, self.seat), self._trunk, plan)
        realise(side.tree, weights, plan, self._tremble, 0.0)
        return plan


def sweep(
    opponent: Plans,
    payoffs: Sequence[Rows],
    back_up: Callable[[int, NDArray[np.float64]], None],
    workers: Workers,
) -> NDArray[np.float64]:
    """Shape (payoffs, hands): what each hand adds to a seat's earnings against `opponent`.

    Each array of `payoffs` is by meeting.

    `back_up(block, values)` must sweep the block's values upwards. They have the shape
    (payoffs, rows, 8), and include all that follows in later blocks.
    """
    forest, seat = opponent.forest, 1 - opponent.seat
    later = np.zeros((len(payoffs), forest.trunk_rows, WIDTH))

    def entry_values(block: int) -> NDArray[np.float64]:
        shape, _, rows = forest.blocks[block]
        plan = opponent.of(block)
        values = np.empty((len(payoffs), len(shape.sides[seat].node), WIDTH))
        for layer, paid in zip(values, payoffs, strict=True):
            collect(forest.arrays, block, seat, paid, plan, layer)
        if block in forest.trunk:
            values += later[:, rows[seat]]
        back_up(block, values)
        return values[:, : shape.sides[seat].entries].copy()

    for level in forest.levels[:0:-1]:
        for block, values in zip(level, workers.map(entry_values, level), strict=True):
            for layer, trunk in zip(values, later, strict=True):
                hand_up(links_of(forest, block, seat), layer, trunk)
    return entry_values(0)[:, :, 0] * forest.dealt[seat]


def best_by_hand(opponent: Plans, paid: Rows, workers: Workers) -> NDArray[np.float64]:
    """The most that each hand of the other seat can earn. `paid` is its payoff by cell.

    He picks one action for each information set, from values summed over all opposing hands, so he
    never sees the opponent's cards.
    """
    forest, seat = opponent.forest, 1 - opponent.seat

    def back_up(block: int, values: NDArray[np.float64]) -> None:
        respond(forest.blocks[block].shape.sides[seat].tree, values[0])

    return sweep(opponent, [paid[forest.cells]], back_up, workers).ravel()


def value_by_hand(
    opponent: Plans, policy: Rows, paid: Rows, workers: Workers
) -> NDArray[np.float64]:
    """What each hand of the other seat earns by keeping to `policy`."""
    forest, seat = opponent.forest, 1 - opponent.seat

    def back_up(block: int, values: NDArray[np.float64]) -> None:
        shape, _, rows = forest.blocks[block]
        follow(shape.sides[seat].tree, policy[rows[seat]], values[0])

    return sweep(opponent, [paid[forest.cells]], back_up, workers).ravel()


@kernel
def improve(tree: Treeplex, strategy: Rows, earned: Rows) -> None:
    """Sweep values upwards for the best actions, and take them up wherever that gains."""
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
        improve(shape.sides[seat].tree, reply[rows[seat]], values[0])

    paid = payoffs.by_cell(seat)[forest.cells]
    sweep(Plans(forest, 1 - seat, weights), [paid], back_up, workers)
    return reply
