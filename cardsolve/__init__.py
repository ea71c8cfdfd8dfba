"""Near-equilibrium play for Le Truc, Piquet, and any small two-player zero-sum game.

The public names are those in `__all__`: here, in `cardsolve.truc` and in `cardsolve.piquet`.
Anything that starts with an underscore is private. Names that need Numba are imported on first use,
so importing this is quick.
"""

import os
from typing import TYPE_CHECKING, Any

from cardsolve._core.errors import CardsolveError, FileError, InputError
from cardsolve._core.lazy import on_first_use
from cardsolve._efg.protocol import Chance, Decision, End, Game

if TYPE_CHECKING:
    from cardsolve import piquet, truc
    from cardsolve._api import grade, solve, write_efg
    from cardsolve._core.solution import Solution
    from cardsolve._efg.grading import Grade
    from cardsolve._efg.solution import GameSolution

__version__ = "0.1.0"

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
    "piquet",
    "solve",
    "truc",
    "write_efg",
]


def load(path: str | os.PathLike[str]) -> Any:
    """Read a solution, a game's policy or a blueprint, saved by this or any earlier version."""
    from cardsolve._core.files import read_archive
    from cardsolve._core.solution import read_solution
    from cardsolve._efg.solution import GameSolution
    from cardsolve.piquet import _blueprint
    from cardsolve.truc import GamePolicy, Solution, _game_policy

    name = read_archive(path, only=())[0].get("format")
    if name == _game_policy.FORMAT:
        return GamePolicy(path)
    if name == _blueprint.FORMAT:
        return _blueprint.read_blueprint(path)
    return read_solution(path, {kind._kind: kind._restore for kind in (Solution, GameSolution)})


if not TYPE_CHECKING:  # A type checker should still catch a misspelt name.
    __getattr__, __dir__ = on_first_use(
        __name__,
        __all__,
        {
            "_api": "grade solve write_efg",
            "_core.solution": "Solution",
            "_efg.grading": "Grade",
            "_efg.solution": "GameSolution",
            "piquet": "piquet",
            "truc": "truc",
        },
    )
