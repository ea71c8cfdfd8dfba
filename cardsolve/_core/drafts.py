"""The hidden file that is written first, and that takes the real file's place once it is whole.

A writer that is killed leaves its draft behind. A living one holds a lock on it, which the system
drops when the process dies, so the next writer in that folder can tell which drafts to clear up.
"""

import os
import re
import stat
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from cardsolve._core.locks import has_locks, try_lock

_DRAFT = re.compile(r"\.cardsolve-[0-9a-f]{32}\.part")
_ABANDONED_SECONDS = 3600  # Without locks, how long a draft must have lain untouched.


def _lock(stream: IO[bytes]) -> bool | None:
    """As `try_lock`, but Windows goes without: it cannot rename or remove a file that is open."""
    return None if sys.platform == "win32" else try_lock(stream)


def clear_drafts(folder: Path) -> None:
    """Remove the drafts of writers that are dead."""
    try:
        drafts = [folder / name for name in os.listdir(folder) if _DRAFT.fullmatch(name)]  # noqa: PTH208
    except OSError:
        return
    for draft in drafts:
        with suppress(OSError):
            with draft.open("rb") as stream:
                free = _lock(stream)
                if free:
                    draft.unlink()
            is_unknown = free is None or not has_locks(folder)
            if is_unknown and time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def _inherit(draft: Path, old: os.stat_result) -> None:
    """Give a draft the owner and the permissions of the file that it replaces, where allowed."""
    if sys.platform != "win32":
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def drafting(target: Path) -> Iterator[IO[bytes]]:
    """A stream to a draft, which replaces `target` if the `with` block succeeds."""
    clear_drafts(target.parent)
    while True:
        draft = target.with_name(f".cardsolve-{uuid.uuid4().hex}.part")
        try:
            with draft.open("xb") as stream:
                locked = _lock(stream)
                if not draft.exists() or (locked is False and has_locks(target.parent)):
                    continue  # Another writer took it for abandoned before it was locked.
                with suppress(FileNotFoundError):
                    _inherit(draft, target.stat())
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                if not locked:  # Windows cannot rename a file that is open.
                    stream.close()
                draft.replace(target)
                return
        finally:
            draft.unlink(missing_ok=True)
