"""Near-equilibrium play for card games.

The public names are those in `__all__`, here and in `cardsolve.truc`. Anything that starts with an
underscore is private. Games are imported on first use, so importing this package is quick.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

from cardsolve._core.errors import CardsolveError, FileError, InputError

if TYPE_CHECKING:
    from cardsolve import truc

__all__ = ["CardsolveError", "FileError", "InputError", "load", "truc"]


def load(path: str | os.PathLike[str]) -> Any:
    """Read a solution that `save` wrote, with this version of cardsolve or any earlier one."""
    from cardsolve._core.solution import read_solution
    from cardsolve.truc import Solution

    return read_solution(path, {Solution._kind: Solution._restore})


def __getattr__(name: str) -> Any:
    if name == "truc":
        return importlib.import_module("cardsolve.truc")
    raise AttributeError(f"module 'cardsolve' has no attribute {name!r}")
