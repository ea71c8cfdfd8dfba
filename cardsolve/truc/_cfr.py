"""Vector-form CFR over a forest, with alternating updates."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import kernel
from cardsolve._core.lanes import WIDTH, load, store
from cardsolve._core.loop import Certified
from cardsolve._core.treeplex import Rows, accumulate, learn, realise
from cardsolve._core.updates import NEGATIVE, POSITIVE, WEIGHT, Algorithm, Floats
from cardsolve._core.workers import Workers
from cardsolve.truc._forest import Arrays
from cardsolve.truc._hands import orderings
from cardsolve.truc._payoffs import Payoffs
from cardsolve.truc._policy import certify, finish, guarantee
from cardsolve.truc._sweep import collect, enter, expected_value, hand_up, tree_of

# Part of every cache key. Raise it with any change to the numbers that a solve gives.
SOLVER_VERSION = 1

# The opponent takes every action now and then, so that play is learnt off the equilibrium path too.
_TREMBLE = 1e-7
_LEAST_REACH = 1e-7


class _State(NamedTuple):
    regrets: Rows
    weights: Rows
    sums: Rows
    payoffs: Rows  # (2, meetings)
    plan: Rows  # The trunk's.
    values: Rows  # The trunk's.
    entry_values: Rows  # Beside `Arrays.links`.


@kernel
def _descend(
    forest: Arrays, state: _State, block: int, seat: int, step: Floats, plan: Rows, values: Rows
) -> None:
    """Realise and average the opponent's strategy in one block, and collect the seat's payoffs."""
    span = forest.spans[block, 1 - seat]
    if block > 0:
        enter(forest.links[span.link : span.link + span.entries], state.plan, plan)
    realise(tree_of(forest, span), state.weights[span.row :], plan, _TREMBLE, _LEAST_REACH)
    accumulate(state.sums[span.row : span.end], plan, step[WEIGHT])
    collect(forest, block, seat, state.payoffs[seat], plan, values)


@kernel
def _ascend(
    forest: Arrays, state: _State, block: int, seat: int, step: Floats, values: Rows
) -> None:
    """Update the seat's regrets in one block, and keep the values of its entry rows."""
    span = forest.spans[block, seat]
    regrets, weights = state.regrets[span.row :], state.weights[span.row :]
    learn(tree_of(forest, span), regrets, weights, values, step[POSITIVE], step[NEGATIVE])
    for hand in range(span.entries):
        store(state.entry_values, span.link + hand, load(values, hand))


@kernel
def _trunk_down(forest: Arrays, state: _State, trunk: int, seat: int, step: Floats) -> None:
    for block in range(trunk):
        plan = state.plan[forest.spans[block, 1 - seat].row :]
        values = state.values[forest.spans[block, seat].row :]
        _descend(forest, state, block, seat, step, plan, values)


@kernel
def _leaves(
    forest: Arrays, state: _State, seat: int, step: Floats, share: tuple[NDArray[np.int64], Rows]
) -> None:
    blocks, scratch = share
    for block in blocks:
        _descend(forest, state, block, seat, step, scratch[0], scratch[1])
        _ascend(forest, state, block, seat, step, scratch[1])


@kernel
def _trunk_up(forest: Arrays, state: _State, trunk: int, seat: int, step: Floats) -> None:
    for block in range(len(forest.spans) - 1, -1, -1):
        span = forest.spans[block, seat]
        if block < trunk:
            _ascend(forest, state, block, seat, step, state.values[span.row :])
        if block > 0:
            links = forest.links[span.link : span.link + span.entries]
            hand_up(links, state.entry_values[span.link :], state.values)


class Regrets:
    """The engine that the solve loop runs on one round."""

    def __init__(self, round_: Payoffs, algorithm: Algorithm, workers: Workers) -> None:
        forest, paid = round_.forest, round_.by_cell() - round_.void
        self._round, self._forest, self._workers = round_, forest, workers
        self._arrays = forest.arrays._replace(chance=forest.arrays.chance.astype(np.float32))

        def rows(count: int) -> Rows:
            return np.zeros((count, WIDTH), np.float32)

        regrets = rows(forest.row_count)
        payoffs = paid.astype(np.float32)[forest.cells]
        self._state = _State(
            regrets,
            weights=rows(forest.row_count) if algorithm.predictive else regrets,
            sums=rows(forest.row_count),
            payoffs=np.stack([payoffs, -payoffs]),
            plan=rows(forest.trunk_rows),
            values=rows(forest.trunk_rows),
            entry_values=rows(len(forest.arrays.links)),
        )
        for own in forest.blocks[0].rows:
            dealt = orderings(forest.ranks)
            self._state.plan[own][: len(dealt)] = dealt[:, None]
        longest = max(len(side.node) for side in forest.sides)
        leaves = np.array(forest.leaves)
        self._shares = [
            (leaves[at :: workers.count].copy(), np.empty((2, longest, WIDTH), np.float32))
            for at in range(min(workers.count, len(leaves)))
        ]

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        trunk = len(self._forest.trunk)
        for step in schedule:
            for seat in (0, 1):
                _trunk_down(self._arrays, self._state, trunk, seat, step)
                work = functools.partial(_leaves, self._arrays, self._state, seat, step)
                self._workers.map(work, self._shares)
                _trunk_up(self._arrays, self._state, trunk, seat, step)

    def estimate(self) -> float:
        """The exploitability of the average strategy as it stands."""
        sums = self._state.sums
        lower, upper = (guarantee(self._round, seat, sums, self._workers) for seat in (0, 1))
        return (upper - lower) / 2

    def value(self) -> float:
        """The non-dealer's value under the average strategy."""
        return expected_value(self._forest, self._state.sums, self._round.by_cell(), self._workers)

    def certify(self) -> Certified:
        """Make the policy that users get from the average strategy, and grade it."""
        least = min(3 * self.estimate(), 1e-3)
        policy = finish(self._round, self._state.sums, least, self._workers)
        return certify(self._round, policy, self._workers)

    def memory(self) -> dict[str, Rows]:
        """The arrays that carry over between iterations."""
        state = self._state
        kept = {"regrets": state.regrets, "sums": state.sums}
        return kept if state.weights is state.regrets else kept | {"weights": state.weights}

    def fingerprint(self) -> str:
        """What tells this round, and this layout of its arrays, from any other."""
        return f"Le Truc {SOLVER_VERSION}: {self._round}"
