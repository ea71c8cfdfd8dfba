"""Draw what a player does with each hand at one public state, as poker solvers do."""

import math
import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._core.display import printable
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.figures import literal, new_figure, save_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_RANKS = "AKQJT98765432"
_HOLE_CARDS = re.compile(f"([{_RANKS}])([cdhs♣♦♥♠]) ?([{_RANKS}])([cdhs♣♦♥♠])", re.IGNORECASE)
_MOST_LABELS = 26  # Hands named along the axis.
_MOST_PLAIN_COLOURS = 10


class RangeStrategy(NamedTuple):
    """One player's strategy at a public state, for all the hands that he can have there."""

    title: str
    hands: list[str]
    actions: list[str]
    probabilities: Floats  # By hand and action.
    reach: Floats  # By hand, the chance that play comes here with it.


def _cell_of(cards: re.Match[str]) -> tuple[int, int]:
    """The row and column of two hole cards. Those of one suit lie above the diagonal."""
    high, low = sorted(_RANKS.index(rank.upper()) for rank in cards.group(1, 3))
    return (high, low) if cards[2].lower() == cards[4].lower() else (low, high)


def _name_of(row: int, column: int) -> str:
    kind = "" if row == column else "s" if row < column else "o"
    return _RANKS[min(row, column)] + _RANKS[max(row, column)] + kind


def _draw_grid(
    panel: "Axes", strategy: RangeStrategy, cells: list[tuple[int, int]], colours: list[str]
) -> None:
    """Hold'em's grid. A cell is split by the mix, and is as tall as its hands are often here."""
    filled, cell_of_hand, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    played = np.zeros((len(filled), len(colours)))
    np.add.at(played, cell_of_hand.ravel(), strategy.reach[:, None] * strategy.probabilities)
    reach = played.sum(axis=1, keepdims=True)
    mixes = np.divide(played, reach, out=np.zeros_like(played), where=reach > 0)
    heights = reach[:, 0] / counts
    heights /= heights.max()
    (rows, columns), starts = filled.T, mixes.cumsum(axis=1) - mixes
    for mix, start, colour in zip(mixes.T, starts.T, colours, strict=True):
        panel.bar(columns + start, -heights, mix, rows + 1, align="edge", color=colour)

    held, edges = set(cells), range(len(_RANKS) + 1)
    for row, column in np.ndindex(len(_RANKS), len(_RANKS)):
        shade = "black" if (row, column) in held else "silver"
        name = _name_of(row, column)
        panel.text(column + 0.5, row + 0.5, name, ha="center", va="center", size=8, color=shade)
    panel.hlines(edges, 0, edges[-1], color="grey", linewidth=0.5)
    panel.vlines(edges, 0, edges[-1], color="grey", linewidth=0.5)
    panel.set(xlim=(0, edges[-1]), ylim=(edges[-1], 0), xticks=[], yticks=[], aspect="equal")


def _draw_columns(
    above: "Axes", panel: "Axes", strategy: RangeStrategy, colours: list[str]
) -> None:
    """A column for each hand, in the game's order, under its share of the range."""
    count = len(strategy.hands)
    edges = np.arange(count + 1) - 0.5
    above.stairs(100 * strategy.reach / strategy.reach.sum(), edges, fill=True, color="grey")
    above.set(ylabel="Range, %")
    tops = 100 * strategy.probabilities.cumsum(axis=1)
    bottoms = tops - 100 * strategy.probabilities
    for top, bottom, colour in zip(tops.T, bottoms.T, colours, strict=True):
        panel.stairs(top, edges, baseline=bottom, fill=True, color=colour)
    named = range(0, count, math.ceil(count / _MOST_LABELS))
    labels = [literal(printable(strategy.hands[at])) for at in named]
    panel.set_xticks(named, labels, rotation=90 if max(map(len, labels)) > 2 else 0)
    panel.set(xlim=(edges[0], edges[-1]), ylim=(0, 100), xlabel="Hand", ylabel="How often, %")


def plot_range(strategy: RangeStrategy, path: FilePath | None) -> "Figure":
    """Draw a strategy: on the grid if every hand is two hole cards, and otherwise as columns."""
    hole_cards = [cards for hand in strategy.hands if (cards := _HOLE_CARDS.fullmatch(hand))]
    is_holdem = len(hole_cards) == len(strategy.hands)
    figure = new_figure((7.6, 6.2) if is_holdem else (7.6, 4.2), path)
    from matplotlib import colormaps, colors, patches

    if not strategy.reach.any():
        title = f"{strategy.title}\nPlay never comes here, so all hands weigh alike"
        strategy = strategy._replace(title=title, reach=np.ones(len(strategy.hands)))
    count = len(strategy.actions)
    if count <= _MOST_PLAIN_COLOURS:
        shades = colormaps["tab20"](range(1, 2 * count, 2))  # The pale ones, to go behind text.
    else:
        shades = colormaps["Spectral"](np.linspace(0, 1, count))
    colours = [colors.to_hex(tuple(shade)) for shade in shades]
    if is_holdem:
        _draw_grid(figure.subplots(), strategy, [*map(_cell_of, hole_cards)], colours)
    else:
        above, panel = figure.subplots(2, sharex=True, height_ratios=[1, 4])
        _draw_columns(above, panel, strategy, colours)

    shares = strategy.reach @ strategy.probabilities / strategy.reach.sum()
    figure.legend(
        [patches.Patch(color=colour) for colour in colours],
        [
            f"{literal(printable(action))}: {share:.1%}"
            for action, share in zip(strategy.actions, shares, strict=True)
        ],
        loc="outside right center",
        ncols=math.ceil(count / 16),
    )
    figure.suptitle(literal(strategy.title), wrap=True)
    save_figure(figure, path)
    return figure
