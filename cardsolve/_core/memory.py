"""Refuse, before it starts, a job that would not fit in memory."""

import contextlib
import logging
import math
from pathlib import Path

from cardsolve._core.errors import CardsolveError

_WORTH_A_NOTICE = 1e9
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")

_log = logging.getLogger("cardsolve")


def _free_on_the_machine() -> float:
    import psutil

    free = float(psutil.virtual_memory().available)
    with contextlib.suppress(Exception):  # Some Windows machines cannot report their swap.
        free += psutil.swap_memory().free
    return free


def _left_in_the_container() -> float:
    import psutil

    return float(int(_CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss)


def _left_under_the_cap() -> float:
    import resource

    import psutil

    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    return math.inf if cap == resource.RLIM_INFINITY else cap - psutil.Process().memory_info().vms


def free_bytes() -> float:
    """The bytes that this process can still have, by each limit that the system will report."""
    room = math.inf
    for limit in _free_on_the_machine, _left_in_the_container, _left_under_the_cap:
        with contextlib.suppress(Exception):  # An estimate that cannot be had limits nothing.
            room = min(room, limit())
    return max(0.0, room)


def check_memory(job: str, needed: float) -> None:
    """Say how many bytes a large job needs, and refuse it if there is not the room."""
    if needed < _WORTH_A_NOTICE / 20:  # Asking the system would take longer than such a job.
        return
    if needed > (room := free_bytes()):
        raise CardsolveError(
            f"{job} needs about {needed / 1e6:,.0f} MB of memory, and {room / 1e6:,.0f} MB is free"
        )
    level = logging.INFO if needed >= _WORTH_A_NOTICE else logging.DEBUG
    _log.log(level, "About %s MB of memory is needed for %s.", f"{needed / 1e6:,.0f}", job)
