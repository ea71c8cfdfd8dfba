"""Run the tuned walk on one leaf at a time, outside CFR's passes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, BySequence
from cardsolve._cfr.simd import aligned_zeros
from cardsolve._cfr.work_queue import NO_JOB
from cardsolve.truc._solver.decisions import EXPLOIT
from cardsolve.truc._solver.layout import compact_index
from cardsolve.truc._solver.passes import GADGET, JOB, PASS, WALK_ALONE, Workspace, take_jobs
from cardsolve.truc._solver.reduced import PACK_ROWS, pack_of
from cardsolve.truc._solver.walk import work_rows
from cardsolve.truc._tree.public_tree import PublicTree

_NO_ROWS: BySequence = np.zeros((0, WIDTH), np.float32)


class Leaves:
    """The leaves of a tree, as the walk sees them. Threads may walk different leaves at once.

    Attributes:
        space: A workspace with all that the leaves need, and no strategy.
        rows: By block, where its rows in the reduced game lie, after the trunk's.
        row_count: How many rows there are, with the trunk's.
    """

    def __init__(self, tree: PublicTree, states: NDArray[Any]) -> None:
        self._tree, self._sizes = tree, compact_index(tree.graph).below
        self.rows, self.row_count = dict[int, slice](), tree.trunk_rows
        packs = np.zeros((len(tree.blocks), PACK_ROWS, WIDTH), np.float32)
        for block in tree.leaves:
            packs[block] = pack_of(tree.blocks[block], tree.copies)
            size = sum(self._sizes[tree.blocks[block].subtree.state[0]])
            self.rows[block] = slice(self.row_count, self.row_count + size)
            self.row_count += size
        unused: dict[str, Any] = dict.fromkeys(Workspace._fields, _NO_ROWS)
        self.space = Workspace(**unused)._replace(
            tree=tree.flat._replace(chance=_NO_ROWS),
            ranks=tree.ranks,
            trunk=len(tree.trunk),
            states=states,
            packs=packs,
            entry_values=aligned_zeros(len(tree.flat.links)),
            gadgets=np.zeros(0, GADGET),
            going_down=tree.flat.spans,
            coming_up=tree.flat.spans,
        )

    def root(self, block: int, row: int) -> tuple[int, int, int]:
        """A leaf's first `Node`, if its rows start at `row`."""
        state = self._tree.blocks[block].subtree.state.item(0)
        return state, row, row + self._sizes[state][0]

    def walk(
        self,
        block: int,
        seat: int,
        mode: int,
        reach: BySequence,
        weights: BySequence,
        last: BySequence = _NO_ROWS,
        least: float = 0.0,
    ) -> BySequence:
        """Walk a leaf with the given `weights`, and return the values of the seat's entry rows."""
        negligible = 0 if mode >= EXPLOIT else -1
        step = np.array([(seat, mode, 0, 0, 0, 0, negligible, negligible, least)], PASS)
        jobs = np.array([(WALK_ALONE, block, 0, 0, *self.root(block, 0))], JOB)
        space = self.space._replace(
            jobs=jobs, counts=np.zeros(2, np.int64), sums=weights, last=last
        )
        work = np.empty((work_rows(self._tree.ranks), WIDTH), np.float32)
        work[: len(reach)] = reach
        take_jobs(space, step, work, NO_JOB)
        span = self._tree.flat.spans[block, seat]
        return space.entry_values[span["link"] : span["link"] + span["entries"]].copy()
