"""Value one piece of the tree for one seat, in plain NumPy.

A question needs only the piece that it is in, which takes some milliseconds. For tables,
`_solution/analysis.py` finds the same figures for a whole round at once. Each checks the other.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve._engine.arrays import Floats, Ints
from cardsolve.truc._advice.beliefs import SLIP
from cardsolve.truc._rules.hands import RankNumbers, draw_chances, hands, joined
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._solver.settings import CERTAIN, TIE, Policy
from cardsolve.truc._tree.answers import HOPE, RISK, reasons_to_answer
from cardsolve.truc._tree.graph import CONCEDE, Graph
from cardsolve.truc._tree.needless import NEEDED, needless_bets
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.shape import Side, parent_rows, unfold


class _Layout(NamedTuple):
    """One seat's part of a shape, arranged for NumPy."""

    side: Side
    # The information sets of one depth and size, the deepest last: their parent rows, and their
    # own rows, of shape (actions, sets).
    groups: list[tuple[Ints, Ints]]
    row_of_meeting: Ints
    concessions: Ints  # The meetings at which the seat concedes.


@remember(64)
def _layout(graph: Graph, state: int, seat: int) -> _Layout:
    side = unfold(graph, state, int(graph.tables.level[state])).sides[seat]
    parent, first = side.tree.parent.astype(np.int64), side.tree.first.astype(np.int64)
    above, depth, count = parent_rows(side.tree), np.zeros(len(parent), np.int64), np.diff(first)
    row = parent
    while (deeper := row >= side.entries).any():
        depth, row = depth + deeper, above[row]
    kind, groups = depth * (count.max(initial=0) + 1) + count, []
    for each in np.flatnonzero(np.bincount(kind)):
        sets = np.flatnonzero(kind == each)
        groups.append((parent[sets], first[sets] + np.arange(count[sets[0]])[:, None]))
    row_of_meeting = np.repeat(np.arange(len(side.node)), np.diff(side.starts))
    return _Layout(
        side, groups, row_of_meeting, np.flatnonzero((side.edge == CONCEDE)[row_of_meeting])
    )


class Piece(NamedTuple):
    """A piece of the tree, with both seats' strategies in it, as one `seat` sees it."""

    payoffs: Payoffs
    state: int  # At its root.
    played: RankNumbers  # Before its root, from high to low.
    seat: int
    weights: list[Policy]  # By seat and row. Those of entry rows mean nothing.
    own_entry: Floats  # The plan of each seat's entry rows.
    opposing_entry: Floats


class Valued(NamedTuple):
    """What a seat's rows in a piece are worth."""

    advised: Policy  # Its weights, but the best action wherever the seat itself has slipped.
    sane: NDArray[np.bool_]  # False for a blunder, as `_solver/blunders.py` has them.
    value: NDArray[np.float32]  # Not a number where the position is impossible.
    entry: Floats  # (2, hands) the counterfactual value and the mass of each entry row


def _plan(layout: _Layout, weights: Policy, entry: Floats, tremble: float) -> Floats:
    plan = np.empty(len(weights))
    plan[: len(entry)] = entry
    for parents, rows in layout.groups:
        plan[rows] = plan[parents] * (_mix(weights[rows]) + tremble)
    return plan


def _mix(weights: Policy) -> Floats:
    """Probabilities from weights of shape (actions, sets)."""
    if len(weights) == 1:
        return np.ones(weights.shape)
    total = weights.sum(axis=0, dtype=np.float64)
    mix: Floats = weights / total if total.all() else _mix(weights + (total == 0))
    return mix


def _sane(piece: Piece, layout: _Layout, chance: Floats) -> NDArray[np.bool_]:
    graph, side = piece.payoffs.graph, layout.side
    states = unfold(graph, piece.state, int(graph.tables.level[piece.state])).state
    sane: NDArray[np.bool_] = needless_bets(piece.payoffs)[states[side.node], side.edge] == NEEDED
    possible = layout.concessions[chance[layout.concessions] > 0]
    reasons, rows = (
        reasons_to_answer(piece.payoffs)[side.cell[possible]],
        layout.row_of_meeting[possible],
    )
    concedes = np.flatnonzero(side.edge == CONCEDE)  # Each comes after the row that accepts.
    sane[concedes] = sane[concedes - 1] = False
    sane[rows[reasons & RISK > 0]] = True
    sane[rows[reasons & HOPE > 0] - 1] = True
    return sane


def value_piece(
    piece: Piece, paid: Floats, later: list[tuple[Ints, Floats]], known: Valued | None = None
) -> Valued:
    """Sweep a piece upwards.

    Args:
        piece: The piece.
        paid: The seat's payoff, by cell.
        later: For each exit, the rows that lead to it and the `entry` of the piece there.
        known: An earlier valuation, whose choices are to be kept.
    """
    rules, graph, seat = piece.payoffs.rules, piece.payoffs.graph, piece.seat
    layout, opposing = (_layout(graph, piece.state, each) for each in (seat, 1 - seat))
    side, gone = layout.side, len(piece.played)
    pools = joined(rules.ranks, 2 * HAND_SIZE - gone, gone)[
        :, hands(rules.ranks, gone).index(piece.played)
    ]
    chance = draw_chances(rules.ranks, rules.copies)[pools].take(side.pool)
    plan = _plan(opposing, piece.weights[1 - seat], piece.opposing_entry, SLIP)
    met = chance * plan.take(side.opposing)
    values, mass = (
        np.bincount(layout.row_of_meeting, each, len(side.node)).astype(np.float64, copy=False)
        for each in (met * paid.take(side.cell), met)
    )
    for rows, entry in later:
        np.add.at(values, rows, entry[0])
        np.add.at(mass, rows, entry[1])

    if known is None:
        advised, sane = piece.weights[seat].copy(), _sane(piece, layout, chance)
        slipped = _plan(layout, advised, piece.own_entry, 0.0) == 0
    else:
        advised, sane = known.advised, known.sane
    for parents, rows in reversed(layout.groups):
        worths, weight = values[rows], mass[rows[0]]
        if known is None:
            allowed = np.where(sane[rows], worths, -np.inf)
            good = allowed > allowed.max(axis=0) - TIE * weight
            first_good = good & (good.cumsum(axis=0) == 1)
            advised[rows] = np.where(slipped[parents], first_good * CERTAIN, advised[rows])
        np.add.at(values, parents, (_mix(advised[rows]) * worths).sum(axis=0))
        np.add.at(mass, parents, weight)
        mass[rows] = weight
    entry = np.stack([values[: side.entries], mass[: side.entries]])
    return Valued(advised, sane, (values / mass).astype(np.float32), entry)
