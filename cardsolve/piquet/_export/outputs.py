"""The report, its figures and the OpenSpiel game. The code for each is imported on use."""

from typing import TYPE_CHECKING, Any

from cardsolve._core.files import FilePath, check_writable, write_text
from cardsolve.piquet._rules.view import Rules, checked_rules

if TYPE_CHECKING:
    from cardsolve.piquet._model.blueprint import Blueprint


def report(path: FilePath, blueprint: "Blueprint | None" = None) -> None:
    """Write one self-contained HTML page of charts on a blueprint, by default the shipped one."""
    from cardsolve.piquet._export.page import report_page
    from cardsolve.piquet._model.blueprint import chosen

    check_writable(path)
    write_text(path, report_page(chosen(blueprint)))


def figures(blueprint: "Blueprint | None" = None) -> dict[str, Any]:
    """The report's charts as matplotlib figures: "scores", "plans" and "rubicon"."""
    from cardsolve.piquet._export.figures import draw_all
    from cardsolve.piquet._model.blueprint import chosen

    return draw_all(chosen(blueprint))


def openspiel_game(rules: Rules | None = None) -> Any:
    """A deal for points as a `pyspiel.Game`. This registers it under the name "piquet"."""
    from cardsolve.piquet._export.openspiel import game_of

    return game_of(checked_rules(rules))
