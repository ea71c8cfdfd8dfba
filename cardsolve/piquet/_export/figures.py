"""Piquet's charts as matplotlib figures."""

import numpy as np

from cardsolve._core.errors import missing_extra
from cardsolve.piquet._export import charts
from cardsolve.piquet._model.blueprint import Blueprint

try:
    from matplotlib.figure import Figure
except ImportError as error:
    raise missing_extra("matplotlib", "plot") from error


def _scores(blueprint: Blueprint) -> Figure:
    figure = Figure((7, 3.5), layout="constrained")
    panel = figure.subplots()
    for at, (seat, shares) in enumerate(charts.score_shares(blueprint).items()):
        places, heights = np.array(charts.BINS) + 3 + 4 * at, 100 * np.array(shares)
        panel.bar(places, heights, 4, color=charts.SEAT_COLOURS[seat], label=seat)
    panel.set(xlabel="Points in a deal", ylabel="% of deals", title="Piquet: scores in self-play")
    panel.legend()
    return figure


def _plans(blueprint: Blueprint) -> Figure:
    figure = Figure((9, 5), layout="constrained")
    seats = charts.plan_shares(blueprint).items()
    for panel, (seat, rows) in zip(figure.subplots(1, 2, sharey=True), seats, strict=True):
        shares = 100 * np.array(list(rows.values()))
        lefts = shares.cumsum(axis=1) - shares
        for at, (keep, colour) in enumerate(charts.KEEP_COLOURS.items()):
            panel.barh(list(rows), shares[:, at], left=lefts[:, at], color=colour, label=keep)
        panel.set(title=f"What {seat} keeps", xlabel="% of hands", ylim=(len(rows) - 0.5, -0.5))
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def _rubicon(blueprint: Blueprint) -> Figure:
    figure = Figure((6.5, 6), layout="constrained")
    panel, payments = figure.subplots(), charts.last_deal_payments(blueprint)
    panel.imshow(payments, cmap="RdBu", vmin=-500, vmax=500)
    for (row, column), payment in np.ndenumerate(payments):
        panel.text(column, row, f"{payment:.0f}", ha="center", va="center", fontsize=8)
    for axis, seat in (panel.xaxis, "Younger"), (panel.yaxis, "Elder"):
        axis.set_ticks(range(len(charts.TOTALS)), map(str, charts.TOTALS))
        axis.set_label_text(f"{seat}'s total")
    panel.set_title("Elder's expected payment before the last deal")
    return figure


def draw_all(blueprint: Blueprint) -> dict[str, Figure]:
    """Every chart, by name."""
    return {
        "scores": _scores(blueprint),
        "plans": _plans(blueprint),
        "rubicon": _rubicon(blueprint),
    }
