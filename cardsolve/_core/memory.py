"""Refuse, before it starts, a job that would not fit in memory."""

import contextlib
import logging
import sys
from pathlib import Path

from cardsolve._core.errors import CardsolveError

_WORTH_A_NOTICE = 1e9
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")

_log = logging.getLogger("cardsolve")


def _room() -> float:
    """The bytes that this process can still have, by the machine and by any cap put on it."""
    import psutil

    used = psutil.Process().memory_info()
    room = [float(psutil.virtual_memory().available + psutil.swap_memory().free)]
    with contextlib.suppress(OSError, ValueError):
        room.append(int(_CONTAINER_LIMIT.read_text()) - used.rss)
    if sys.platform != "win32":
        import resource

        cap = resource.getrlimit(resource.RLIMIT_AS)[0]
        room += [cap - used.vms] * (cap != resource.RLIM_INFINITY)
    return max(0.0, min(room))


def check_memory(job: str, needed: float) -> None:
    """Say how many bytes a large job needs, and refuse it if there is not the room."""
    if needed < _WORTH_A_NOTICE / 20:  # Asking the system would take longer than such a job.
        return
    if needed > (room := _room()):
        raise CardsolveError(
            f"{job} needs about {needed / 1e6:,.0f} MB of memory, and {room / 1e6:,.0f} MB is free"
        )
    level = logging.INFO if needed >= _WORTH_A_NOTICE else logging.DEBUG
    _log.log(level, "About %s MB of memory is needed for %s.", f"{needed / 1e6:,.0f}", job)
