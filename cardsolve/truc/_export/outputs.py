"""The report, its figures and the OpenSpiel game. The code for each is imported on use."""

from typing import Any

from cardsolve._core.checks import true_or_false
from cardsolve._core.files import FilePath, check_writable, write_text
from cardsolve._core.public import public
from cardsolve.truc._rules.rules import Rules, Score, checked_rules, checked_score
from cardsolve.truc._solution.solution import Solution, checked_solution
from cardsolve.truc._tree.as_game import registered_game


@public
def report(solution: Solution, path: FilePath) -> None:
    """Write one HTML page that needs no network: charts, the cheat sheet and an explorer.

    Args:
        solution: A solved round.
        path: The file to write.

    Raises:
        InputError: If `solution` is not a solved round.
        FileError: If the file cannot be written.

    Examples:
        >>> from cardsolve import truc
        >>> truc.report(truc.solve_points(rules=truc.Rules(ranks=4, copies=2)), "report.html")
    """
    from cardsolve.truc._export.page import report_page

    check_writable(path)
    write_text(path, report_page(checked_solution(solution)))


@public
def figures(solution: Solution) -> dict[str, Any]:
    """Draw the report's charts with matplotlib.

    Args:
        solution: A solved round.

    Returns:
        Figures by name. A round for points has no "odds".

    Raises:
        CardsolveError: If matplotlib, the extra `plot`, is not installed.

    Examples:
        >>> from cardsolve import truc
        >>> list(truc.figures(truc.solve_points(rules=truc.Rules(ranks=4, copies=2))))
        ['opening', 'answers', 'bluffing']
    """
    from cardsolve.truc._export.figures import draw_all

    return draw_all(checked_solution(solution))


@public
def openspiel_game(
    score: Score | None = (0, 0), *, rules: Rules | None = None, redeal: bool = False
) -> Any:
    """Make one round into an OpenSpiel game. This also registers the name `le_truc`.

    Args:
        score: As for `as_game`.
        rules: The rule options.
        redeal: As for `as_game`.

    Returns:
        A `pyspiel.Game`.

    Raises:
        CardsolveError: If OpenSpiel, the extra `openspiel`, is not installed.

    Examples:
        >>> from cardsolve import truc
        >>> truc.openspiel_game((8, 10)).num_distinct_actions()
        15
    """
    rules, redeal = checked_rules(rules), true_or_false("redeal", redeal)
    return registered_game(None if score is None else checked_score(score, rules), rules, redeal)
