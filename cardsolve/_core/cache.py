"""The folder for results that can be computed again.

It may hold a user's own files too, so only names that cardsolve writes are ever removed.
"""

import logging
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import platformdirs

from cardsolve._core.errors import FileError, InputError

Item = TypeVar("Item")

DEFAULT_CAP_MB = 2000

_OURS = re.compile(
    r"(truc-\d+-at-\d+-\d+|checkpoint-\d+)-[0-9a-f]{16}\.zip"
    r"|truc-\d+-\d+x\d+-[-.\w]+-(values(-more)?\.json|to-\d+-rounds)"
    r"|piquet-tablebase-\d+\.bin|piquet-\d+-solve-[-.e\d]+\.zip"
)
_DRAFT = re.compile(r"\.[0-9a-f]{32}\.part")
_ABANDONED_SECONDS = 3600
_SMALL = 100_000  # Bytes. Tables of values are smaller, and the dearest entries to make again.

_log = logging.getLogger("cardsolve")


def folder() -> Path:
    """`CARDSOLVE_CACHE`, or else the platform's place for caches."""
    return Path(os.environ.get("CARDSOLVE_CACHE") or platformdirs.user_cache_dir("cardsolve"))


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


def entries() -> list[Entry]:
    """All that cardsolve has put in the folder, with the drafts of writers that were killed."""
    found = []
    for path in _listing():
        with suppress(OSError):  # Another process may just have removed it.
            used = path.stat().st_mtime
            abandoned = _DRAFT.fullmatch(path.name) and time.time() - used > _ABANDONED_SECONDS
            if abandoned or _OURS.fullmatch(path.name):
                files = path.iterdir() if path.is_dir() else [path]
                found.append(Entry(path, sum(file.stat().st_size for file in files), used))
    return found


def _listing() -> list[Path]:
    try:
        return list(folder().iterdir())
    except OSError:
        return []


def _lock_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.lock")


def _remove(path: Path) -> bool:
    """Remove an entry and its lock, unless it is being made."""
    import filelock

    try:
        with filelock.FileLock(_lock_of(path)).acquire(blocking=False):
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
        _lock_of(path).unlink(missing_ok=True)
    except OSError:  # A filelock.Timeout is one.
        return False
    return True


def clear() -> int:
    """Remove every entry that is not being made, and return the bytes freed."""
    freed = sum(entry.size for entry in entries() if _remove(entry.path))
    for lock in _listing():
        if lock.suffix == ".lock" and _OURS.fullmatch(lock.stem):
            _remove(lock.with_suffix(""))
    return freed


def _trim(newest: Path, most: int) -> None:
    """Remove the entries that have gone unused longest, small ones last, down to `most` bytes."""
    found = entries()
    excess = sum(entry.size for entry in found) - most
    for entry in sorted(found, key=lambda entry: (entry.size < _SMALL, entry.used)):
        if excess > 0 and entry.path != newest and _remove(entry.path):
            excess -= entry.size


def fetch(path: Path, read: Callable[[Path], Item]) -> Item | None:
    """Read an entry. One that is damaged counts as missing, and will be made again."""
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a forbidden folder.
        return None
    with suppress(OSError):
        os.utime(path)
    try:
        return read(path)
    except FileError as error:
        _log.warning("Ignoring a cache entry: %s", error)
        return None


def keep(path: Path, write: Callable[[Path], None]) -> None:
    """Write an entry. A cache that cannot be written costs time, not the result."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path)
    except (FileError, OSError) as error:
        _log.warning("Not cached: %s. Set CARDSOLVE_CACHE to a writable folder.", error)
    try:
        _trim(path, cap())
    except InputError as error:
        _log.warning("The cache was not trimmed: %s.", error)


@contextmanager
def exclusive(path: Path) -> Iterator[bool]:
    """Make an entry in one process at a time. Gives whether another had to be waited for."""
    import filelock

    waited = False
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(_lock_of(path))
            try:
                stack.enter_context(lock.acquire(blocking=False))
            except filelock.Timeout:
                _log.info("Waiting for another process that is making %s.", path.name)
                stack.enter_context(lock.acquire())
                waited = True
        except OSError:
            pass  # Nothing can be written here, so there is nothing to guard.
        yield waited
