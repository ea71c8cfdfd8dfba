"""The report, its figures and the OpenSpiel game. The code for each is imported on use."""

from typing import TYPE_CHECKING, Any

from cardsolve._core.filesystem import FilePath, check_writable, write_text
from cardsolve._core.public import public
from cardsolve.piquet._rules.two_hand import Rules, checked_rules

if TYPE_CHECKING:
    from cardsolve.piquet._blueprint.blueprint import Blueprint


@public
def report(path: FilePath, blueprint: "Blueprint | None" = None) -> None:
    """Write one HTML page that needs no network, with charts of a blueprint.

    Args:
        path: The file to write.
        blueprint: By default, the shipped one.

    Raises:
        FileError: If the file cannot be written.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.report("piquet.html")
    """
    from cardsolve.piquet._blueprint.blueprint import checked_blueprint
    from cardsolve.piquet._export.charts import report_page

    check_writable(path)
    write_text(path, report_page(checked_blueprint(blueprint)))


@public
def figures(blueprint: "Blueprint | None" = None) -> dict[str, Any]:
    """Draw the report's charts with matplotlib.

    Args:
        blueprint: By default, the shipped one.

    Returns:
        Figures by name.

    Raises:
        CardsolveError: If matplotlib, the extra `plot`, is not installed.

    Examples:
        >>> from cardsolve import piquet
        >>> list(piquet.figures())
        ['scores', 'plans', 'rubicon']
    """
    from cardsolve.piquet._blueprint.blueprint import checked_blueprint
    from cardsolve.piquet._export.figures import draw_all

    return draw_all(checked_blueprint(blueprint))


@public
def openspiel_game(rules: Rules | None = None) -> Any:
    """Make a deal for points into an OpenSpiel game. This also registers the name `piquet`.

    Args:
        rules: The rule options.

    Returns:
        A `pyspiel.Game`, in which Elder is player 0.

    Raises:
        CardsolveError: If OpenSpiel, the extra `openspiel`, is not installed.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.openspiel_game().num_distinct_actions()
        38
    """
    from cardsolve.piquet._export.openspiel import game_of

    return game_of(checked_rules(rules))
