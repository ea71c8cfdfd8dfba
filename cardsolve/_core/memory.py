"""Refuse, before it starts, a job that would not fit in memory or under `ulimit -v` or `-d`."""

import logging
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cardsolve._core.errors import CardsolveError

_BYTES_WORTH_A_CHECK = 50e6  # Asking the system would take longer than a smaller job.
_BYTES_WORTH_A_NOTICE = 1e9
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")

# How Python, the loader of shared libraries and Arrow say that the system has refused them.
_RESOURCE_ERRORS = (
    "can't start new thread",
    "failed to map segment",
    "Failed to launch worker thread",
)
# The address space that each large library maps as it loads. SciPy's BLAS, which either of its two
# packages may bring in, tries for ever if it cannot have its buffer.
_LIBRARY_BYTES = {
    "numpy": 85e6,
    "numba": 190e6,
    "scipy.linalg": 75e6,
    "scipy.special": 75e6,
    "pyarrow": 160e6,
}
_SPARE_BYTES = 60e6  # For the small libraries, and for a start on the work.
# Left alone, BLAS and Arrow reserve tens of megabytes for each core, and Arrow a gigabyte more.
_FRUGAL_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "ARROW_IO_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
_M_ARENA_MAX = -8  # From glibc's malloc.h. Each thread's own arena would reserve 64 MB.

_log = logging.getLogger("cardsolve")


def _free_on_the_machine() -> float:
    import psutil

    free = float(psutil.virtual_memory().available)
    with suppress(Exception):  # Some Windows machines cannot report their swap.
        free += psutil.swap_memory().free
    return free


def _free_in_the_container() -> float:
    import psutil

    return float(int(_CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss)


def _free_under_ulimit() -> float:
    """The bytes that `ulimit -v` and `ulimit -d` leave to this process. Infinite without them."""
    free = math.inf
    with suppress(Exception):  # Not every system has these limits, or reports their use.
        import resource

        for kind, used in (resource.RLIMIT_AS, "vms"), (resource.RLIMIT_DATA, "data"):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                import psutil

                free = min(free, limit - getattr(psutil.Process().memory_info(), used))
    return max(0.0, free)


def free_bytes() -> float:
    """The bytes that this process can still have, by every limit that the system will report."""
    free = math.inf
    for limit in _free_on_the_machine, _free_in_the_container, _free_under_ulimit:
        with suppress(Exception):  # A limit that cannot be read is ignored.
            free = min(free, limit())
    return max(0.0, free)


def _refusal(job: str, needed: float, free: float) -> str:
    return f"{job} needs about {needed / 1e6:,.0f} MB of memory, and {free / 1e6:,.0f} MB is free"


def check_memory(job: str, needed: float) -> None:
    """Say how many bytes a large job needs, and refuse it if so many are not free."""
    if needed < _BYTES_WORTH_A_CHECK:
        return
    if needed > (free := free_bytes()):
        raise CardsolveError(_refusal(job, needed, free))
    level = logging.INFO if needed >= _BYTES_WORTH_A_NOTICE else logging.DEBUG
    _log.log(level, "About %s MB of memory is needed for %s.", f"{needed / 1e6:,.0f}", job)


def check_ulimit(job: str, needed: float) -> None:
    """Refuse a step of native code that would hang or abort if it ran into a `ulimit`."""
    if needed > (free := _free_under_ulimit()):
        raise CardsolveError(f"{_refusal(job, needed, free)} under this process's cap (ulimit)")


class _LibraryCheck:
    """An import hook that finds no module, but refuses a library that would not fit."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in _LIBRARY_BYTES:
            check_ulimit(f"loading {name}", _LIBRARY_BYTES[name] + _SPARE_BYTES)


def respect_ulimit() -> None:
    """Under a `ulimit`, have libraries reserve little, and check that each fits before it loads.

    This changes the whole process, so it is for the command and its children, never for a program
    that imports cardsolve.
    """
    if _free_under_ulimit() == math.inf:
        return
    os.environ.update(_FRUGAL_ENVIRONMENT)
    sys.meta_path.insert(0, _LibraryCheck())
    with suppress(ImportError, OSError, AttributeError):  # Other C libraries have no such setting.
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextmanager
def explaining_resource_errors() -> Iterator[None]:
    """Turn a failure to start a thread, or to map a library, into an error that says what to do."""
    try:
        yield
    except Exception as error:
        if cause := next((words for words in _RESOURCE_ERRORS if words in str(error)), None):
            raise CardsolveError(
                f"this process has run out of memory or of threads ({cause.lower()}); "
                "raise its limits (ulimit -v, ulimit -u)"
            ) from error
        raise
