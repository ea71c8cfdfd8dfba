"""The stages of a blueprint's solve, whose results are kept in the cache by name."""

import functools
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse

from cardsolve._core import cache
from cardsolve._core.checks import whole_number
from cardsolve._core.files import checking_contents, read_archive, write_archive
from cardsolve._core.jobs import Jobs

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
        combine: Callable[[Any, Any], Any],
    ) -> Any:
        """Do a job for each seed, and combine their arrays."""
        key = f"{name}: jobs"

        def take(_: object, more: Any) -> None:
            total, done = self._results.get(key, (None, 0))
            self._results[key] = combine(total, more) if done else more, done + 1

        left = seeds[self._results.get(key, (None, 0))[1] :]
        jobs = Jobs(name, left, lambda seed: functools.partial(job, seed), take, self.save)
        jobs.run(self._executor)
        return self._results[key][0]
