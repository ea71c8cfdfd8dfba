"""Near-equilibrium play for Le Truc, and for any small two-player zero-sum game.

The public names are those in `__all__`, here and in `cardsolve.truc`. Anything that starts with an
underscore is private. Names that need Numba are imported on first use, so importing this is quick.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

from cardsolve._core.errors import CardsolveError, FileError, InputError
from cardsolve._efg.protocol import Chance, Decision, End, Game

if TYPE_CHECKING:
    from cardsolve import truc
    from cardsolve._api import grade, solve, write_efg
    from cardsolve._core.solution import Solution
    from cardsolve._efg.grading import Grade
    from cardsolve._efg.solution import GameSolution

__all__ = [
    "CardsolveError",
    "Chance",
    "Decision",
    "End",
    "FileError",
    "Game",
    "GameSolution",
    "Grade",
    "InputError",
    "Solution",
    "grade",
    "load",
    "solve",
    "truc",
    "write_efg",
]

_HOMES = {
    "GameSolution": "_efg.solution",
    "Grade": "_efg.grading",
    "Solution": "_core.solution",
    "grade": "_api",
    "solve": "_api",
    "write_efg": "_api",
}


def load(path: str | os.PathLike[str]) -> Any:
    """Read a solution or a whole game's policy, saved by this or any earlier version."""
    from cardsolve._core.files import read_archive
    from cardsolve._core.solution import read_solution
    from cardsolve._efg.solution import GameSolution
    from cardsolve.truc import GamePolicy, Solution, _game_policy

    if read_archive(path, only=())[0].get("format") == _game_policy.FORMAT:
        return GamePolicy(path)
    return read_solution(path, {kind._kind: kind._restore for kind in (Solution, GameSolution)})


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # A type checker should still catch a misspelt name.

    def __getattr__(name: str) -> Any:
        if name == "truc":
            return importlib.import_module("cardsolve.truc")
        if name in _HOMES:
            return getattr(importlib.import_module(f"cardsolve.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'cardsolve' has no attribute {name!r}")
