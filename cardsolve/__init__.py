"""Near-equilibrium play for Le Truc, Piquet, and any small two-player zero-sum game.

The public names are those in `__all__`: here, in `cardsolve.truc` and in `cardsolve.piquet`.
Anything that starts with an underscore is private. Each name is imported when it is first used, so
importing this is quick.
"""

from typing import TYPE_CHECKING

from cardsolve._core.public import on_first_use
from cardsolve._old_pickles import add_stand_ins

if TYPE_CHECKING:
    from cardsolve import piquet, truc
    from cardsolve._api import best_response, grade, solve, write_efg
    from cardsolve._core.errors import CardsolveError, FileError, InputError
    from cardsolve._efg.grading import Grade
    from cardsolve._efg.protocol import Chance, Decision, End, Game
    from cardsolve._efg.solution import GameSolution
    from cardsolve._engine.history import Snapshot
    from cardsolve._engine.solution import Solution
    from cardsolve._loading import load
    from cardsolve._plots import plot_convergence
else:  # A type checker should still catch a misspelt name.
    __getattr__, __dir__ = on_first_use(
        __name__,
        {
            "_api": "best_response grade solve write_efg",
            "_core.errors": "CardsolveError FileError InputError",
            "_efg.grading": "Grade",
            "_efg.protocol": "Chance Decision End Game",
            "_efg.solution": "GameSolution",
            "_engine.history": "Snapshot",
            "_engine.solution": "Solution",
            "_loading": "load",
            "_plots": "plot_convergence",
            "piquet": "piquet",
            "truc": "truc",
        },
    )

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
    "Snapshot",
    "Solution",
    "best_response",
    "grade",
    "load",
    "piquet",
    "plot_convergence",
    "solve",
    "truc",
    "write_efg",
]
__version__ = "0.1.0"

add_stand_ins()
