"""Piquet's charts as matplotlib figures."""

from typing import TYPE_CHECKING

import numpy as np

from cardsolve._formats.figures import new_figure
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._export import charts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CLASSES_SHOWN = 24


def _scores(blueprint: Blueprint) -> "Figure":
    figure = new_figure((7, 3.5))
    panel = figure.subplots()
    for at, (seat, shares) in enumerate(charts.score_shares(blueprint).items()):
        places, heights = np.array(charts.BINS) + 3 + 4 * at, 100 * np.array(shares)
        panel.bar(places, heights, 4, color=charts.SEAT_COLOURS[seat], label=seat)
    panel.set(xlabel="Points in a deal", ylabel="% of deals", title="Piquet: scores in self-play")
    panel.legend()
    return figure


def _plans(blueprint: Blueprint) -> "Figure":
    figure = new_figure((11, 7))
    classes = charts.hand_classes(blueprint)[:_CLASSES_SHOWN]
    names = [", ".join(map(" ".join, each.traits.items())) for each in classes]
    panels = figure.subplots(1, 2, sharey=True)
    for panel, (seat, colour) in zip(panels, charts.SEAT_COLOURS.items(), strict=True):
        plans = [each.plans[seat][0] for each in classes]
        bars = panel.barh(names, [100 * plan.probability for plan in plans], color=colour)
        panel.bar_label(bars, [f" {plan.keep}, takes {plan.take}" for plan in plans], fontsize=8)
        panel.set(title=f"What {seat} keeps", xlabel="How often, in %", xticks=range(0, 101, 25))
        panel.set(xlim=(0, 180), ylim=(len(classes) - 0.5, -0.5))
    figure.suptitle("The likeliest plan for the commonest classes of hand")
    return figure


def _rubicon(blueprint: Blueprint) -> "Figure":
    figure = new_figure((6.5, 6))
    panel, payments = figure.subplots(), charts.last_deal_payments(blueprint)
    panel.imshow(payments, cmap="RdBu", vmin=-500, vmax=500)
    for (row, column), payment in np.ndenumerate(payments):
        panel.text(column, row, f"{payment:.0f}", ha="center", va="center", fontsize=8)
    for axis, seat in (panel.xaxis, "Younger"), (panel.yaxis, "Elder"):
        axis.set_ticks(range(len(charts.TOTALS)), map(str, charts.TOTALS))
        axis.set_label_text(f"{seat}'s total")
    panel.set_title("Before the last deal: the points that Elder can expect to win")
    return figure


def draw_all(blueprint: Blueprint) -> dict[str, "Figure"]:
    """Every chart, by name."""
    return {
        "scores": _scores(blueprint),
        "plans": _plans(blueprint),
        "rubicon": _rubicon(blueprint),
    }
