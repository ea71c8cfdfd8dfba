"""A bounded queue of slow tasks, with a process of its own to run them one at a time."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from cardsolve._core import progress
from cardsolve._core.background import Worker, WorkerStopped
from cardsolve._web import limits
from cardsolve._web.outcomes import Outcome, Task, failure, perform

_BUSY = f"{limits.WAITING} solves are waiting already; ask again when they are done"
_STOPPING = "the server is stopping"
_LOST = "the solver stopped, perhaps for lack of memory; ask again, and it will start afresh"


class Lane:
    """The queue and its process, which starts with the first task.

    With `stops_unwanted`, a task that nobody waits for any longer is stopped. Otherwise it is
    finished, since the next question is likely to need what it leaves in the cache.
    """

    def __init__(self, stops_unwanted: bool = False) -> None:
        self._stops_unwanted = stops_unwanted
        self._queue = ThreadPoolExecutor(1)
        self._room = threading.Semaphore(1 + limits.WAITING)
        self._worker = Worker()

    def submit(
        self, task: Task, show: Callable[[progress.Update], None], unwanted: threading.Event
    ) -> "Future[Outcome]":
        """Queue a task, whose progress is given to `show`. A full lane refuses it at once."""
        if not self._room.acquire(blocking=False):
            refused: Future[Outcome] = Future()
            refused.set_result(failure(503, _BUSY))
            return refused
        future = self._queue.submit(self._run, task, show, unwanted)
        future.add_done_callback(lambda _: self._room.release())
        return future

    def give_up(self) -> None:
        """Refuse the task in hand, and every later one."""
        self._worker.give_up()

    def close(self) -> None:
        """Give up, and wait for the process to end."""
        self.give_up()
        self._queue.shutdown()
        self._worker.stop()

    def _run(
        self, task: Task, show: Callable[[progress.Update], None], unwanted: threading.Event
    ) -> Outcome:
        try:
            return self._worker.run(
                partial(perform, task), show, lambda: self._stops_unwanted and unwanted.is_set()
            )
        except WorkerStopped:
            return failure(503, _STOPPING if self._worker.given_up else _LOST)
