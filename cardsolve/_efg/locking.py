"""Fix the mix at some information sets. What is left is an ordinary game, for any solver.

A locked decision is as good as a move of chance. So each of its rows is folded into the player's
last free row before it, weighted by the locked probabilities in between.
"""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from cardsolve._efg.form import Pair, SequenceForm, WholeGame, by_player, end_to_end
from cardsolve._efg.policies import Mixes, check_all_known, checked_mix
from cardsolve._efg.values import BySet
from cardsolve._engine.arrays import Floats, Ints, Treeplex


class _Lock(NamedTuple):
    """What is locked for one player."""

    free: BySet
    mix: Floats  # By row: the locked probabilities, and 1 in the rows that are kept.
    kept: Ints  # Row 0, and the rows of the free sets.


def _lock_of(game: WholeGame, mixes: Mixes, player: int) -> _Lock:
    tree = game.form.trees[player]
    free, mix = np.ones(len(tree.parent), bool), np.ones(tree.first[-1])
    for at, (information, actions) in enumerate(
        game.labels[player].items() if mixes[player] else ()
    ):
        if information in mixes[player]:
            given = checked_mix(mixes[player][information], player, information, actions)
            free[at], mix[tree.first[at] : tree.first[at + 1]] = False, given
    return _Lock(
        free, mix, np.flatnonzero(np.insert(np.repeat(free, np.diff(tree.first)), 0, True))
    )


def _folded(tree: Treeplex, lock: _Lock) -> tuple[Treeplex, Any]:
    """The treeplex of the free sets, and the matrix that makes a whole plan of a plan over it."""
    rows = np.arange(len(lock.mix))
    anchors, shares = np.zeros_like(rows), np.ones(len(rows))
    anchors[lock.kept] = np.arange(len(lock.kept))
    for at, parent in enumerate(tree.parent.tolist()):
        own = slice(tree.first[at], tree.first[at + 1])
        shares[own] = shares[parent] * lock.mix[own]
        if not lock.free[at]:
            anchors[own] = anchors[parent]
    firsts = np.append(anchors[tree.first[:-1][lock.free]], len(lock.kept))
    smaller = Treeplex(anchors[tree.parent[lock.free]].astype(np.uint32), firsts.astype(np.uint32))
    return smaller, scipy.sparse.csr_array((shares, (rows, anchors)), (len(rows), len(lock.kept)))


class Locked:
    """A game with some of its information sets locked, or none.

    Attributes:
        whole: The game as it was read.
        rest: The game that is left to solve.
        free: For each player, whether each of his sets is.
        count: How many sets are locked.
    """

    def __init__(self, whole: WholeGame, mixes: Mixes) -> None:
        check_all_known(mixes, whole.labels)
        self._locks = _lock_of(whole, mixes, 0), _lock_of(whole, mixes, 1)
        self.whole, self.rest = whole, whole.form
        self.free = self._locks[0].free, self._locks[1].free
        self.count = sum(int((~free).sum()) for free in self.free)
        if self.count:
            (tree_0, fold_0), (tree_1, fold_1) = map(_folded, whole.form.trees, self._locks)
            payoffs = (fold_0.T @ whole.form.payoffs @ fold_1).tocsr()
            self.rest = SequenceForm((tree_0, tree_1), payoffs, whole.form.offset)

    def expand(self, policy: Floats) -> Pair:
        """Numbers over the whole game's rows: a policy's for the rest, and the locked mixes."""
        whole = self._locks[0].mix.copy(), self._locks[1].mix.copy()
        for rows, lock, own in zip(whole, self._locks, by_player(self.rest, policy), strict=True):
            rows[lock.kept] = own
        return whole

    def reduce(self, policy: Pair) -> Floats:
        """The reverse of `expand`."""
        return end_to_end((policy[0][self._locks[0].kept], policy[1][self._locks[1].kept]))
