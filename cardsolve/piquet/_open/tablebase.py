"""The tablebase's file: built on first use, checked on opening, and memory-mapped.

The file holds the values, then the steps of the build that are done and a CRC-32 of all before it,
each in four bytes. An interrupted build leaves a file with steps still to do.
"""

import contextlib
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardsolve._core import cache, progress
from cardsolve._core.errors import FileError
from cardsolve._core.files import replacing
from cardsolve._core.once import lock_for
from cardsolve._core.workers import Workers
from cardsolve.piquet._open.index import Tablebase, layout
from cardsolve.piquet._open.retrograde import solve_steps, steps

NAME = "piquet-tablebase-1.bin"  # The number changes with the layout or the rules.

_open: dict[Path, Tablebase] = {}


def tablebase() -> Tablebase:
    """The table, from this process's memory, the cache, or a build of a few seconds."""
    path = cache.folder() / NAME
    if path not in _open:
        with lock_for(path):
            if path not in _open:
                _open[path] = Tablebase(_values(path), *layout())
    return _open[path]


def _entries() -> int:
    return int(layout()[-1][-1])


def _values(path: Path) -> NDArray[np.int8]:
    stored = cache.fetch(path, _read)
    if stored and stored[1] == len(steps()):
        return stored[0]
    with cache.exclusive(path):
        with contextlib.suppress(FileError):  # Another process may have built it meanwhile.
            stored = _read(path)
        if stored and stored[1] == len(steps()):
            return stored[0]
        values, done = (stored[0].copy(), stored[1]) if stored else (_blank(), 0)
        del stored  # Windows cannot replace a file that is mapped.
        try:
            for done in build(values, done):  # noqa: B020
                cards = steps()[done - 1][0]
                progress.report("Piquet tablebase", (done / len(steps())) ** 8, f"{cards} tricks")
        finally:
            cache.keep(path, lambda path: _write(path, values, done))
    stored = cache.fetch(path, _read)
    values.flags.writeable = False  # As a mapped file is, so that kernels compile once.
    return stored[0] if stored and stored[1] == done else values


def _blank() -> NDArray[np.int8]:
    return np.zeros(_entries(), np.int8)


def build(values: NDArray[np.int8], done: int = 0, threads: int | None = None) -> Iterator[int]:
    """Fill in `values`, giving the number of steps done after each."""
    with Workers(threads) as workers:
        yield from solve_steps(Tablebase(values, *layout()), done, workers)


def _write(path: Path, values: NDArray[np.int8], done: int) -> None:
    count = done.to_bytes(4, "little")
    with replacing(path) as stream:
        stream.write(values.data)
        stream.write(count + zlib.crc32(count, zlib.crc32(values.data)).to_bytes(4, "little"))


def _read(path: Path) -> tuple[NDArray[np.int8], int]:
    try:
        data = np.asarray(np.memmap(path, np.int8, "r"))
    except (OSError, ValueError) as error:
        raise FileError(f"cannot read {path} ({error})") from error
    stored = int.from_bytes(data[-4:].tobytes(), "little")
    if len(data) != _entries() + 8 or zlib.crc32(data[:-4].data) != stored:
        raise FileError(f"{path} is damaged")
    return data[:-8], int.from_bytes(data[-8:-4].tobytes(), "little")
