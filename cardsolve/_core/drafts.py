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

_DRAFT = re.compile(r"\.cardsolve-[0-9a-f]{32}\.part")
_ABANDONED_SECONDS = 3600  # Without locks, how long a draft must have lain untouched.


def _lock(file: int, wait: bool) -> bool | None:
    """Lock an open file until it closes. False if another has it; None if there are no locks."""
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # Some network folders have none.
        return None
    return True


def clear_drafts(folder: Path) -> None:
    """Remove the drafts of writers that are dead."""
    try:
        drafts = [folder / name for name in os.listdir(folder) if _DRAFT.fullmatch(name)]  # noqa: PTH208
    except OSError:
        return
    for draft in drafts:
        with suppress(OSError):
            with draft.open("rb") as stream:
                free = _lock(stream.fileno(), wait=False)
                if free:
                    draft.unlink()
            if free is None and time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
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
                locked = _lock(stream.fileno(), wait=True)
                if not draft.exists():  # Another writer cleared it up before it was locked.
                    continue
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
