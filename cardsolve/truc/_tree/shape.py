"""Enumerate the information sets below one situation, as far as the end of its level.

Such a piece of the public tree is a *shape*. `forest` lays many copies of each side by side.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve._engine.arrays import Ints, Treeplex
from cardsolve.truc._rules.hands import joined
from cardsolve.truc._tree.graph import WORDS, Graph, Tables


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


class _Step(NamedTuple):
    """All the edges that leave the nodes at one depth."""

    parents: Ints
    edges: Ints
    children: Ints


def _visit(graph: Graph, root: int, level: int) -> tuple[NDArray[np.int32], list[_Step]]:
    """The state of each node, and the edges between nodes, depth by depth."""
    tables = graph.tables
    state = np.full(graph.size[root] if tables.level[root] == level else 1, root, np.int32)
    steps, nodes = [], np.zeros(1, np.int64)
    while len(nodes := nodes[tables.level[state[nodes]] == level]):
        at, edges = np.nonzero(tables.child[state[nodes]] >= 0)
        parents = nodes[at]
        nodes = parents + tables.skip[state[parents], edges]
        state[nodes] = tables.child[state[parents], edges]
        steps.append(_Step(parents, edges, nodes))
    return state, steps


def _spread(counts: Ints) -> tuple[Ints, Ints]:
    """For items that come in groups of these sizes: each one's group, and its place in that."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


@remember(64)
def unfold(graph: Graph, root: int, level: int) -> Shape:
    """The nodes of one level from the state `root` on. On a later level, it is just an exit."""
    tables = graph.tables
    state, steps = _visit(graph, root, level)
    inside, actor, menu = tables.level[state] == level, tables.actor[state], tables.menu[state]
    entries = tables.hand_count[tables.held[root]]
    own_rows = np.stack([inside * (actor == seat) * tables.row_count[menu] for seat in (0, 1)], 1)
    first_row = entries + np.cumsum(own_rows, axis=0) - own_rows
    assert (first_row + own_rows).max() <= np.iinfo(np.uint16).max

    # By node, seat and hand: the row of that hand's latest action.
    latest = np.empty((len(state), 2, entries.max()), np.uint16)
    latest[0] = np.arange(entries.max())
    for parents, edges, children in steps:
        latest[children] = latest[parents]
        rows = tables.row_before[menu[parents], edges, : entries.max()]
        latest[children, actor[parents]] = first_row[parents, actor[parents], None] + rows

    ending, pair = _spread(inside * np.diff(tables.cell)[state])
    hands = np.divmod(pair, tables.hand_count[tables.held[state, 1]][ending])
    meeting_rows = [latest[ending, seat, hands[seat]] for seat in (0, 1)]
    cell = (tables.cell[state][ending] + pair).astype(np.int32)

    rows_by_seat = [
        _rows(tables, menu, own_rows[:, seat], latest[:, seat], entries[seat]) for seat in (0, 1)
    ]
    entry_hands = [
        _entry_rows(rows.tree)[at] for rows, at in zip(rows_by_seat, meeting_rows, strict=True)
    ]
    pool = joined(graph.ranks, *tables.held[root].tolist())[*entry_hands].astype(np.uint16)

    def side(seat: int) -> Side:
        tree, *labels = rows_by_seat[seat]
        order = np.argsort(meeting_rows[seat], kind="stable")
        per_row = np.bincount(meeting_rows[seat], minlength=tree.first[-1])
        starts, opposing = np.concatenate([[0], per_row.cumsum()]), meeting_rows[1 - seat][order]
        node, hand, edge = labels
        return Side(
            tree, int(entries[seat]), node, hand, edge, starts, opposing, pool[order], cell[order]
        )

    leaving = np.flatnonzero(~inside).tolist()
    routes = paths(graph, state) if inside[0] and leaving else [()]
    exits = {node: Exit(routes[node], latest[node].copy()) for node in leaving}
    return Shape(state, first_row.astype(np.int32), exits, (side(0), side(1)))


class _Rows(NamedTuple):
    """The first fields of a `Side`."""

    tree: Treeplex
    node: NDArray[np.int32]
    hand: NDArray[np.int32]
    edge: NDArray[np.int32]


def _rows(
    tables: Tables, menu: Ints, counts: Ints, latest: NDArray[np.uint16], entries: int
) -> _Rows:
    """One seat's rows and information sets, from how many rows it has at each node."""
    node, place = _spread(counts)
    hand, edge = tables.row_hand[menu[node], place], tables.row_edge[menu[node], place]
    first = np.flatnonzero((place == 0) | (np.diff(hand, prepend=0) != 0))
    parent = latest[node[first], hand[first]].astype(np.uint32)
    tree = Treeplex(parent, (entries + np.append(first, len(node))).astype(np.uint32))
    labels = (
        np.concatenate([np.full(entries, -1), each], dtype=np.int32) for each in (node, hand, edge)
    )
    return _Rows(tree, *labels)


def parent_rows(tree: Treeplex) -> Ints:
    """By row, the row of the seat's previous action. An entry row is its own."""
    below = np.repeat(tree.parent, np.diff(tree.first))
    return np.concatenate([np.arange(tree.first[0]), below], dtype=np.int64)


def _entry_rows(tree: Treeplex) -> Ints:
    """By row, the entry row that it follows from."""
    above = parent_rows(tree)
    while above.max() >= tree.first[0]:
        above = above[above]
    return above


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
