"""Convergence plots of the comparisons with peers."""

from pathlib import Path

from harness import Figures
from matplotlib.figure import Figure

COLOURS = {"cardsolve": "C3", "noregret": "C0", "LiteEFG": "C2", "OpenSpiel": "C7"}


def draw(games: Figures, path: Path) -> None:
    """One panel a game, with each side's best algorithm."""
    if not games:
        return
    figure = Figure(figsize=(3.6 * len(games), 3.4), layout="constrained")
    (panels,) = figure.subplots(1, len(games), squeeze=False, sharey=True)
    for panel, (title, game) in zip(panels, games.items(), strict=True):
        for name, side in game["sides"].items():
            label = f"{name} {side['algorithm']}"
            panel.loglog(*zip(*side["curve"], strict=True), color=COLOURS[name], label=label)
        panel.set(title=title, xlabel="Seconds of solving, one core", ylim=(5e-5, 5))
        panel.legend(fontsize="small", loc="lower left")
    panels[0].set_ylabel("Exploitability")
    figure.savefig(path, dpi=110)
