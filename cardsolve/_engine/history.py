"""How a solve converged: the snapshots that it takes, and the callback that sees them."""

import math
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from cardsolve._core.checks import amount, native, quoted, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.public import public

_SPACING = 1.5  # A snapshot costs about an iteration, so they come at this ratio of iterations.


@public
class Snapshot(NamedTuple):
    """One point of a solution's `history`, which is also what a solve's `callback` is given.

    Attributes:
        iteration: How many iterations were done.
        seconds: The time since the solve began, with reading the game and any compiling.
        exploitability: That of the average strategy, in the solution's unit.

    Examples:
        >>> import cardsolve
        >>> solution = cardsolve.solve([[3, -1], [-2, 1]], callback=lambda at: at.iteration >= 5)
        >>> [at.iteration for at in solution.history]
        [1, 2, 3, 5]
    """

    iteration: int
    seconds: float
    exploitability: float


Callback = Callable[[Snapshot], object]


def checked_callback(callback: object) -> Callback:
    """A user's callback, or for None one that does nothing."""
    if callback is None:
        return lambda _: None
    if not callable(callback) or isinstance(callback, type):
        raise InputError(f"callback must be a function of one Snapshot, not {quoted(callback)}")
    return callback


class History:
    """The snapshots of a running solve.

    The solve loop adds one whenever it checks whether to stop. With a callback it adds more, which
    change nothing of the result.
    """

    def __init__(self, started: float, callback: Callback | None = None) -> None:
        self.started, self._callback = started, callback
        self.snapshots: list[Snapshot] = []
        self.stopped = False  # By the callback.

    def next_due(self, done: int) -> float:
        """The iteration at which a snapshot is next wanted."""
        if self._callback is None:
            return math.inf
        last = self.snapshots[-1].iteration if self.snapshots else 0
        return max(done + 1, math.ceil(last * _SPACING))

    def add(self, iteration: int, exploitability: float) -> None:
        """Take a snapshot. A second one of the same iteration only corrects the first."""
        snapshot = Snapshot(iteration, time.perf_counter() - self.started, exploitability)
        if not self.snapshots or self.snapshots[-1].iteration != iteration:
            self.snapshots.append(snapshot)
            # Functions such as a file's `write` return something, and do not mean to stop.
            self.stopped = self._callback is not None and native(self._callback(snapshot)) is True
        elif self.snapshots[-1].exploitability != exploitability:
            self.snapshots[-1] = snapshot


def read_history(stored: Iterable[Any]) -> tuple[Snapshot, ...]:
    """Snapshots from the lists that a file holds."""
    return tuple(
        Snapshot(
            whole_number("an iteration", iteration, 0),
            amount("seconds", seconds),
            amount("an exploitability", exploitability),
        )
        for iteration, seconds, exploitability in stored
    )
