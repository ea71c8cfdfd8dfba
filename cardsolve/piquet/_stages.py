"""Run the stages of a long solve in small jobs, and keep what is done in the cache."""

import itertools
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse

from cardsolve._core import cache, progress
from cardsolve._core.checks import whole_number
from cardsolve._core.files import checking_contents, read_archive, write_archive

_SECONDS_BETWEEN_SAVES = 20
_WAITING_JOBS = 64
_SPARSE = "-sparse"


def _read(path: Path) -> dict[str, tuple[Any, int]]:
    """Each result that `Stages.save` wrote, with the number of its jobs that are done."""
    header, arrays = read_archive(path)
    results = {}
    with checking_contents(path):
        for key, array in arrays.items():
            name = key.removesuffix(_SPARSE)
            if name != key:
                array = scipy.sparse.csr_array((array[2, 1:], array[:2, 1:]), tuple(array[:2, 0]))
            results[name] = array, whole_number("its jobs", header[name], 0)
    return results


class Stages:
    """Results by name. Jobs are combined in order, so no stop or worker changes a result."""

    def __init__(self, path: Path, executor: Executor) -> None:
        self._path, self._executor = path, executor
        self._results = cache.fetch(path, _read) or {}

    def save(self) -> None:
        """Write everything so far."""
        header, arrays = {}, {}
        for name, (result, header[name]) in self._results.items():
            if scipy.sparse.issparse(result):
                cells = result.tocoo()
                columns = [[*result.shape, 0]], np.stack([cells.row, cells.col, cells.data], axis=1)
                arrays[name + _SPARSE] = np.concatenate(columns).T
            else:
                arrays[name] = result
        cache.keep(self._path, lambda path: write_archive(path, header, arrays, compress=False))

    def once(self, name: str, work: Callable[[], Any]) -> Any:
        """The array that `work` gives. It replaces whatever `combined` made on the way."""
        if name not in self._results:
            result = work()
            self._results = {k: v for k, v in self._results.items() if k != f"{name}: jobs"}
            self._results[name] = result, 0
        return self._results[name][0]

    def combined(
        self,
        name: str,
        job: Callable[[tuple[int, ...]], Any],
        seeds: list[tuple[int, ...]],
        combine: Callable[[Any, Any], Any] = lambda total, more: total + more,
    ) -> Any:
        """Do a job for each seed, and combine their arrays."""
        key = f"{name}: jobs"
        total, done = self._results.get(key, (None, 0))
        waiting, saved = iter(seeds[done:]), time.monotonic()
        running: deque[Future[Any]] = deque()
        try:
            while done < len(seeds):
                for seed in itertools.islice(waiting, _WAITING_JOBS - len(running)):
                    running.append(self._executor.submit(job, seed))
                more = running.popleft().result()
                total, done = combine(total, more) if done else more, done + 1
                self._results[key] = total, done
                progress.report(name, done / len(seeds), f"{done:,} of {len(seeds):,} jobs")
                if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                    self.save()
                    saved = time.monotonic()
        finally:
            for future in running:
                future.cancel()
        return total
