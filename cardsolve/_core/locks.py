"""Locks between processes, also in folders that have no `flock`, as some network folders do not.

filelock is imported on use, as commands that write nothing are quicker without it.
"""

import tempfile
from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LEASE_SECONDS = 60  # All processes that share a lease must agree on this.


def try_lock(stream: IO[bytes]) -> bool | None:
    """Lock an open file until it closes. False if another has it; None if there are no locks."""
    import filelock

    try:
        return filelock.lock_descriptor(stream.fileno(), blocking=False)
    except OSError:
        return None


def has_locks(folder: Path) -> bool:
    """Whether a file in a folder can be locked."""
    with tempfile.TemporaryFile(dir=folder) as probe:
        return bool(try_lock(probe))


def file_lock(path: Path) -> "BaseFileLock":
    """A lock that is kept in a file, and that does not outlast a holder who is killed.

    Without `flock` it is a lease, which its holder keeps renewing. filelock's own fallback knows
    only one of the errors that mean "no locks", and waits for ever for a holder on a dead machine.
    """
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    if has_locks(path.parent):
        return filelock.FileLock(path)
    return filelock.SoftFileLease(path, lease_duration=_LEASE_SECONDS)
