"""CFR with part of one seat's strategy locked.

A lock need not respect the tuned kernel's reductions, so this runs the general sweeps over the real
game's tree, with every hand and every bet.
"""

import math
import zlib

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.memory import check_memory
from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Floats, Rows, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve._engine.lanes import cursor, if_positive, maximum, zero, zero_rows
from cardsolve._engine.loop import Certified
from cardsolve._engine.treeplex import Learner, accumulate, learn, rows_of
from cardsolve._engine.updates import NEGATIVE, POSITIVE, WEIGHT
from cardsolve.truc._solver.policy import guarantee, rounded
from cardsolve.truc._study.policy_function import Choices
from cardsolve.truc._tree.forest import Forest
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.sweep import Plans, sweep, value_by_hand

_TINY = 1e-25  # Where no free action has a positive weight, they share evenly.
_TREMBLE = 1e-9
_BYTES_A_ROW = 220


@kernel
def _obey(choices: Rows, wishes: Rows, out: Rows) -> None:
    """The weights that follow `wishes` as far as the lock lets them."""
    lock, wish, weights = cursor(choices), cursor(wishes), cursor(out)
    for row in range(len(choices)):
        weights[row] = if_positive(0.0 - lock[row], maximum(wish[row], _TINY), lock[row])


@kernel
def _learn(tree: Treeplex, regrets: Rows, weights: Rows, values: Rows, step: Floats) -> None:
    learner = Learner(cursor(regrets), cursor(weights), step[POSITIVE], step[NEGATIVE])
    learn(tree, learner, cursor(values))


@kernel
def _average(sums: Rows, plan: Rows, weight: float) -> None:
    accumulate(cursor(sums), cursor(plan), len(sums), weight)


@kernel
def _respond(tree: Treeplex, choices: Rows, earned: Rows) -> None:
    """Sweep upwards for a player who takes the best free action, or else his locked mix."""
    lock, values = cursor(choices), cursor(earned)
    for at in range(len(tree.parent) - 1, -1, -1):
        first, count = rows_of(tree, at)
        best, locked, total = zero(values) - np.inf, zero(values), zero(values)
        for row in range(first, first + count):
            best = if_positive(0.0 - lock[row], maximum(values[row], best), best)
            locked += maximum(lock[row], 0.0) * values[row]
            total += maximum(lock[row], 0.0)
        values[tree.parent[at]] += if_positive(total, locked / total, best)


class _AveragedPlans(Plans):
    """Plans that add each block to the running sums as a sweep asks for it."""

    def __init__(self, forest: Forest, seat: int, weights: Rows, sums: Rows, weight: float) -> None:
        super().__init__(forest, seat, weights, _TREMBLE)
        self._sums, self._weight = sums, weight

    def of(self, block: int) -> NDArray[np.float64]:
        plan = super().of(block)
        _average(self._sums[self.forest.blocks[block].rows[self.seat]], plan, self._weight)
        return plan


class LockedRegrets:
    """The engine for the solve loop. Its bounds are those of the game with the lock."""

    def __init__(self, payoffs: Payoffs, seat: int, choices: Choices, workers: Workers) -> None:
        self._payoffs, self._forest, self._workers = payoffs, payoffs.forest, workers
        check_memory("solving with the lock", len(choices) * _BYTES_A_ROW)
        self._seat, self._choices = seat, choices.astype(np.float32)
        self._paid = [payoffs.by_cell(each)[self._forest.cells] for each in (0, 1)]
        self._regrets, self._weights, self._sums = (zero_rows(len(choices)) for _ in range(3))
        _obey(self._choices, self._regrets, self._weights)

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        for step in schedule:
            for seat in (0, 1):
                self._update(seat, step)

    def _update(self, seat: int, step: Floats) -> None:
        def back_up(block: int, values: NDArray[np.float64]) -> None:
            shape, _, rows = self._forest.blocks[block]
            regrets, weights = self._regrets[rows[seat]], self._weights[rows[seat]]
            _learn(shape.sides[seat].tree, regrets, weights, values[0], step)
            _obey(self._choices[rows[seat]], regrets, weights)

        opponent = _AveragedPlans(self._forest, 1 - seat, self._weights, self._sums, step[WEIGHT])
        sweep(opponent, [self._paid[seat]], back_up, self._workers)

    def _bounds(self, policy: Rows) -> list[float]:
        seat = self._seat

        def back_up(block: int, values: NDArray[np.float64]) -> None:
            shape, _, rows = self._forest.blocks[block]
            _respond(shape.sides[seat].tree, self._choices[rows[seat]], values[0])

        opponent = Plans(self._forest, 1 - seat, policy)
        best = math.fsum(sweep(opponent, [self._paid[seat]], back_up, self._workers)[0])
        held = guarantee(self._payoffs, seat, policy, self._workers)
        return sorted([self._payoffs.for_seat(seat, best), held])

    def _policy(self) -> Rows:
        weights = np.empty_like(self._sums)
        _obey(self._choices, self._sums, weights)
        return weights

    def estimate(self) -> float:
        """The exploitability of the average strategy, within the lock."""
        lower, upper = self._bounds(self._policy())
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """The average strategy in 16 bits, graded within the lock."""
        policy = rounded(self._forest, self._policy())
        dealer, paid = Plans(self._forest, 1, policy), self._payoffs.by_cell()
        value = math.fsum(value_by_hand(dealer, policy, paid, self._workers))
        lower, upper = self._bounds(policy)
        return Certified(policy, value, min(lower, value), max(upper, value))

    def memory(self) -> dict[str, Rows]:
        """The arrays that carry over between iterations."""
        return {"regrets": self._regrets, "weights": self._weights, "sums": self._sums}

    def fingerprint(self) -> str:
        """What tells this round and lock from any other."""
        return f"Le Truc, locked: {self._payoffs} {zlib.crc32(self._choices.data)}"
