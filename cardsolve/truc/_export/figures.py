"""The report's charts as matplotlib figures."""

from typing import TYPE_CHECKING, Any

import numpy as np

from cardsolve._core.public import public
from cardsolve._formats.figures import new_figure
from cardsolve.truc._advice.explanation import RangeAdvice
from cardsolve.truc._advice.solution import Solution, checked_solution
from cardsolve.truc._export.report import (
    COLOURS,
    by_kind,
    first_trick_advice,
    legend,
    points_in,
    title,
    win_chances,
)
from cardsolve.truc._study.betting import betting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = 12
_OUTLINE: dict[str, Any] = {"edgecolor": "#555555", "linewidth": 0.3}


def _hand_grid(panel: Any, advice: RangeAdvice, hands: list[str], size: float) -> None:
    """A cell for each hand, coloured from left to right in proportion to its mix."""
    shown = [(at, hand) for at, hand in enumerate(hands) if hand in advice.hands]
    rows, columns = np.divmod([at for at, _ in shown], _COLUMNS)
    shares = 0.94 * np.array([by_kind(hand, advice.hands[hand][1]) for _, hand in shown])
    lefts = columns[:, None] + shares.cumsum(axis=1) - shares
    for share, left, colour in zip(shares.T, lefts.T, COLOURS.values(), strict=True):
        shown_at = rows[share > 0] + 0.22, share[share > 0], 0.42, left[share > 0]
        panel.barh(*shown_at, facecolor=colour, **_OUTLINE)
    for (_, hand), row, column in zip(shown, rows, columns, strict=True):
        panel.text(column + 0.47, row - 0.2, hand, ha="center", va="center", fontsize=size)
    panel.set(xlim=(0, _COLUMNS), ylim=(rows.max() + 0.5, -0.5))
    panel.set_axis_off()


def _with_legend(figure: "Figure", solution: Solution, heading: str) -> "Figure":
    from matplotlib.patches import Patch

    kinds = [
        Patch(facecolor=COLOURS[kind], label=name, **_OUTLINE)
        for kind, name in legend(solution.rules).items()
    ]
    figure.legend(handles=kinds, loc="outside lower center", ncols=5, frameon=False)
    figure.suptitle(f"{title(solution)}: {heading}")
    return figure


def _odds(chances: dict[str, list[list[float]]], points: range) -> "Figure":
    figure = new_figure((12, 6))
    for panel, (seat, table) in zip(figure.subplots(1, 2), chances.items(), strict=True):
        span = range(len(table))
        panel.imshow(table, cmap="RdBu", vmin=-0.4, vmax=1.4)
        for (mine, theirs), chance in np.ndenumerate(table):
            panel.text(theirs, mine, f"{100 * chance:.0f}", ha="center", va="center", fontsize=8)
        panel.set_xticks(span, map(str, points))
        panel.set_yticks(span, map(str, points))
        panel.set(xlabel="Your opponent's points", ylabel="Your points")
        panel.set_title(f"Your win chance as the {seat}, in %")
    return figure


def _bluffing(solution: Solution) -> "Figure":
    figure = new_figure((7, 3.5))
    panel, rows = figure.subplots(), betting(solution)
    labels = [f"{row.seat}, trick {row.trick}" for row in rows]
    bluffs, bets = np.array(
        [[100 * n / (r.turns or 1) for n in (r.bluffs, r.bets)] for r in rows]
    ).T
    panel.barh(labels, bets - bluffs, color=COLOURS["highest card"], label="for value")
    panel.barh(labels, bluffs, left=bets - bluffs, color=COLOURS["raise"], label="as a bluff")
    panel.set(xlabel="Bets, in % of turns", title=f"{title(solution)}: betting and bluffing")
    panel.invert_yaxis()
    panel.legend()
    return figure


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
    solution = checked_solution(solution)
    first = new_figure((8, 4.6))
    (_, opening), *answers = first_trick_advice(solution).items()
    hands = list(opening.hands)
    _hand_grid(first.subplots(), opening, hands, 8)
    second = new_figure((11, 3.2 * ((len(answers) + 1) // 2)))
    for number, (lead, advice) in enumerate(answers, 1):
        panel = second.add_subplot(
            (len(answers) + 1) // 2, 2, number, title=f"After a lead of {lead}"
        )
        _hand_grid(panel, advice, hands, 6)
    chances = win_chances(solution)
    return ({"odds": _odds(chances, points_in(solution.rules))} if chances else {}) | {
        "opening": _with_legend(first, solution, "the non-dealer's first action"),
        "answers": _with_legend(second, solution, "the dealer's answer"),
        "bluffing": _bluffing(solution),
    }
