"""Changes that only a command can make, since it has the process to itself."""

import atexit
import gc
import io
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cardsolve._core.memory import check_cap, left_under_the_cap

_BLAS = "scipy.linalg.cython_blas"

# The address space that each large library maps as it loads. SciPy's BLAS, which either of its two
# packages may bring in, tries for ever if it cannot have its buffer.
_LIBRARY_BYTES = {
    "numpy": 85e6,
    "numba": 190e6,
    "scipy.linalg": 75e6,
    "scipy.special": 75e6,
    "pyarrow": 160e6,
}
_WORKING_BYTES = 60e6  # For the small libraries, and for a start on the work.
# Left alone, BLAS and Arrow reserve tens of megabytes for each core, and Arrow a gigabyte more.
_FRUGAL_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "ARROW_IO_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
_M_ARENA_MAX = -8  # From glibc's malloc.h. Each thread's own arena would reserve 64 MB.


class _LibraryCheck:
    """An import hook that finds nothing, but refuses a library for which there is no room."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in _LIBRARY_BYTES:
            check_cap(f"loading {name}", _LIBRARY_BYTES[name] + _WORKING_BYTES)


def keep_under_the_cap() -> None:
    """Under `ulimit -v` or `-d`, reserve little, and see that each library fits before it loads."""
    if left_under_the_cap() == math.inf:
        return
    os.environ.update(_FRUGAL_SETTINGS)
    sys.meta_path.insert(0, _LibraryCheck())
    with suppress(ImportError, OSError, AttributeError):  # Other C libraries have no such setting.
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def collect_seldom() -> None:
    """Importing Numba makes so many objects that collecting them takes a sixth of a short run."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def tolerate_any_encoding() -> None:
    """Print an escape, and do not fail, where a terminal lacks a character such as ±."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def without_blas() -> Iterator[None]:
    """Stop Numba from importing all of scipy.linalg to look for BLAS, which no kernel uses."""
    if _BLAS in sys.modules:
        yield
        return
    sys.modules[_BLAS] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[_BLAS]
