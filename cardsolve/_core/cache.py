"""The folder for results that can be computed again.

It may hold a user's own files too, under any name. So each entry is *marked*, by an empty file of
the same name in a hidden folder, and nothing without a mark is ever removed.
"""

import functools
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import platformdirs

from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import file_lock, names_in, remove_abandoned_files

Content = TypeVar("Content")

DEFAULT_CAP_MB = 2000

_MARKS = ".cardsolve"  # The hidden folder. It holds the locks too.
_SMALL_BYTES = 100_000  # Tables of values are smaller, and are the dearest to make again.

_log = logging.getLogger("cardsolve")
_as_path = functools.lru_cache(8)(Path)  # A bot asks for the folder at every move.


def folder() -> Path:
    """`CARDSOLVE_CACHE`, or else the platform's place for caches."""
    return _as_path(os.environ.get("CARDSOLVE_CACHE") or platformdirs.user_cache_dir("cardsolve"))


def cap() -> int:
    """The most bytes that the cache keeps."""
    text = os.environ.get("CARDSOLVE_CACHE_MB", "").strip() or str(DEFAULT_CAP_MB)
    if not re.fullmatch("[0-9]{1,12}", text):
        raise InputError(f"CARDSOLVE_CACHE_MB must be a whole number of megabytes, not {text!r}")
    return int(text) * 10**6


class Entry(NamedTuple):
    """A file or folder in the cache."""

    path: Path
    size: int
    used: float  # When it was last read or written.


def _mark_of(path: Path) -> Path:
    return path.parent / _MARKS / path.name


def _lock_of(path: Path) -> Path:
    return path.parent / _MARKS / f"{path.name}.lock"


def _mark(path: Path) -> None:
    _mark_of(path).parent.mkdir(parents=True, exist_ok=True)
    _mark_of(path).touch()


def entries() -> list[Entry]:
    """Every marked file and folder."""
    found = []
    for name in names_in(folder() / _MARKS):
        path = folder() / name
        if path.suffix != ".lock":
            with suppress(OSError):  # Another process may just have removed it.
                files = path.iterdir() if path.is_dir() else [path]
                size = sum(file.stat().st_size for file in files)
                found.append(Entry(path, size, path.stat().st_mtime))
    return found


def other_files() -> list[Path]:
    """What is in the folder without a mark, and so is not cardsolve's to remove."""
    listed = (folder() / name for name in names_in(folder()) if name != _MARKS)
    return [path for path in listed if not _mark_of(path).exists()]


def discard(path: Path) -> None:
    """Remove an entry, if there is one."""
    with suppress(OSError):
        if _mark_of(path).exists():
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
            _mark_of(path).unlink()


def _remove(path: Path) -> bool:
    """Remove an entry and its lock, unless it is being made."""
    try:
        with file_lock(_lock_of(path)).acquire(blocking=False):
            discard(path)
            with suppress(OSError):  # Once it is released, the file may be another's lock.
                _lock_of(path).unlink()
    except OSError:  # A filelock.Timeout is one.
        return False
    return not path.exists()


def clear() -> int:
    """Remove every entry that is not being made, and return the bytes freed."""
    freed = sum(entry.size for entry in entries() if _remove(entry.path))
    for leftover in names_in(folder() / _MARKS):  # Of entries that were never finished.
        _remove(folder() / leftover.removesuffix(".lock"))
    remove_abandoned_files(folder())
    with suppress(OSError):
        (folder() / _MARKS).rmdir()
    return freed


def _trim(newest: Path, most: int) -> None:
    """Remove the entries that have gone unused longest, small ones last, down to `most` bytes."""
    found = entries()
    excess = sum(entry.size for entry in found) - most
    for entry in sorted(found, key=lambda entry: (entry.size < _SMALL_BYTES, entry.used)):
        if excess > 0 and entry.path != newest and _remove(entry.path):
            excess -= entry.size


def fetch(path: Path, read: Callable[[Path], Content]) -> Content | None:
    """Read an entry. One that is damaged counts as missing, and will be made again."""
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a forbidden folder.
        return None
    try:
        item = read(path)
    except FileError as error:
        _log.warning("Ignoring a cache entry: %s", error)
        return None
    with suppress(OSError):
        os.utime(path)
        if path.parent == folder():
            _mark(path)  # An earlier release may have written it, and left no mark.
    return item


def keep(path: Path, write: Callable[[Path], None]) -> None:
    """Write an entry. A cache that cannot be written costs time, not the result."""
    try:
        _mark(path)
        write(path)
    except (FileError, OSError) as error:
        _log.warning("Not cached: %s. Set CARDSOLVE_CACHE to a writable folder.", error)
    try:
        _trim(path, cap())
    except InputError as error:
        _log.warning("The cache was not trimmed: %s.", error)


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """A folder for the parts of a long job, which is kept only if the job is interrupted."""
    with exclusive(path), ExitStack() as stack:
        try:
            path.mkdir(exist_ok=_mark_of(path).exists())
            _mark(path)
        except OSError:  # The cache cannot be written, or the name is taken.
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        yield path
        discard(path)


@contextmanager
def exclusive(path: Path) -> Iterator[bool]:
    """Lock an entry while it is made. Yields whether another process had to be waited for."""
    waited = False
    with ExitStack() as stack:
        try:
            lock = file_lock(_lock_of(path))
            try:
                stack.enter_context(lock.acquire(blocking=False))
            except TimeoutError:
                _log.info("Waiting for another process that is making %s.", path.name)
                stack.enter_context(lock.acquire())
                waited = True
        except OSError:
            pass  # Nothing can be written here, so there is nothing to guard.
        yield waited
