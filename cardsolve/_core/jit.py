"""The one decorator that compiles a kernel."""

import functools
import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# No kernel allocates. Without reference counts, threads that share an array never contend for it.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

_log = logging.getLogger("cardsolve")


def kernel(function: Function) -> Function:
    """Compile `function` on first use, free of the GIL, and cache the code where possible.

    There is no fast-math, so a kernel gives the same bits on every processor. A kernel must not
    be recursive: Numba's cache would crash the second process that used it.
    """
    # Numba's cache notices edits to a kernel's own file only. Its entries are filed by qualified
    # name, so a digest in the name makes it notice edits to callees as well.
    folders = {Path(__file__).parent, Path(function.__code__.co_filename).parent}
    function.__qualname__ += "_" + "".join(sorted(map(_digest, folders)))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # No folder can be written, so each process compiles for itself.
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """Paste a small helper into each caller, where constant arguments can unroll its loops."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def small(function: Function) -> Function:
    """Compile a short helper once, and have LLVM put its code in place of every call."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def helper(function: Function) -> Function:
    """Compile a larger helper, which kernels call."""
    return cast(Function, register_jitable(forceinline=False, **_OPTIONS)(function))


@functools.cache
def _digest(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    compiled = (text for text in sources if b"jit import" in text or b"from numba" in text)
    return hashlib.sha256(b"".join(compiled)).hexdigest()[:8]


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is missing from Numba's cache."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].__module__.startswith("cardsolve."):
            self.given = True
            _log.info("Compiling the solver. Later runs skip this.")

    def on_end(self, ended: Any) -> None:
        """The end of a compilation needs no notice."""


event.register("numba:compile", _CompileNotice())
