"""Pages and figures for a solved round. The code that draws them is imported on use."""

from typing import Any

from cardsolve._core.files import FilePath, check_writable, write_text
from cardsolve.truc._solution import Solution, checked_solution


def report(solution: Solution, path: FilePath) -> None:
    """Write one self-contained HTML page: charts, the cheat sheet and an explorer."""
    from cardsolve._report.truc_page import report_page

    check_writable(path)
    write_text(path, report_page(checked_solution(solution)))


def figures(solution: Solution) -> dict[str, Any]:
    """The report's charts as matplotlib figures: "odds", "opening", "answers" and "bluffing".

    A round for points has no "odds".
    """
    from cardsolve._report.truc_figures import draw_all

    return draw_all(checked_solution(solution))
