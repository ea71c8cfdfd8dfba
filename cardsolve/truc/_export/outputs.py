"""The report, its figures and the OpenSpiel game. The code for each is imported on use."""

from typing import Any

from cardsolve._core.checks import true_or_false
from cardsolve._core.files import FilePath, check_writable, write_text
from cardsolve.truc._rules.rules import Rules, Score, checked_rules, checked_score
from cardsolve.truc._solution.solution import Solution, checked_solution
from cardsolve.truc._tree.as_game import registered_game


def report(solution: Solution, path: FilePath) -> None:
    """Write one self-contained HTML page: charts, the cheat sheet and an explorer."""
    from cardsolve.truc._export.page import report_page

    check_writable(path)
    write_text(path, report_page(checked_solution(solution)))


def figures(solution: Solution) -> dict[str, Any]:
    """The report's charts as matplotlib figures: "odds", "opening", "answers" and "bluffing".

    A round for points has no "odds".
    """
    from cardsolve.truc._export.figures import draw_all

    return draw_all(checked_solution(solution))


def openspiel_game(
    score: Score | None = (0, 0), *, rules: Rules | None = None, redeal: bool = False
) -> Any:
    """The round of `as_game` as a `pyspiel.Game`. This also registers the name `le_truc`."""
    rules, redeal = checked_rules(rules), true_or_false("redeal", redeal)
    return registered_game(None if score is None else checked_score(score, rules), rules, redeal)
