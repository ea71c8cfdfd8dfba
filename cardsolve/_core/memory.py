"""Refuse, before it starts, a job that would not fit in memory."""

import contextlib
import logging
import math
from collections.abc import Iterator
from pathlib import Path

from cardsolve._core.errors import CardsolveError

_WORTH_A_NOTICE = 1e9
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
# How Python, the loader of shared libraries and Arrow say that the system has turned them down.
_TURNED_DOWN = "can't start new thread", "failed to map segment", "Failed to launch worker thread"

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


def left_under_the_cap() -> float:
    """The bytes that `ulimit -v` and `ulimit -d` leave to this process. Infinite without them."""
    room = math.inf
    with contextlib.suppress(Exception):  # Not every system has these limits, or reports their use.
        import resource

        for limit, used in (resource.RLIMIT_AS, "vms"), (resource.RLIMIT_DATA, "data"):
            if (cap := resource.getrlimit(limit)[0]) != resource.RLIM_INFINITY:
                import psutil

                room = min(room, cap - getattr(psutil.Process().memory_info(), used))
    return max(0.0, room)


def free_bytes() -> float:
    """The bytes that this process can still have, by each limit that the system will report."""
    room = math.inf
    for limit in _free_on_the_machine, _left_in_the_container, left_under_the_cap:
        with contextlib.suppress(Exception):  # An estimate that cannot be had limits nothing.
            room = min(room, limit())
    return max(0.0, room)


def _refusal(job: str, needed: float, room: float) -> str:
    return f"{job} needs about {needed / 1e6:,.0f} MB of memory, and {room / 1e6:,.0f} MB is free"


def check_memory(job: str, needed: float) -> None:
    """Say how many bytes a large job needs, and refuse it if there is not the room."""
    if needed < _WORTH_A_NOTICE / 20:  # Asking the system would take longer than such a job.
        return
    if needed > (room := free_bytes()):
        raise CardsolveError(_refusal(job, needed, room))
    level = logging.INFO if needed >= _WORTH_A_NOTICE else logging.DEBUG
    _log.log(level, "About %s MB of memory is needed for %s.", f"{needed / 1e6:,.0f}", job)


def check_cap(job: str, needed: float) -> None:
    """Refuse a step of native code that would spin or abort if it ran into the process's cap."""
    if needed > (room := left_under_the_cap()):
        raise CardsolveError(f"{_refusal(job, needed, room)} under this process's cap (ulimit)")


@contextlib.contextmanager
def naming_shortages() -> Iterator[None]:
    """Make one clear error of a thread that cannot be started, or a library that will not fit."""
    try:
        yield
    except Exception as error:
        if cause := next((words for words in _TURNED_DOWN if words in str(error)), None):
            raise CardsolveError(
                f"this process has run out of memory or of threads ({cause.lower()}); "
                "raise its limits (ulimit -v, ulimit -u)"
            ) from error
        raise
