"""Threads for kernels, which release the GIL. Unlike OpenMP's, they are safe beside `fork`."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Self, TypeVar

from cardsolve._core.checks import quoted, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.memory import naming_shortages

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def thread_count(asked: int | None) -> int:
    """The number of threads asked for, or else one for each core that this process may use."""
    if asked is not None:
        return whole_number("threads", asked, 1, 1024)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def check_executor(executor: object) -> None:
    """Refuse anything but an executor or None."""
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not {quoted(executor)}; "
            "for a Dask client, pass client.get_executor()"
        )


def interruptibly(work: Callable[[], Outcome]) -> Outcome:
    """Do work that ignores Ctrl-C on another thread, which Ctrl-C leaves to finish alone."""
    outcome: Future[Outcome] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    with naming_shortages():
        threading.Thread(target=run, name="cardsolve", daemon=True).start()
    while not wait([outcome], timeout=0.1).done:  # Windows cannot interrupt an endless wait.
        pass
    return outcome.result()


class Workers:
    """The calling thread and `count - 1` more, for the length of a `with` block."""

    def __init__(self, threads: int | None = None) -> None:
        self.count = thread_count(threads)
        self._pool = ThreadPoolExecutor(max(1, self.count - 1), thread_name_prefix="cardsolve")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def map(self, work: Callable[[Job], Outcome], jobs: Iterable[Job]) -> list[Outcome]:
        """Do the jobs, each on the next free thread, and return their results in order."""
        waiting = list(enumerate(jobs))
        queue = iter(waiting)
        results: dict[int, Outcome] = {}

        def drain() -> None:
            for number, job in queue:
                results[number] = work(job)

        helpers: list[Future[None]] = []
        try:
            for _ in range(min(self.count, len(waiting)) - 1):
                with naming_shortages():
                    helpers.append(self._pool.submit(drain))
            drain()
        finally:
            deque(queue, maxlen=0)  # After an error or Ctrl-C, no more jobs are begun.
            for helper in helpers:
                helper.exception()  # Waits for it.
        for helper in helpers:
            helper.result()
        return [results[number] for number in range(len(waiting))]
