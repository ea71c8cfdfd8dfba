"""Keep a process of our own within `ulimit -v` or `-d`. A host's process is not ours to change."""

import math
import os
import sys
from contextlib import suppress

from cardsolve._core.memory import check_cap, left_under_the_cap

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
    """If there is a cap, reserve little, and see that each library fits before it loads."""
    if left_under_the_cap() == math.inf:
        return
    os.environ.update(_FRUGAL_SETTINGS)
    sys.meta_path.insert(0, _LibraryCheck())
    with suppress(ImportError, OSError, AttributeError):  # Other C libraries have no such setting.
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
