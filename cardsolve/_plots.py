"""Plot how solves converged."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from cardsolve._cfr.solution import Solution
from cardsolve._core.checks import instance_of, items_of, one_of
from cardsolve._core.display import distinct
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._formats.figures import literal, new_figure, save_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = "os^Dv*P"  # So that the lines can be told apart in grey.
_EXPECTED = "expected a solution, a list of solutions, or a mapping from labels to solutions"


def _labelled(solutions: Any) -> list[tuple[str, Solution]]:
    given = [solutions] if isinstance(solutions, Solution) else solutions
    listed = items_of(given.values() if isinstance(given, Mapping) else given, _EXPECTED)
    checked: list[Solution] = [instance_of(Solution, each, _EXPECTED) for each in listed]  # type: ignore[type-abstract]
    if not checked:
        raise InputError("there is no solution to plot")
    labels = map(str, given) if isinstance(given, Mapping) else (s.algorithm for s in checked)
    pairs = list(zip(distinct(list(labels)), checked, strict=True))
    for label, solution in pairs:
        if not solution.history:
            raise InputError(f"the solution {label!r} has no history to plot; solve it again")
    return pairs


@public
def plot_convergence(
    solutions: Solution | Iterable[Solution] | Mapping[str, Solution],
    path: FilePath | None = None,
    *,
    by: str = "iterations",
) -> "Figure":
    """Plot how the exploitability fell in one solve or several, on logarithmic axes.

    Args:
        solutions: One, or a list, or a mapping from labels to them. They may be Le Truc's.
        path: A .png, .svg or .pdf file to write too.
        by: "iterations" or "seconds".

    Returns:
        A matplotlib figure.

    Raises:
        InputError: If a solution has no `history`, as one from an early release has not.
        FileError: If the file cannot be written.
        CardsolveError: If matplotlib, the extra `plot`, is not installed.

    Examples:
        >>> import cardsolve
        >>> solves = [cardsolve.solve([[3, -1], [-2, 1]], algorithm=a) for a in ("dcfr", "pcfr+")]
        >>> [line.get_label() for line in cardsolve.plot_convergence(solves).axes[0].lines]
        ['dcfr', 'pcfr+']
    """
    labelled, by = _labelled(solutions), one_of("axis", by, ["iterations", "seconds"])
    figure = new_figure(path=path)
    panel = figure.subplots()
    reached = [at.exploitability for _, solution in labelled for at in solution.history]
    # A logarithmic axis has no 0, so an exact policy is drawn below all the others.
    floor = min((each for each in reached if each), default=1e-15) / 10
    for number, (label, solution) in enumerate(labelled):
        along = [
            max(at.iteration, 1) if by == "iterations" else at.seconds for at in solution.history
        ]
        heights = [at.exploitability or floor for at in solution.history]
        marker = _MARKERS[number % len(_MARKERS)]
        panel.loglog(along, heights, marker=marker, markersize=4, label=literal(label))
    if 0 in reached:
        panel.axhline(floor, color="grey", linestyle=":", label="exactly 0")
    units = " or ".join(dict.fromkeys(solution.unit for _, solution in labelled))
    panel.set(xlabel=by.capitalize(), ylabel=f"Exploitability ({units})")
    panel.grid(alpha=0.3)
    panel.legend()
    save_figure(figure, path)
    return figure
