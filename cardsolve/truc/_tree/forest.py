"""A whole round, or one subgame of it, in flat arrays.

The public tree is cut after the first card and after the second. Pieces that start from the same
situation have the same shape and payoffs, and differ only in which cards are gone. Eight of them
make a *block*, with one piece in each SIMD lane. Blocks before the second cut are the *trunk*; the
rest are *leaves*, which can be worked on independently. A subgame that starts inside a leaf is one
block of trunk.
"""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve._engine.arrays import WIDTH
from cardsolve.truc._rules.hands import RankNumbers, draw_chances, hands, joined, orderings_with
from cardsolve.truc._rules.rules import HAND_SIZE, Rules, Score, Situation
from cardsolve.truc._tree.graph import EDGES, LEVELS, Graph, graph_of
from cardsolve.truc._tree.shape import Shape, unfold

# Where one seat's part of one block lies in each of the `FlatForest`.
SPAN = np.dtype(
    [(name, np.int64) for name in "row end set set_end start link entries chance".split()],  # noqa: SIM905
    align=True,
)


class FlatForest(NamedTuple):
    """The forest as kernels read it. All but `spans` are blocks or shapes laid end to end."""

    spans: NDArray[Any]  # (blocks, 2) of SPAN
    parent: NDArray[np.uint32]  # as in a Treeplex
    first: NDArray[np.uint32]
    starts: NDArray[np.uint32]  # as in a Side, but counting from the first shape's meetings
    opposing: NDArray[np.uint16]
    pool: NDArray[np.uint16]
    chance: NDArray[np.float64]  # (pools, 8) of drawing the pool and the lane's played cards
    links: NDArray[np.uint32]  # (entry rows, 8) the trunk's row * 8 + lane that each continues


class Piece(NamedTuple):
    """One lane of a block."""

    history: tuple[str, ...]  # The actions that lead to it.
    played: RankNumbers
    links: tuple[NDArray[np.int64], ...]  # By seat, as in Arrays.


class Block(NamedTuple):
    """Up to eight pieces of one shape."""

    shape: Shape
    pieces: list[Piece]
    rows: tuple[slice, ...]  # By seat, its place in arrays over the whole forest's rows.


class Run(NamedTuple):
    """Rows of one seat that lie together both in a block and in the file format."""

    block: int
    lane: int
    start: int
    stop: int


class Root(NamedTuple):
    """Where a subgame starts."""

    state: int
    played: tuple[RankNumbers, RankNumbers] = (), ()  # By seat.
    after_card: bool = False  # Whether a card was the last action.


class Forest:
    """The information sets from a root on. Its histories start there.

    Attributes:
        dealt: By seat, the `orderings` of each hand at the root, with the cards that it has played.
        levels: The numbers of the blocks on each level.
        entrances: By the history that leads to it, the block and lane of each piece.
        row_count: The length of an array over both seats' rows, of shape (rows, 8).
        cells: By meeting (see `Side`), its ending.
        runs: By seat, its rows in the order of the file format.
    """

    def __init__(self, graph: Graph, copies: int, root: Root) -> None:
        self.graph, self.ranks, self.copies = graph, graph.ranks, copies
        self.dealt = [orderings_with(graph.ranks, cards) for cards in root.played]
        self.blocks: list[Block] = []
        self.levels: list[range] = []
        self.row_count = 0
        self._shapes: list[Shape] = []
        played, level = sum(root.played, ()), int(graph.tables.level[root.state])
        # The tuned kernel walks a whole leaf, and needs a trunk to hand its values up to.
        level -= len(played) == LEVELS - 1 and root.after_card
        arriving = {root.state: [Piece((), played, (np.zeros(1, np.int64),) * 2)]}
        while len(self.levels) < 2 or level < LEVELS:
            arriving, level = self._add_level(arriving, level), level + 1
        self.trunk, self.leaves = range(self.levels[-1].start), self.levels[-1]
        self.trunk_shapes = len({id(self.blocks[block].shape) for block in self.trunk})
        self.trunk_rows = self.blocks[self.trunk[-1]].rows[1].stop
        self.sides = [side for shape in self._shapes for side in shape.sides]
        self.cells = np.concatenate([side.cell for side in self.sides])
        self.arrays = self._flatten()
        self.entrances = {
            piece.history: (number, lane)
            for number, block in enumerate(self.blocks)
            for lane, piece in enumerate(block.pieces)
        }
        self.runs = [list(self._runs(seat, 0, 0)) for seat in (0, 1)]
        # By seat: where each run starts in the order of the file format, and where the last ends.
        self.run_starts = [
            [0, *itertools.accumulate(run.stop - run.start for run in runs)] for runs in self.runs
        ]

    def locate(self, seat: int, row: int) -> tuple[int, int, int]:
        """The block, the lane and the row in that block, of a row that a `RowIndex` gives."""
        at = bisect.bisect_right(self.run_starts[seat], row) - 1
        run = self.runs[seat][at]
        return run.block, run.lane, run.start + row - self.run_starts[seat][at]

    def _runs(self, seat: int, block: int, lane: int) -> Iterator[Run]:
        """The seat's rows in one piece and below it, depth first."""
        shape, history = self.blocks[block].shape, self.blocks[block].pieces[lane].history
        start = shape.sides[seat].entries
        for node, exit_ in shape.exits.items():
            stop = int(shape.first_row[node, seat])
            yield Run(block, lane, start, stop)
            yield from self._runs(seat, *self.entrances[history + exit_.path])
            start = stop
        yield Run(block, lane, start, len(shape.sides[seat].node))

    def _add_level(self, arriving: dict[int, list[Piece]], level: int) -> dict[int, list[Piece]]:
        """Make blocks of the pieces that arrive at each state, and return those that leave."""
        leaving: dict[int, list[Piece]] = defaultdict(list)
        start = len(self.blocks)
        for state, pieces in arriving.items():
            shape = unfold(self.graph, state, level)
            self._shapes.append(shape)
            for at in range(0, len(pieces), WIDTH):
                middle = self.row_count + len(shape.sides[0].node)
                end = middle + len(shape.sides[1].node)
                rows = slice(self.row_count, middle), slice(middle, end)
                self.row_count = end
                self.blocks.append(Block(shape, pieces[at : at + WIDTH], rows))
                for after, piece in self._exits(self.blocks[-1]):
                    leaving[after].append(piece)
        self.levels.append(range(start, len(self.blocks)))
        return leaving

    def _exits(self, block: Block) -> Iterator[tuple[int, Piece]]:
        tables, shape = self.graph.tables, block.shape
        for node, (words, latest) in shape.exits.items():
            state, card = int(shape.state[node]), tuple(EDGES[word] for word in words[-1:])
            counts = tables.hand_count[tables.held[state]]
            rows = [block.rows[s].start + latest[s, : counts[s]].astype(np.int64) for s in (0, 1)]
            for lane, piece in enumerate(block.pieces):
                links = tuple(row * WIDTH + lane for row in rows)
                yield state, Piece(piece.history + words, piece.played + card, links)

    def _flatten(self) -> FlatForest:
        offsets: dict[int, tuple[int, int]] = {}
        starts = []
        sets = rows = meetings = 0
        for side in self.sides:
            offsets[id(side)] = sets, rows
            starts.append(side.starts + meetings)
            sets += len(side.tree.first)
            rows += len(side.starts)
            meetings += len(side.cell)

        spans = np.zeros((len(self.blocks), 2), SPAN)
        chances = [self._chances(block) for block in self.blocks]
        links = []
        link = chance = 0
        for number, block in enumerate(self.blocks):
            for seat, side in enumerate(block.shape.sides):
                (at, start), own = offsets[id(side)], block.rows[seat]
                end = at + len(side.tree.parent)
                spans[number, seat] = (
                    own.start,
                    own.stop,
                    at,
                    end,
                    start,
                    link,
                    side.entries,
                    chance,
                )
                # An unused lane links to row 0 of an unused lane of the root.
                links.append(np.full((side.entries, WIDTH), WIDTH - 1, np.uint32))
                for lane, piece in enumerate(block.pieces):
                    links[-1][:, lane] = piece.links[seat]
                link += side.entries
            chance += len(chances[number])

        return FlatForest(
            spans,
            parent=np.concatenate([np.append(s.tree.parent, np.uint32(0)) for s in self.sides]),
            first=np.concatenate([side.tree.first for side in self.sides]),
            starts=np.concatenate(starts).astype(np.uint32),
            opposing=np.concatenate([side.opposing for side in self.sides]),
            pool=np.concatenate([side.pool for side in self.sides]),
            chance=np.concatenate(chances),
            links=np.concatenate(links),
        )

    def _chances(self, block: Block) -> NDArray[np.float64]:
        gone = len(block.pieces[0].played)
        draws = draw_chances(self.ranks, self.copies)[
            joined(self.ranks, 2 * HAND_SIZE - gone, gone)
        ]
        chances = np.zeros((len(draws), WIDTH))
        for lane, piece in enumerate(block.pieces):
            chances[:, lane] = draws[:, hands(self.ranks, gone).index(tuple(sorted(piece.played)))]
        return chances


@remember(3)
def _shared_forest(ranks: int, copies: int, opening: Situation) -> Forest:
    graph = graph_of(ranks, opening)
    return Forest(graph, copies, Root(graph.root))


def forest_of(rules: Rules, score: Score | None) -> Forest:
    """The forest of a round. Scores that allow the same bets share one."""
    return _shared_forest(rules.ranks, rules.copies, Situation.opening(rules, score))
