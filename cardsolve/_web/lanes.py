"""A queue of slow tasks, with a process of its own to run them one at a time.

A thread would not do: compiling holds the interpreter's lock, and would stall every other answer.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from cardsolve._core import progress
from cardsolve._web import limits
from cardsolve._web.outcomes import Outcome, Task, failure, perform

_POLL_SECONDS = 0.1
_BUSY = f"{limits.WAITING} solves are waiting already; ask again when they are done"
_STOPPING = "the server is stopping"
_LOST = "the solver stopped, perhaps for lack of memory; ask again, and it will start afresh"


def _end_with(server: BaseProcess) -> None:
    server.join()
    os._exit(0)


def _work(pipe: Connection) -> None:
    """The other process: for each task, it sends any progress and then the outcome."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server.
    threading.Thread(target=_end_with, args=[multiprocessing.parent_process()], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    logging.basicConfig(format="%(message)s")
    with progress.listening(pipe.send):
        while True:
            try:
                pipe.send(perform(pipe.recv()))
            except (EOFError, OSError):  # The server has gone.
                return


class Lane:
    """The queue and its process, which starts with the first task.

    With `stops_unwanted`, a task that nobody waits for any longer is stopped. Otherwise it is
    finished, since the next question is likely to need what it leaves in the cache.
    """

    def __init__(self, stops_unwanted: bool = False) -> None:
        self._stops_unwanted = stops_unwanted
        self._queue = ThreadPoolExecutor(1)
        self._room = threading.Semaphore(1 + limits.WAITING)
        self._worker: tuple[BaseProcess, Connection] | None = None
        self._closed = False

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
        """Refuse the task in hand, and every later one. The cache's writes are atomic."""
        self._closed = True

    def close(self) -> None:
        """Give up, and wait for the process to end."""
        self.give_up()
        self._queue.shutdown()
        self._stop()

    def _pipe(self) -> Connection:
        if self._worker is None or not self._worker[0].is_alive():
            self._stop()
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=[theirs], daemon=True)
            process.start()
            theirs.close()
            self._worker = process, ours
        return self._worker[1]

    def _stop(self) -> None:
        if self._worker:
            (process, pipe), self._worker = self._worker, None
            process.kill()
            process.join()
            pipe.close()

    def _run(
        self, task: Task, show: Callable[[progress.Update], None], unwanted: threading.Event
    ) -> Outcome:
        if self._closed:
            return failure(503, _STOPPING)
        try:
            pipe = self._pipe()
            pipe.send(task)
            while not (self._closed or (self._stops_unwanted and unwanted.is_set())):
                if pipe.poll(_POLL_SECONDS):
                    if isinstance(message := pipe.recv(), Outcome):
                        return message
                    show(message)
        except (EOFError, OSError):
            pass
        self._stop()
        return failure(503, _STOPPING if self._closed else _LOST)
