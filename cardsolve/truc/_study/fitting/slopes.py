"""What a seat's strategy earns, and how that would change with its chance of each action."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import WIDTH, Rows, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve._engine.lanes import cursor
from cardsolve._engine.treeplex import follow, rows_of
from cardsolve.truc._solution.analyst import Analyst
from cardsolve.truc._study.habit_rows import HabitRows
from cardsolve.truc._study.habits.limits import Numbers
from cardsolve.truc._tree.sweep import Plans, improve, sweep


class Term(NamedTuple):
    """A part of what a list of habits is judged by: its earnings against one opponent."""

    value: float
    slopes: Numbers  # By slot and decision: the value's derivative in the chance of that action.


@kernel
def _weigh(tree: Treeplex, own_plan: Rows, earned: Rows) -> None:
    """Multiply each action's value by the chance that the seat's own play gives it the choice."""
    plan, values = cursor(own_plan), cursor(earned)
    for at in range(len(tree.parent)):
        first, count = rows_of(tree, at)
        for row in range(first, first + count):
            values[row] *= plan[tree.parent[at]]


class Grader:
    """Grades one seat's strategies exactly, one after another.

    Attributes:
        rows: The seat's rows, as decisions.
        weights: A caller writes the strategy in the seat's rows. The other seat's hold the last
            perfect reply, which stays as it was wherever a change would gain nothing.
    """

    def __init__(self, analyst: Analyst, seat: int, workers: Workers) -> None:
        self._forest, self._seat, self._workers = analyst.forest, seat, workers
        self._paid = [analyst.payoffs.by_cell(each)[self._forest.cells] for each in (0, 1)]
        self.rows = HabitRows(self._forest, seat)
        self.weights = analyst.weights().astype(np.float32)

    def plans(self) -> Plans:
        """The seat's plan."""
        return Plans(self._forest, self._seat, self.weights)

    def perfect_reply(self) -> tuple[float, Plans]:
        """The most that an opponent earns who knows the strategy, and the plan that earns it."""
        other = 1 - self._seat

        def back_up(block: int, values: NDArray[np.float64]) -> None:
            shape, _, rows = self._forest.blocks[block]
            improve(shape.sides[other].tree, self.weights[rows[other]], values[0])

        earned = sweep(self.plans(), [self._paid[other]], back_up, self._workers)
        return math.fsum(earned[0]), Plans(self._forest, other, self.weights)

    def against(self, opponent: Plans) -> Term:
        """What the strategy earns against a plan."""
        forest, seat, own = self._forest, self._seat, self.plans()
        slopes: list[NDArray[np.float64]] = [np.empty(0)] * len(forest.blocks)

        def back_up(block: int, values: NDArray[np.float64]) -> None:
            shape, _, rows = forest.blocks[block]
            follow(shape.sides[seat].tree, self.weights[rows[seat]], values[0])
            _weigh(shape.sides[seat].tree, own.of(block), values[0])
            slopes[block] = values[0] @ np.ones(WIDTH)

        earned = sweep(opponent, [self._paid[seat]], back_up, self._workers)
        return Term(math.fsum(earned[0]), self.rows.totals(slopes))
