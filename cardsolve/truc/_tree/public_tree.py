"""The public tree of a round or a subgame, in sequence form, laid out for SIMD.

The tree is cut after the first card and after the second, into three levels of *subtrees*. Those
that start from the same situation have the same nodes and payoffs, and differ only in which cards
are gone. So each `Subtree` is unfolded once, and up to eight of its copies make a `Block`, with one
`Branch` in each SIMD lane.

The blocks of the first trick are the *trunk*, as in CFR-D (Burch, Johanson and Bowling 2014). The
rest are its *leaves*, which can be worked on in parallel. A subgame that starts within the later
tricks is a single block of trunk.

A *compact* tree leaves its leaves folded up. They have only their entry rows, and room for the rows
of the reduced game: see `_solver/compact.py`.
"""

import bisect
import copy
import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, Floats, Ints, Treeplex
from cardsolve._core.memo import memoise
from cardsolve._core.memory import check_memory
from cardsolve.truc._rules.hands import (
    Copies,
    RankNumbers,
    draw_chances_with,
    joined,
    orderings_with,
)
from cardsolve.truc._rules.rules import Play
from cardsolve.truc._tree.graph import EDGES, LEVELS, WORDS, Graph, RowIndex, Tables, real_index

# Roughly what a row costs in a table or a study, and how many make it worth a check.
_BYTES_A_ROW, _MANY_ROWS = 55, 40_000_000


class Sequences(NamedTuple):
    """One seat's sequence form in a subtree (von Stengel 1996).

    Each row is a sequence. The first are *entry rows*, one for each hand that the seat may arrive
    with, which stand for its empty sequence. Each *terminal* is a pair of rows, one of each seat,
    that end the round together: an entry of the sparse payoff matrix, which is held row by row.
    """

    treeplex: Treeplex
    entries: int
    node: NDArray[np.int32]  # (rows,) where the action is taken; -1 for an entry row
    hand: NDArray[np.int32]  # (rows,) with which hand; -1 for an entry row
    edge: NDArray[np.int32]  # (rows,) which action it is; -1 for an entry row
    state: NDArray[np.int32]  # (rows,) the node's; the root's for an entry row
    starts: Ints  # (rows + 1,) where each row's terminals start
    opposing: NDArray[np.unsignedinteger[Any]]  # (terminals,) the other seat's row
    both_hands: NDArray[np.uint16]  # (terminals,) the two entry hands, `joined`
    outcome: NDArray[np.int32]  # (terminals,)

    @property
    def row_count(self) -> int:
        """How many rows there are, with the entry rows."""
        return len(self.node)

    def choices(self) -> NDArray[np.uint32]:
        """The first row of each information set that has more than one action."""
        first: NDArray[np.uint32] = self.treeplex.first[:-1][np.diff(self.treeplex.first) > 1]
        return first

    def over_sets(self, reduce: np.ufunc, by_row: NDArray[Any]) -> NDArray[Any]:
        """Give each row the reduction over its information set. An entry row keeps its own."""
        starts = np.concatenate([np.arange(self.entries), self.treeplex.first[:-1]], dtype=np.int64)
        sizes = np.diff(starts, append=len(by_row))
        return np.repeat(reduce.reduceat(by_row, starts), sizes, axis=0)

    def probabilities(self, weights: NDArray[Any]) -> Floats:
        """Each row's weight over the total of its information set, or 0 if that is 0."""
        total = self.over_sets(np.add, weights.astype(np.float64))
        np.divide(weights, total, out=total, where=total > 0)
        return total


class Exit(NamedTuple):
    """A node at which a subtree ends, and one of the next level starts."""

    path: Play  # From the subtree's root.
    last_row: NDArray[Any]  # (2, hands) the row of each hand's latest action


class Subtree(NamedTuple):
    """The public tree from one state to the end of its level. Nodes are in depth-first order."""

    state: NDArray[np.int32]  # (nodes,)
    first_row: NDArray[np.int32]  # (nodes, 2) how many rows each seat has before this node's
    exits: dict[int, Exit]  # by node
    seats: tuple[Sequences, Sequences]


class Edges(NamedTuple):
    """All the edges of a subtree that leave the nodes at one depth."""

    parents: Ints
    edges: Ints
    children: Ints


def breadth_first(graph: Graph, root: int, level: int) -> tuple[NDArray[np.int32], list[Edges]]:
    """The state of each node of a subtree, and its edges depth by depth."""
    tables = graph.tables
    state = np.full(graph.size[root] if tables.level[root] == level else 1, root, np.int32)
    by_depth, nodes = [], np.zeros(1, np.int64)
    while len(nodes := nodes[tables.level[state[nodes]] == level]):
        at, edges = np.nonzero(tables.child[state[nodes]] >= 0)
        parents = nodes[at]
        nodes = parents + tables.skip[state[parents], edges]
        state[nodes] = tables.child[state[parents], edges]
        by_depth.append(Edges(parents, edges, nodes))
    return state, by_depth


@memoise(128)
def unfold(graph: Graph, root: int, level: int) -> Subtree:
    """The nodes of one level from the state `root` on. A root on a later level is just an exit."""
    tables = graph.tables
    state, by_depth = breadth_first(graph, root, level)
    inside, actor, menu = tables.level[state] == level, tables.actor[state], tables.menu[state]
    entries = tables.hand_count[tables.held[root]]
    acts = inside[:, None] & (actor[:, None] == (0, 1))
    row_counts = np.where(acts, tables.row_count[menu, None], 0)  # By node and seat.
    first_row = entries + np.cumsum(row_counts, axis=0) - row_counts
    row_number = np.min_scalar_type((first_row + row_counts).max())  # Short ones sort far sooner.

    last_row = np.empty((len(state), 2, entries.max()), row_number)  # By node, seat and hand.
    last_row[0] = np.arange(entries.max())
    for parents, edges, children in by_depth:
        last_row[children] = last_row[parents]
        rows = tables.row_before[menu[parents], edges, : entries.max()]
        last_row[children, actor[parents]] = first_row[parents, actor[parents], None] + rows

    # There is a terminal for each pair of hands at each node that ends the round.
    end, pair = _groups(np.where(inside, np.diff(tables.first_outcome)[state], 0))
    hands = np.divmod(pair, tables.hand_count[tables.held[state, 1]][end])
    terminal_rows = [last_row[end, seat, hands[seat]] for seat in (0, 1)]
    outcome = (tables.first_outcome[state][end] + pair).astype(np.int32)

    own = [_rows(tables, menu, row_counts[:, s], last_row[:, s], entries[s]) for s in (0, 1)]
    entry_hands = [entry_rows(own[seat][0])[terminal_rows[seat]] for seat in (0, 1)]
    both_hands = joined(graph.ranks, *tables.held[root].tolist())[*entry_hands].astype(np.uint16)

    def sequences(seat: int) -> Sequences:
        treeplex, (node, hand, edge) = own[seat]
        order = np.argsort(terminal_rows[seat], kind="stable")
        per_row = np.bincount(terminal_rows[seat], minlength=treeplex.first[-1])
        return Sequences(
            treeplex,
            int(entries[seat]),
            node,
            hand,
            edge,
            state=state[np.maximum(node, 0)],
            starts=np.concatenate([[0], per_row.cumsum()]),
            opposing=terminal_rows[1 - seat][order],
            both_hands=both_hands[order],
            outcome=outcome[order],
        )

    leaving = np.flatnonzero(~inside).tolist()
    routes = paths(graph, state) if inside[0] and leaving else [()]
    exits = {node: Exit(routes[node], last_row[node].copy()) for node in leaving}
    return Subtree(state, first_row.astype(np.int32), exits, (sequences(0), sequences(1)))


def _groups(sizes: Ints) -> tuple[Ints, Ints]:
    """For items that come in groups of these sizes: each one's group, and its place in that."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group]


def _rows(
    tables: Tables, menu: Ints, row_counts: Ints, last_row: NDArray[Any], entries: int
) -> tuple[Treeplex, list[NDArray[np.int32]]]:
    """One seat's treeplex, and the node, the hand and the edge of each of its rows."""
    node, place = _groups(row_counts)
    hand, edge = tables.row_hand[menu[node], place], tables.row_edge[menu[node], place]
    first = np.flatnonzero((place == 0) | (np.diff(hand, prepend=0) != 0))
    parent = last_row[node[first], hand[first]].astype(np.uint32)
    treeplex = Treeplex(parent, (entries + np.append(first, len(node))).astype(np.uint32))
    of_entries = np.full(entries, -1)
    return treeplex, [np.concatenate([of_entries, x], dtype=np.int32) for x in (node, hand, edge)]


def parent_rows(treeplex: Treeplex) -> Ints:
    """By row, the row of the seat's previous action. An entry row is its own."""
    below = np.repeat(treeplex.parent, np.diff(treeplex.first))
    return np.concatenate([np.arange(treeplex.first[0]), below], dtype=np.int64)


def entry_rows(treeplex: Treeplex) -> Ints:
    """By row, the entry row that it follows from."""
    above = parent_rows(treeplex)
    while above.max() >= treeplex.first[0]:
        above = above[above]
    return above


def paths(graph: Graph, states: NDArray[np.int32]) -> list[tuple[str, ...]]:
    """For each node of a subtree, the actions that lead to it from the subtree's root."""
    routes: list[tuple[str, ...]] = [()] * len(states)
    level, skip = graph.tables.level, graph.tables.skip
    for node, state in enumerate(states.tolist()):
        if level[state] == level[states[0]]:
            for edge in graph.moves[state]:
                routes[node + skip[state, edge]] = (*routes[node], WORDS[edge])
    return routes


class Root(NamedTuple):
    """Where a subgame starts."""

    state: int
    played: tuple[RankNumbers, RankNumbers] = (), ()  # By seat.
    after_card: bool = False  # Whether a card was the last action.


class Branch(NamedTuple):
    """A subtree at one place in the public tree. It takes up one lane of a block."""

    history: Play  # From the tree's root to the subtree's.
    played: RankNumbers
    links: tuple[Ints, ...]  # By seat, as in `FlatTree`.


class Block(NamedTuple):
    """Up to eight branches with the same subtree."""

    subtree: Subtree
    branches: list[Branch]
    rows: tuple[slice, ...]  # By seat, its place in an array over the whole tree's rows.


class Part(NamedTuple):
    """One seat's part of one block, which is what a sweep works on at a time."""

    block: int
    sequences: Sequences
    rows: slice

    @property
    def treeplex(self) -> Treeplex:
        """The seat's information sets."""
        return self.sequences.treeplex


class _Run(NamedTuple):
    """Rows of one seat that lie together both in a block and in file order."""

    block: int
    lane: int
    start: int
    stop: int


# Where a `Part` lies in the arrays of a `FlatTree`.
SPAN = np.dtype(
    [
        ("row", np.int64),  # Its rows, in an array over the whole tree's, up to `end`.
        ("end", np.int64),
        ("set", np.int64),  # Its information sets in `parent` and `first`, up to `set_end`.
        ("set_end", np.int64),
        ("start", np.int64),  # In `starts`.
        ("link", np.int64),  # In `links`, where it has one for each of its `entries`.
        ("entries", np.int64),
        ("chance", np.int64),  # In `chance`.
    ],
    align=True,
)


class FlatTree(NamedTuple):
    """The tree as kernels read it: the arrays of all its subtrees or blocks, laid end to end."""

    spans: NDArray[Any]  # (blocks, 2) of SPAN
    parent: NDArray[np.uint32]  # as in a Treeplex
    first: NDArray[np.uint32]
    starts: NDArray[np.uint32]  # as in Sequences, but counting the terminals of all subtrees
    opposing: NDArray[np.uint32]
    both_hands: NDArray[np.uint16]
    chance: Floats  # (both hands, 8) the `draw_chances` of those and the lane's played cards
    links: NDArray[np.uint32]  # (entry rows, 8) each one's parent in the trunk, as row * 8 + lane


class PublicTree:
    """The information sets from a root on.

    A strategy over it is one array of shape (`row_count`, 8), which has both seats' rows.

    Args:
        compact: The index of the reduced game, to make a compact tree.

    Attributes:
        orderings: By seat, those of each hand at the root, counting the cards that it has played.
        levels: The numbers of the blocks on each level.
        trunk, leaves: The numbers of the blocks before the last level, and on it.
        parts: By seat and block.
        lane_of: By the history that leads to it, the block and lane of each branch.
        outcomes: By terminal, in the order of `flat`.
    """

    def __init__(
        self, graph: Graph, copies: Copies, root: Root, compact: RowIndex | None = None
    ) -> None:
        self.graph, self.ranks, self.copies, self.compact = graph, graph.ranks, copies, compact
        self.orderings = [orderings_with(graph.ranks, cards) for cards in root.played]
        self.blocks: list[Block] = []
        self.levels: list[range] = []
        self.row_count = 0
        self._sequences: list[Sequences] = []  # Both seats', for each distinct subtree.
        played, level = sum(root.played, ()), int(graph.tables.level[root.state])
        if len(played) == LEVELS - 1 and root.after_card:
            level -= 1  # The subgame is a whole leaf, which needs a trunk to pass its values to.
        arriving = {root.state: [Branch((), played, (np.zeros(1, np.int64),) * 2)]}
        while len(self.levels) < 2 or level < LEVELS:
            self.trunk_terminals = sum(len(each.outcome) for each in self._sequences)
            arriving, level = self._add_level(arriving, level), level + 1
        self.trunk, self.leaves = range(self.levels[-1].start), self.levels[-1]
        self.trunk_rows = self.blocks[self.trunk[-1]].rows[1].stop
        self.parts = [
            [Part(at, b.subtree.seats[seat], b.rows[seat]) for at, b in enumerate(self.blocks)]
            for seat in (0, 1)
        ]
        self.outcomes = np.concatenate([each.outcome for each in self._sequences])
        self.flat = self._flatten()
        self.lane_of = {
            branch.history: (number, lane)
            for number, block in enumerate(self.blocks)
            for lane, branch in enumerate(block.branches)
        }

    @functools.cached_property
    def _runs(self) -> list[list[_Run]]:
        return [list(self._runs_from(seat, 0, 0)) for seat in (0, 1)]

    @functools.cached_property
    def _run_starts(self) -> list[list[int]]:
        """By seat: where each run starts in file order, and where the last ends."""
        return [
            [0, *itertools.accumulate(run.stop - run.start for run in runs)] for runs in self._runs
        ]

    def with_copies(self, copies: Copies) -> Self:
        """The same tree for another pack with as many strengths."""
        other = copy.copy(self)
        other.copies = copies
        other.flat = self.flat._replace(chance=np.concatenate(other._chances_by_block()))
        return other

    def links(self, block: int, seat: int) -> NDArray[np.uint32]:
        """The `FlatTree.links` of one seat's entry rows in a block."""
        span = self.flat.spans[block, seat]
        return self.flat.links[span["link"] : span["link"] + span["entries"]]

    def locate(self, seat: int, row: int) -> tuple[int, int, int]:
        """The block, the lane and the row in that block, of a row that is given in file order."""
        at = bisect.bisect_right(self._run_starts[seat], row) - 1
        run = self._runs[seat][at]
        return run.block, run.lane, run.start + row - self._run_starts[seat][at]

    def to_file_order(self, policy: NDArray[np.uint16]) -> tuple[NDArray[np.uint16], ...]:
        """Each seat's weights in the order of a `RowIndex`, which knows nothing of blocks."""
        return tuple(np.concatenate(self._views_of_runs(policy, seat)) for seat in (0, 1))

    def from_file_order(self, by_seat: Sequence[NDArray[Any]]) -> NDArray[np.uint16]:
        """The reverse of `to_file_order`."""
        policy = np.zeros((self.row_count, WIDTH), np.uint16)
        for seat, weights in enumerate(by_seat):
            stored = np.split(weights, self._run_starts[seat][1:-1])
            for view, run in zip(self._views_of_runs(policy, seat), stored, strict=True):
                view[:] = run
        return policy

    def _views_of_runs(self, policy: NDArray[np.uint16], seat: int) -> list[NDArray[np.uint16]]:
        blocks = [policy[part.rows] for part in self.parts[seat]]
        return [blocks[run.block][run.start : run.stop, run.lane] for run in self._runs[seat]]

    def _runs_from(self, seat: int, block: int, lane: int) -> Iterator[_Run]:
        """The seat's rows in one branch and below it, depth first."""
        subtree, history = self.blocks[block].subtree, self.blocks[block].branches[lane].history
        if self.compact and block in self.leaves:
            yield _Run(block, lane, 0, self.compact.below[subtree.state[0]][seat])
            return
        start = subtree.seats[seat].entries
        for node, exit_ in subtree.exits.items():
            stop = int(subtree.first_row[node, seat])
            yield _Run(block, lane, start, stop)
            yield from self._runs_from(seat, *self.lane_of[history + exit_.path])
            start = stop
        yield _Run(block, lane, start, subtree.seats[seat].row_count)

    def _add_level(self, arriving: dict[int, list[Branch]], level: int) -> dict[int, list[Branch]]:
        """Make blocks of the branches that start in each state, and return the next level's."""
        leaving: dict[int, list[Branch]] = defaultdict(list)
        start = len(self.blocks)
        for state, branches in arriving.items():
            if self.compact and level == LEVELS - 1:
                subtree = unfold(self.graph, state, level - 1)._replace(exits={})
                sizes = self.compact.below[state]
            else:
                subtree = unfold(self.graph, state, level)
                sizes = [each.row_count for each in subtree.seats]
            self._sequences += subtree.seats
            for at in range(0, len(branches), WIDTH):
                middle = self.row_count + sizes[0]
                end = middle + sizes[1]
                rows = slice(self.row_count, middle), slice(middle, end)
                self.row_count = end
                self.blocks.append(Block(subtree, branches[at : at + WIDTH], rows))
                for after, branch in self._branches_below(self.blocks[-1]):
                    leaving[after].append(branch)
        self.levels.append(range(start, len(self.blocks)))
        return leaving

    def _branches_below(self, block: Block) -> Iterator[tuple[int, Branch]]:
        """The branch at each exit of each lane, with the state in which it starts."""
        tables = self.graph.tables
        for node, (path, last_row) in block.subtree.exits.items():
            state, card = int(block.subtree.state[node]), tuple(EDGES[word] for word in path[-1:])
            counts = tables.hand_count[tables.held[state]]
            rows = [block.rows[s].start + last_row[s, : counts[s]].astype(np.int64) for s in (0, 1)]
            for lane, branch in enumerate(block.branches):
                links = tuple(row * WIDTH + lane for row in rows)
                yield state, Branch(branch.history + path, branch.played + card, links)

    def _flatten(self) -> FlatTree:
        offsets: dict[int, tuple[int, int]] = {}
        starts = []
        sets = rows = terminals = 0
        for each in self._sequences:
            offsets[id(each)] = sets, rows
            starts.append(each.starts + terminals)
            sets += len(each.treeplex.first)
            rows += len(each.starts)
            terminals += len(each.outcome)

        spans = np.zeros((len(self.blocks), 2), SPAN)
        chances = self._chances_by_block()
        links = []
        link = chance = 0
        for number, block in enumerate(self.blocks):
            for seat, each in enumerate(block.subtree.seats):
                (at, start), own = offsets[id(each)], block.rows[seat]
                end, entries = at + len(each.treeplex.parent), each.entries
                spans[number, seat] = own.start, own.stop, at, end, start, link, entries, chance
                # An unused lane links to row 0 of an unused lane of the root.
                links.append(np.full((entries, WIDTH), WIDTH - 1, np.uint32))
                for lane, branch in enumerate(block.branches):
                    links[-1][:, lane] = branch.links[seat]
                link += entries
            chance += len(chances[number])

        return FlatTree(
            spans,
            *end_to_end([each.treeplex for each in self._sequences]),
            starts=np.concatenate(starts).astype(np.uint32),
            opposing=np.concatenate([each.opposing for each in self._sequences], dtype=np.uint32),
            both_hands=np.concatenate([each.both_hands for each in self._sequences]),
            chance=np.concatenate(chances),
            links=np.concatenate(links),
        )

    def _chances_by_block(self) -> list[Floats]:
        folded = self.leaves if self.compact else ()  # They have no terminals.
        return [
            np.zeros((0, WIDTH)) if number in folded else self._chances(block)
            for number, block in enumerate(self.blocks)
        ]

    def _chances(self, block: Block) -> Floats:
        """A block's part of `FlatTree.chance`. Unused lanes have none."""
        lanes = [draw_chances_with(self.copies, each.played) for each in block.branches]
        chances = np.zeros((len(lanes[0]), WIDTH))
        chances[:, : len(lanes)] = np.transpose(lanes)
        return chances


def end_to_end(treeplexes: Sequence[Treeplex]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """`FlatTree.parent` and `first`. Each `parent` is padded, so that one offset serves both."""
    parent = np.concatenate([np.append(each.parent, np.uint32(0)) for each in treeplexes])
    return parent, np.concatenate([each.first for each in treeplexes])


@memoise(3)
def whole_tree(graph: Graph, copies: Copies) -> PublicTree:
    """The tree of a whole round. Scores that allow the same bets share one."""
    if (rows := sum(real_index(graph).sizes)) > _MANY_ROWS:
        check_memory("every position of this round", rows * _BYTES_A_ROW)
    return PublicTree(graph, copies, Root(graph.root))
