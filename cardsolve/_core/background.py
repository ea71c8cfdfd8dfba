"""A second process, for slow tasks that must not hold up a prompt or a server.

A thread would not do: compiling holds the interpreter's lock, and a thread cannot be stopped.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

import psutil

from cardsolve._core import progress
from cardsolve._core.memory import respect_ulimit

Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_CHILDS_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # Or Python's `-c` would import from the current folder.
    "PYTHONWARNINGS": "ignore:resource_tracker",  # It tidies up after a killed parent, and says so.
}

_environment_lock = threading.Lock()
_to_parent: Connection  # In the child.


class WorkerStopped(Exception):
    """A task has no result, since its process died or was stopped."""


@contextmanager
def _starting_a_child() -> Iterator[None]:
    """Set what a child inherits: its environment, and a mask on the terminal's signals."""
    with _environment_lock, ExitStack() as undo:
        for name, value in _CHILDS_ENVIRONMENT.items():
            if name in os.environ:
                undo.callback(os.environ.update, {name: os.environ[name]})
            else:
                undo.callback(os.environ.pop, name)
            os.environ[name] = value
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


def _prepare_child(to_parent: Connection) -> None:
    global _to_parent
    _to_parent = to_parent
    respect_ulimit()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no mask to inherit.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)


def _run_in_child(task: Callable[[], Result]) -> Result:
    """Run a task. Its progress goes to the parent, followed by None when it ends."""
    try:
        with progress.listening(_to_parent.send):
            return task()
    finally:
        _to_parent.send(None)


class Worker:
    """A pool of one process. It starts with the first task, and again after it has died.

    One thread at a time may call `run` or `stop`. Any may call `give_up`.
    """

    def __init__(self) -> None:
        self.given_up = False
        self._pool: ProcessPoolExecutor | None = None
        self._cleanup = ExitStack()

    def run(
        self,
        task: Callable[[], Result],
        show: progress.Listener = lambda _: None,
        unwanted: Callable[[], bool] = lambda: False,
    ) -> Result:
        """Do a task that can be pickled, and `show` its progress. Stop it if it is `unwanted`.

        Raises:
            WorkerStopped: If it is stopped, its process dies, or the system refuses it something.
        """
        if self.given_up:
            raise WorkerStopped
        with suppress(BrokenExecutor, EOFError, OSError, psutil.Error):
            future = self._submit(task)
            while not (self.given_up or unwanted()):
                ended = future.done()  # A task that cannot be pickled sends nothing.
                if self._updates.poll(_POLL_SECONDS):
                    if (update := self._updates.recv()) is None:
                        return future.result()
                    show(update)
                elif ended:
                    return future.result()
        self.stop()
        raise WorkerStopped

    def give_up(self) -> None:
        """Stop the running task, and refuse every later one."""
        self.given_up = True

    def stop(self) -> None:
        """Kill the process, and wait for it. The cache's writes are atomic, so none is harmed."""
        self._pool = None
        self._cleanup.close()

    def _submit(self, task: Callable[[], Result]) -> Future[Result]:
        if self._pool:
            with suppress(BrokenExecutor):  # Its process has died since the last task.
                return self._pool.submit(_run_in_child, task)
            self.stop()
        self._pool = self._start()
        return self._pool.submit(_run_in_child, task)

    def _start(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        self._updates, to_parent = context.Pipe(duplex=False)
        self._cleanup.enter_context(self._updates)
        with to_parent:
            with _starting_a_child():  # Python's resource tracker, whose start resets the mask.
                pool = ProcessPoolExecutor(1, context, _prepare_child, (to_parent,))
            self._cleanup.enter_context(pool)
            with _starting_a_child():
                pid = pool.submit(os.getpid)
        # Before Python 3.14, a pool has no way of its own to stop a task that has begun.
        self._cleanup.callback(_kill, psutil.Process(pid.result()))
        return pool


def _kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
