"""Doing work in parallel: on threads in this process, or as resumable jobs on an executor.

Kernels release the GIL, so Python's own threads can run them. Unlike OpenMP's threads, which
Numba's `prange` uses, those are safe beside `fork`.
"""

import itertools
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from cardsolve._core import progress
from cardsolve._core.checks import quoted, whole_number
from cardsolve._core.errors import CardsolveError, InputError
from cardsolve._core.memory import explaining_resource_errors

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_MOST_SUBMITTED = 64  # Jobs on an executor at once. Results wait in memory until they are taken.
_WORK_FOR_EACH_SAVE = 50  # So saving takes a fiftieth of the time at most.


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
    """Run native code that ignores Ctrl-C on a daemon thread, so that Ctrl-C can end the wait."""
    outcome: Future[Outcome] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    with explaining_resource_errors():
        threading.Thread(target=run, name="cardsolve", daemon=True).start()
    while not wait([outcome], timeout=0.1).done:  # Windows cannot interrupt an endless wait.
        pass
    return outcome.result()


class Workers:
    """A pool of `count` threads, for the length of a `with` block. The caller is one of them."""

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
                with explaining_resource_errors():
                    helpers.append(self._pool.submit(drain))
            drain()
        finally:
            deque(queue, maxlen=0)  # After an error or Ctrl-C, no more jobs are begun.
            for helper in helpers:
                helper.exception()  # Waits for it.
        for helper in helpers:
            helper.result()
        return [results[number] for number in range(len(waiting))]


@dataclass
class Jobs(Generic[Job]):
    """One stage of a long solve, as small jobs whose results are saved, so that it can resume.

    Attributes:
        title: For the progress display.
        waiting: The jobs left to do, in an order in which they could be done one by one.
        call: Gives a job's work as a function of no arguments, which must be picklable.
        take: Receives a job and its result, in the calling thread.
        save: Writes all that has been taken. It is also called after a failure or Ctrl-C.
        ready: Whether all that a job depends on has been taken. With it, results are taken as they
            come. Without it they are taken in order, so that no timing can change a sum.
        cost: A job's share of the work, for the progress display.
    """

    title: str
    waiting: list[Job]
    call: Callable[[Job], Callable[[], Any]]
    take: Callable[[Job, Any], None]
    save: Callable[[], None] = lambda: None
    ready: Callable[[Job], bool] | None = None
    cost: Callable[[Job], float] = lambda _: 1.0

    def run(self, executor: Executor | None) -> None:
        """Do the jobs on an executor, or else one by one in this thread."""
        count, total, spent = len(self.waiting), sum(map(self.cost, self.waiting)), 0.0
        next_save, unsaved = 0.0, False
        results = self._run_here() if executor is None else self._run_on(executor)
        try:
            with closing(results):
                for done, (job, result) in enumerate(results, 1):
                    self.take(job, result)
                    spent, unsaved = spent + self.cost(job), True
                    if (now := time.monotonic()) >= next_save:
                        self.save()
                        unsaved, next_save = False, _next_save(now)
                    fraction = spent / total if done < count else 1.0
                    progress.report(self.title, fraction, f"{done:,} of {count:,} jobs")
        finally:
            if unsaved:
                self.save()

    def _run_here(self) -> Generator[tuple[Job, Any], None, None]:
        for job in self.waiting:
            yield job, self.call(job)()

    def _run_on(self, executor: Executor) -> Generator[tuple[Job, Any], None, None]:
        waiting = list(self.waiting)
        running: dict[Future[Any], Job] = {}
        try:
            while waiting or running:
                startable = filter(self.ready, waiting) if self.ready else iter(waiting)
                for job in list(itertools.islice(startable, _MOST_SUBMITTED - len(running))):
                    waiting.remove(job)
                    running[executor.submit(self.call(job))] = job
                awaited = running if self.ready else [next(iter(running))]
                done, _ = wait(awaited, return_when=FIRST_COMPLETED)
                # What succeeded is taken before any failure is raised.
                for future in sorted(done, key=_has_failed):
                    if future.cancelled():
                        raise CardsolveError(
                            "the executor dropped a job, as when a Dask scheduler dies; "
                            "the jobs that were finished are kept"
                        )
                    yield running.pop(future), future.result()
        finally:
            for future in running:
                future.cancel()


def _has_failed(future: Future[Any]) -> bool:
    return future.cancelled() or future.exception() is not None


def _next_save(began: float) -> float:
    """When to save again, after a save that began at this time and has just ended."""
    return began + _WORK_FOR_EACH_SAVE * (time.monotonic() - began)
