"""Enumerate the information sets below one situation, as far as the end of its level.

Such a piece of the public tree is a *shape*. `forest` lays many copies of each side by side.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.jit import kernel
from cardsolve._engine.treeplex import Treeplex
from cardsolve.truc._rules.hands import joined
from cardsolve.truc._tree.graph import CELLS, LAST, NOBODY, NODES, ROWS, SETS, WORDS, Graph, Tables


class Side(NamedTuple):
    """One seat's part of a shape.

    The first rows are its *entry rows*, one for each hand that it may arrive with. A *meeting* is
    a pair of rows, one of each seat, that together end the round. In the terms of the sequence
    form, a row is a sequence, and a meeting is an entry of the sparse payoff matrix.
    """

    tree: Treeplex
    entries: int
    node: NDArray[np.int32]  # (rows,) where the action is taken; -1 for an entry row
    hand: NDArray[np.int32]  # (rows,) with which hand
    edge: NDArray[np.int32]  # (rows,) which action it is; -1 for an entry row
    starts: NDArray[np.int64]  # (rows + 1,) where each row's meetings start
    opposing: NDArray[np.uint16]  # (meetings,) the other seat's row
    pool: NDArray[np.uint16]  # (meetings,) both entry hands, joined
    cell: NDArray[np.int32]  # (meetings,) the ending


class Exit(NamedTuple):
    """A node where a shape hands over to the next level."""

    path: tuple[str, ...]  # The actions that lead to it from the shape's root.
    latest: NDArray[np.uint16]  # (2, hands) the row of each hand's latest action


class Shape(NamedTuple):
    """A piece of the public tree, in sequence form. Its nodes are in depth-first order."""

    state: NDArray[np.int32]  # (nodes,)
    first_row: NDArray[np.int32]  # (nodes, 2) how many rows each seat has before this node's
    exits: dict[int, Exit]  # by node
    sides: tuple[Side, Side]


class _Arrays(NamedTuple):
    """What `_enumerate` fills in."""

    state: NDArray[np.int32]
    first_row: NDArray[np.int32]
    latest: NDArray[np.uint16]  # (nodes, 2, hands) the row of each hand's latest action
    sets: NDArray[np.uint32]  # (2, 2, sets + 1) by seat: parent rows, then first rows
    rows: NDArray[np.int32]  # (2, 4, rows) by seat: node, hand, edge and entry hand
    meetings: NDArray[np.int32]  # (3, meetings) each seat's row, then the cell
    counts: NDArray[np.int64]  # (2, 2) the sets so far, then the rows, by seat


@kernel
def _enumerate(graph: Tables, out: _Arrays) -> None:
    """Visit the nodes in order, each handing its state and latest rows on to its children."""
    sets, rows = out.counts[0], out.counts[1]
    meetings = 0
    for node in range(len(out.state)):
        state, latest = out.state[node], out.latest[node]
        actor = graph.actor[state]
        for seat in range(2):
            out.first_row[node, seat] = rows[seat]
        if graph.level[state] != graph.level[out.state[0]]:
            continue

        if actor == NOBODY:
            cell = graph.cell[state]
            for first in range(graph.hand_count[graph.held[state, 0]]):
                for second in range(graph.hand_count[graph.held[state, 1]]):
                    out.meetings[0, meetings] = latest[0, first]
                    out.meetings[1, meetings] = latest[1, second]
                    out.meetings[2, meetings] = cell
                    meetings += 1
                    cell += 1
            continue

        slot = graph.slot[graph.menu[state]]
        for hand in range(graph.hand_count[graph.held[state, actor]]):
            out.sets[actor, 0, sets[actor]] = latest[actor, hand]
            for edge in range(slot.shape[1]):
                if slot[hand, edge] >= 0:
                    out.rows[actor, 0, rows[actor]] = node
                    out.rows[actor, 1, rows[actor]] = hand
                    out.rows[actor, 2, rows[actor]] = edge
                    out.rows[actor, 3, rows[actor]] = out.rows[actor, 3, latest[actor, hand]]
                    rows[actor] += 1
            sets[actor] += 1
            out.sets[actor, 1, sets[actor]] = rows[actor]

        for edge in range(slot.shape[1]):
            after = graph.child[state, edge]
            if after < 0:
                continue
            child = node + graph.skip[state, edge]
            out.state[child] = after
            for hand in range(graph.hand_count[graph.held[after, 1 - actor]]):
                out.latest[child, 1 - actor, hand] = latest[1 - actor, hand]
            kept = graph.held[after, actor]
            for hand in range(graph.hand_count[kept]):
                source = graph.before[kept, edge, hand] if edge < LAST else hand
                out.latest[child, actor, hand] = out.first_row[node, actor] + slot[source, edge]


def unfold(graph: Graph, root: int) -> Shape:
    """The shape below the state `root`."""
    tables, size = graph.tables, graph.size[root]
    held = tables.held[root].tolist()
    entries = tables.hand_count[held]
    sets, rows = size[SETS : SETS + 2], size[ROWS : ROWS + 2] + entries
    assert rows.max() <= np.iinfo(np.uint16).max
    out = _Arrays(
        state=np.full(size[NODES], root, np.int32),
        first_row=np.empty((size[NODES], 2), np.int32),
        latest=np.empty((size[NODES], 2, entries.max()), np.uint16),
        sets=np.empty((2, 2, sets.max() + 1), np.uint32),
        rows=np.full((2, 4, rows.max()), -1, np.int32),
        meetings=np.empty((3, size[CELLS]), np.int32),
        counts=np.stack([np.zeros_like(entries), entries]),
    )
    out.latest[0] = out.rows[:, 3, : entries.max()] = np.arange(entries.max())
    out.sets[:, 1, 0] = entries
    _enumerate(tables, out)

    entry_hands = tuple(out.rows[seat, 3, out.meetings[seat]] for seat in (0, 1))
    pool = joined(graph.ranks, *held)[entry_hands].astype(np.uint16)
    meeting_rows = out.meetings[:2].astype(np.uint16)

    def side(seat: int) -> Side:
        order = np.argsort(meeting_rows[seat], kind="stable")
        per_row = np.bincount(meeting_rows[seat], minlength=rows[seat])
        node, hand, edge = out.rows[seat, :3, : rows[seat]]
        return Side(
            Treeplex(out.sets[seat, 0, : sets[seat]], out.sets[seat, 1, : sets[seat] + 1]),
            int(entries[seat]),
            node,
            hand,
            edge,
            starts=np.concatenate([[0], per_row.cumsum()]),
            opposing=meeting_rows[1 - seat, order],
            pool=pool[order],
            cell=out.meetings[2, order],
        )

    leaving = np.flatnonzero(tables.level[out.state] != tables.level[root]).tolist()
    routes = paths(graph, out.state) if leaving else []
    exits = {node: Exit(routes[node], out.latest[node].copy()) for node in leaving}
    return Shape(out.state, out.first_row, exits, (side(0), side(1)))


def paths(graph: Graph, states: NDArray[np.int32]) -> list[tuple[str, ...]]:
    """For each node of a shape, the actions that lead to it from the shape's root."""
    routes: list[tuple[str, ...]] = [()] * len(states)
    level, skip = graph.tables.level, graph.tables.skip
    for node, state in enumerate(states.tolist()):
        if level[state] == level[states[0]]:
            for edge in graph.moves[state]:
                routes[node + skip[state, edge]] = (*routes[node], WORDS[edge])
    return routes


def over_sets(reduce: np.ufunc, side: Side, rows: NDArray[Any]) -> NDArray[Any]:
    """Give each row the reduction over its information set. An entry row keeps its own."""
    starts = np.concatenate([np.arange(side.entries), side.tree.first[:-1]]).astype(np.int64)
    return np.repeat(reduce.reduceat(rows, starts), np.diff(starts, append=len(rows)), axis=0)


def probabilities(side: Side, weights: NDArray[Any]) -> NDArray[np.float64]:
    """Each row's share of its information set's weight, or 0 if that has none."""
    total = over_sets(np.add, side, weights.astype(np.float64))
    np.divide(weights, total, out=total, where=total > 0)
    return total
