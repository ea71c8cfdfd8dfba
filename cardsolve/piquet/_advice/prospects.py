"""What each action means for a partie, beside its payment: the chances, and the points."""

from collections.abc import Mapping

import numpy as np

from cardsolve._core.display import Block, Prose, Table
from cardsolve._engine.arrays import Floats
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.partie_chances import Counts, chances_after
from cardsolve.piquet._rules.cards import ELDER
from cardsolve.piquet._rules.rules import Standing

Prospects = dict[str, dict[str, float]]  # By action and figure.

_CHANCES = "win", "rubicon", "rubiconed"


def figures_after(counts: Counts, standing: Standing, seat: int, blueprint: Blueprint) -> Floats:
    """By deal: a seat's three chances, and the points that it is ahead in the deal."""
    ahead = (counts.elder - counts.younger) * (1 if seat == ELDER else -1)
    return np.column_stack([chances_after(counts, standing, seat, blueprint), ahead])


def prospect_of(figures: Floats, weights: Floats, drawn: Floats) -> dict[str, float]:
    """The mean of some `figures_after`. `drawn` has the weights of those that came by lot."""
    means = np.einsum("d,df->f", weights, figures)
    *errors, points_error = np.sqrt(((drawn[:, None] * (figures - means)) ** 2).sum(axis=0))
    chances = dict(zip(_CHANCES, means[:-1].clip(0, 1).tolist(), strict=True))
    return chances | {
        "chance_stderr": float(max(errors)),
        "points": float(means[-1]),
        "points_stderr": float(points_error),
    }


def sampled_prospects(
    payoffs: Mapping[str, Floats], standing: Standing, seat: int, blueprint: Blueprint
) -> Prospects:
    """From each action's payoffs in independent deals, under the `counting_stakes`."""
    prospects = {}
    for action, packed in payoffs.items():
        figures = figures_after(Counts.unpacked(packed), standing, seat, blueprint)
        evenly = np.full(len(packed), 1 / len(packed))
        prospects[action] = prospect_of(figures, evenly, evenly)
    return prospects


def prospect_blocks(heading: str, prospects: Prospects | None) -> list[Block]:
    """The table that follows the payments. Outside a partie there is none."""
    if not prospects:
        return []
    rows = [
        [
            action,
            *(f"{figures[name]:.0%}" for name in _CHANCES),
            f"{figures['points']:.1f} ± {figures['points_stderr']:.1f}",
        ]
        for action, figures in prospects.items()
    ]
    error = max(figures["chance_stderr"] for figures in prospects.values())
    key = "These estimate your chances in the partie, and the points that you end this deal ahead."
    if error >= 0.0005:
        key += f" Each chance has a standard error of {error:.1%} at most."
    return [Table([heading, "Win", "Rubicon him", "Be rubiconed", "Points"], rows), Prose(key)]
