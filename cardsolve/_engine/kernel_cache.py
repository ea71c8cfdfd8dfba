"""Keep a full disk, and the cut files that it leaves, from stopping a kernel.

Numba lets any failure to read or write its cache escape from the kernel's call, and never replaces
a file that it cannot read. It has no setting for that, so its cache is wrapped here.
"""

from contextlib import suppress
from typing import Any

from cardsolve._core.errors import CardsolveError
from cardsolve._core.memory import check_cap

_COMPILING_BYTES = 150e6  # LLVM aborts the process if it is refused memory.


class _ForgivingCache:
    """One kernel's cache, in which a damaged entry is a missing one."""

    def __init__(self, cache: Any) -> None:
        self._cache = cache

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cache, name)

    def load_overload(self, *entry: Any) -> Any:
        try:
            code = self._cache.load_overload(*entry)
        except (CardsolveError, MemoryError):
            raise
        except Exception:  # Unpickling damaged bytes can raise anything.
            code = None
        if code is None:
            check_cap("compiling the solver", _COMPILING_BYTES)
        return code

    def save_overload(self, *entry: Any) -> None:
        try:
            self._cache.save_overload(*entry)
        except Exception:
            with suppress(OSError):  # With no room on the disk, this process alone has the code.
                self._cache.flush()  # A damaged index gives way to an empty one.
                self._cache.save_overload(*entry)


def forgive_damage(dispatcher: Any) -> None:
    """Have a kernel compiled again if its files are damaged, and run if they cannot be saved."""
    if hasattr(dispatcher, "_cache"):  # The name is private, so a later Numba may not have it.
        dispatcher._cache = _ForgivingCache(dispatcher._cache)
