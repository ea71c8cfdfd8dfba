"""Run a long solve as many small jobs, and save its results as they come, so that it can resume."""

import itertools
import time
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from cardsolve._core import progress
from cardsolve._core.errors import CardsolveError

Job = TypeVar("Job")

_MOST_SUBMITTED = 64  # Results wait in memory until they are taken.
_WORK_FOR_EACH_SAVE = 50  # So saving takes a fiftieth of the time at most.


@dataclass
class Jobs(Generic[Job]):
    """What is left to do of one stage of a solve.

    Attributes:
        title: For the progress display.
        waiting: The jobs, in an order in which they could be done one by one.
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
        """Do the jobs on an executor, or else here."""
        count, total, spent = len(self.waiting), sum(map(self.cost, self.waiting)), 0.0
        next_save, unsaved = 0.0, False
        here = ((job, self.call(job)()) for job in self.waiting)
        try:
            with closing(here if executor is None else self._spread(executor)) as results:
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

    def _spread(self, executor: Executor) -> Generator[tuple[Job, Any], None, None]:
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
