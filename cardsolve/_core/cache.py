"""The folder for results that can be computed again."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

import platformdirs

from cardsolve._core.errors import FileError

Item = TypeVar("Item")

_log = logging.getLogger("cardsolve")


def folder() -> Path:
    """`CARDSOLVE_CACHE`, or else the platform's place for caches."""
    return Path(os.environ.get("CARDSOLVE_CACHE") or platformdirs.user_cache_dir("cardsolve"))


def fetch(path: Path, read: Callable[[Path], Item]) -> Item | None:
    """Read an entry. One that is damaged counts as missing, and will be made again."""
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a forbidden folder.
        return None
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


@contextmanager
def exclusive(path: Path) -> Iterator[bool]:
    """Make an entry in one process at a time. Gives whether another had to be waited for."""
    import filelock

    waited = False
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(path.with_name(f"{path.name}.lock"))
            try:
                stack.enter_context(lock.acquire(blocking=False))
            except filelock.Timeout:
                _log.info("Waiting for another process that is making %s.", path.name)
                stack.enter_context(lock.acquire())
                waited = True
        except OSError:
            pass  # Nothing can be written here, so there is nothing to guard.
        yield waited
