"""Open any saved file, whichever game it is of."""

from typing import Any

from cardsolve._core.files import FilePath, read_archive
from cardsolve._efg.solution import GameSolution
from cardsolve._engine.solution import read_solution
from cardsolve.piquet._model import blueprint
from cardsolve.truc._game import game_policy
from cardsolve.truc._solution.solution import Solution


def load(path: FilePath) -> Any:
    """Read a solution, a game's policy or a blueprint, saved by this or any earlier version."""
    name = read_archive(path, only=())[0].get("format")
    if name == game_policy.FORMAT:
        return game_policy.GamePolicy(path)
    if name == blueprint.FORMAT:
        return blueprint.read_blueprint(path)
    return read_solution(path, {kind._kind: kind._restore for kind in (Solution, GameSolution)})
