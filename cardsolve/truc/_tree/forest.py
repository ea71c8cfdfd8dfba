"""A whole round in flat arrays.

The public tree is cut after the first card and after the second. Pieces that start from the same
situation have the same shape and payoffs, and differ only in which cards are gone. Eight of them
make a *block*, with one piece in each SIMD lane. Blocks before the second cut are the *trunk*; the
rest are *leaves*, which can be worked on independently.
"""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve._engine.lanes import WIDTH
from cardsolve.truc._rules.hands import RankNumbers, draw_chances, hands, joined
from cardsolve.truc._rules.rules import HAND_SIZE, Rules, Score, Situation
from cardsolve.truc._tree.graph import EDGES, LEVELS, graph_of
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


class Forest:
    """The information sets of a round.

    Attributes:
        levels: The numbers of the blocks on each level.
        entrances: By the history that leads to it, the block and lane of each piece.
        row_count: The length of an array over both seats' rows, of shape (rows, 8).
        cells: By meeting (see `Side`), its ending.
        runs: By seat, its rows in the order of the file format.
    """

    def __init__(self, ranks: int, copies: int, opening: Situation) -> None:
        self.ranks, self.copies = ranks, copies
        self.graph = graph_of(ranks, opening)
        self.blocks: list[Block] = []
        self.levels: list[range] = []
        self.row_count = 0
        self._shapes: list[Shape] = []
        arriving = {self.graph.root: [Piece((), (), (np.zeros(1, np.int64),) * 2)]}
        for _ in range(LEVELS):
            arriving = self._add_level(arriving)
        self.trunk, self.leaves = range(self.levels[-1].start), self.levels[-1]
        self.trunk_rows = self.blocks[self.leaves.start].rows[0].start
        self.entrances = {
            piece.history: (number, lane)
            for number, block in enumerate(self.blocks)
            for lane, piece in enumerate(block.pieces)
        }
        self.sides = [side for shape in self._shapes for side in shape.sides]
        self.cells = np.concatenate([side.cell for side in self.sides])
        self.arrays = self._flatten()
        self.runs = [list(self._runs(seat, ())) for seat in (0, 1)]
        # By seat: where each run starts in the order of the file format, and where the last ends.
        self.run_starts = [
            [0, *itertools.accumulate(run.stop - run.start for run in runs)] for runs in self.runs
        ]

    def locate(self, seat: int, row: int) -> tuple[int, int, int]:
        """The block, the lane and the row in that block, of a row that a `RowIndex` gives."""
        at = bisect.bisect_right(self.run_starts[seat], row) - 1
        run = self.runs[seat][at]
        return run.block, run.lane, run.start + row - self.run_starts[seat][at]

    def _runs(self, seat: int, history: tuple[str, ...]) -> Iterator[Run]:
        """The seat's rows in the piece that `history` leads to and below it, depth first."""
        block, lane = self.entrances[history]
        shape = self.blocks[block].shape
        start = shape.sides[seat].entries
        for node, exit_ in shape.exits.items():
            stop = int(shape.first_row[node, seat])
            yield Run(block, lane, start, stop)
            yield from self._runs(seat, history + exit_.path)
            start = stop
        yield Run(block, lane, start, len(shape.sides[seat].node))

    def _add_level(self, arriving: dict[int, list[Piece]]) -> dict[int, list[Piece]]:
        """Make blocks of the pieces that arrive at each state, and return those that leave."""
        leaving: dict[int, list[Piece]] = defaultdict(list)
        start = len(self.blocks)
        for state, pieces in arriving.items():
            shape = unfold(self.graph, state)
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
            state, card = int(shape.state[node]), EDGES[words[-1]]
            counts = tables.hand_count[tables.held[state]]
            rows = [block.rows[s].start + latest[s, : counts[s]].astype(np.int64) for s in (0, 1)]
            for lane, piece in enumerate(block.pieces):
                links = tuple(row * WIDTH + lane for row in rows)
                yield state, Piece(piece.history + words, (*piece.played, card), links)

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


_shared_forest = remember(3)(Forest)


def forest_of(rules: Rules, score: Score | None) -> Forest:
    """The forest of a round. Scores that allow the same bets share one."""
    return _shared_forest(rules.ranks, rules.copies, Situation.opening(rules, score))
