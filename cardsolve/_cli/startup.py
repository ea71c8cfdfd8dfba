"""Changes that only a command can make, since it has the process to itself."""

import atexit
import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_BLAS = "scipy.linalg.cython_blas"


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
