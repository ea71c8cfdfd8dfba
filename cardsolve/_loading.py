"""Open any saved file, whichever game it is of."""

from typing import Any

from cardsolve._cfr.general.solution import GameSolution
from cardsolve._cfr.solution import read_solution
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._formats.archive import read_archive
from cardsolve.piquet._blueprint import blueprint
from cardsolve.truc._advice.solution import Solution
from cardsolve.truc._game import game_policy


@public
def load(path: FilePath) -> Any:
    """Read a file that this or any earlier release saved.

    Args:
        path: The file.

    Returns:
        A `GameSolution`, a `truc.Solution`, a `truc.GamePolicy` or a `piquet.Blueprint`, whichever
        it holds.

    Raises:
        FileError: If it is missing, damaged, or from a later release.

    Examples:
        >>> import cardsolve
        >>> cardsolve.truc.solution_at((10, 8)).save("round.zip")
        >>> cardsolve.load("round.zip").score
        (10, 8)
    """
    name = read_archive(path, only=())[0].get("format")
    if name == game_policy.FORMAT:
        return game_policy.GamePolicy(path)
    if name == blueprint.FORMAT:
        return blueprint.read_blueprint(path)
    return read_solution(path, {kind._kind: kind._restore for kind in (Solution, GameSolution)})
