"""Two mends to Numba's cache of compiled kernels.

**Stale code.** Numba freezes the globals that a kernel reads, but notices edits to the kernel's own
file only. Whatever else a kernel reads was imported, so `digest_of` hashes every file that its
module imports, directly or not. Imports are found by pattern, since parsing would slow every start.

**A full disk.** Numba lets any failure to read or write its cache escape from the kernel's call,
and never replaces a file that it cannot read. It has no setting for that, so `forgive_damage` wraps
its cache.
"""

import functools
import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardsolve._core.errors import CardsolveError
from cardsolve._core.memory import check_ulimit

_COMPILING_BYTES = 150e6  # LLVM aborts the process if it is refused memory.
_ROOT = Path(__file__).parents[2]  # The folder that holds the package.
# Either form of absolute import: the module, and the names taken from it. Ruff bans relative ones.
_IMPORT = re.compile(rb"^ *(?:from|import) (cardsolve[\w.]*)(?: import (\([^)]*\)|.*))?", re.M)
_NAME = re.compile(rb"(?<!as )\b(?!as\b)\w+")


@functools.cache
def _text(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:  # Code with no source, as in a frozen app, cannot be edited either.
        return b""


@functools.cache
def _file_of(module: bytes) -> Path | None:
    place = _ROOT.joinpath(*module.decode().split("."))
    files = place.with_suffix(".py"), place / "__init__.py"
    return next((file for file in files if file.is_file()), None)


@functools.cache
def _imported_by(file: Path) -> frozenset[Path]:
    found = set()
    for module, names in _IMPORT.findall(_text(file)):
        # In `from a import b`, b is either a module of its own or something that a defines.
        for name in _NAME.findall(names.partition(b"#")[0]) or [b"__init__"]:
            found.add(_file_of(module + b"." + name) or _file_of(module))
    return frozenset(each for each in found if each)


def sources_of(file: Path) -> set[Path]:
    """A file, and every file of cardsolve's that it imports, directly or not."""
    found, waiting = {file}, [file]
    while waiting:
        new = _imported_by(waiting.pop()) - found
        found |= new
        waiting += new
    return found


@functools.cache
def digest_of(file: Path) -> str:
    """A short hash that changes whenever any of the `sources_of` a file does."""
    return hashlib.sha256(b"".join(map(_text, sorted(sources_of(file))))).hexdigest()[:16]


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
            check_ulimit("compiling the solver", _COMPILING_BYTES)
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
