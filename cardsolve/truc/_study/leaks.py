"""The positions in which a policy gives most away."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Rows
from cardsolve._engine.treeplex import follow
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.rules import SEATS
from cardsolve.truc._rules.sixes import respelt
from cardsolve.truc._solution.analyst import Analyst
from cardsolve.truc._tree.graph import action_name
from cardsolve.truc._tree.shape import over_sets, paths, probabilities
from cardsolve.truc._tree.sweep import Plans, best_reply, sweep


@public
class Leak(NamedTuple):
    """A position in which a policy gives something away.

    Attributes:
        seat: Who is to act.
        hand: The cards that he holds.
        history: What has been done.
        better: The action that the policy most lacks there.
        cost: What a best response gains from that position.

    Examples:
        >>> from cardsolve import truc
        >>> row = {"hand": ["7 7 8"], "history": ["K"], "action": ["8"], "probability": [1]}
        >>> leak = truc.grade(row, truc.solution_at((10, 8))).costliest[0]
        >>> leak.seat, leak.hand, leak.history
        ('dealer', '7 7 8', 'K')
    """

    seat: str
    hand: str
    history: str
    better: str
    cost: float


def leaks_of(
    analyst: Analyst, seat: int, weights: Rows, count: int, workers: Workers
) -> list[Leak]:
    """Where the best response gains most from the policy's departures from the advice.

    Each position is counted as often as the policy reaches it, and valued as if the advice were
    followed from there on. So the costs of all positions add up to that whole gain.
    """
    payoffs, forest = analyst.payoffs, analyst.forest
    own = Plans(forest, seat, weights)
    found: list[tuple[float, int, int, int]] = []

    def back_up(block: int, layers: NDArray[np.float64]) -> None:
        (shape, _, rows), (values,) = forest.blocks[block], layers
        side = shape.sides[seat]
        advised = analyst.analysis(seat)[block].weights
        follow(side.tree, advised, values)
        lacking = probabilities(side, advised) - probabilities(side, weights[rows[seat]])
        costs = over_sets(np.add, side, own.of(block)) * over_sets(np.add, side, lacking * values)
        costs[(lacking < over_sets(np.maximum, side, lacking)) | (side.node < 0)[:, None]] = 0
        most = min(3 * count, costs.size - 1)
        for at in np.argpartition(-costs.ravel(), most)[:most].tolist():
            row, lane = divmod(at, costs.shape[1])
            found.append((costs.item(at), block, row, lane))

    opponent = Plans(forest, 1 - seat, best_reply(payoffs, 1 - seat, weights, workers))
    sweep(opponent, [payoffs.by_cell(seat)[forest.cells]], back_up, workers)
    leaks: dict[tuple[str, str], Leak] = {}
    for cost, block, row, lane in sorted(found, reverse=True):
        if cost < 1e-14 or len(leaks) == count:
            break
        shape, pieces, _ = forest.blocks[block]
        node, number, edge = (column.item(row) for column in shape.sides[seat][2:5])
        held = forest.graph.tables.held[shape.state[node], seat]
        hand = list(names(forest.ranks, held, payoffs.rules.sixes))[number]
        history = pieces[lane].history + paths(forest.graph, shape.state)[node]
        where = " ".join(hand), " ".join(respelt(history, payoffs.rules.sixes))
        leaks.setdefault(where, Leak(SEATS[seat], *where, action_name(edge, hand), cost))
    return list(leaks.values())
