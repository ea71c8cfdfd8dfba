"""Lock a player's strategy at some information sets. What is left is an ordinary game.

A locked decision is as good as a move of chance. So each of its sequences is merged into the
player's last free sequence before it, weighted by the locked probabilities in between. That makes
his whole plan a linear map L of a plan over his free sets, and the reduced game's matrix L0' A L1.
"""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from cardsolve._cfr.arrays import Floats, Ints, Treeplex
from cardsolve._cfr.general.blocks import BlockMatrix
from cardsolve._cfr.general.evaluation import InfosetMask
from cardsolve._cfr.general.sequence_form import (
    GivenPolicy,
    LabelledGame,
    Pair,
    SequenceForm,
    action_probabilities,
    by_player,
    flatten,
    for_each_action,
    key_in,
)
from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion


class _Lock(NamedTuple):
    """What is locked for one player."""

    free: InfosetMask  # The information sets that are not locked.
    strategy: Floats  # By sequence: the locked probabilities, and 1 elsewhere.
    kept: Ints  # The sequences of the reduced game: the empty one, and those of the free sets.


def _check_infosets_exist(game: LabelledGame, given: GivenPolicy) -> None:
    is_shared = given[0] is given[1]  # The user gave one mapping for both players.
    for player, own in enumerate(given):
        if not own:
            continue
        known = game.labels[0] | game.labels[1] if is_shared else game.labels[player]
        texts = dict.fromkeys(key[0] if isinstance(key, tuple) else key for key in known)
        for information in own:
            if information not in known and information not in texts:
                raise InputError(
                    f"{'the game' if is_shared else f'player {player}'} has no information set "
                    f"{quoted(information)}{suggestion(information, texts)}"
                )


def _lock_of(game: LabelledGame, given: GivenPolicy, player: int) -> _Lock:
    tree, own = game.form.trees[player], given[player]
    free, strategy = np.ones(len(tree.parent), bool), np.ones(tree.first[-1])
    if own:
        for infoset, (information, actions) in enumerate(game.labels[player].items()):
            if (key := key_in(own, information)) in own:
                locked = action_probabilities(own[key], player, information, actions)
                strategy[tree.first[infoset] : tree.first[infoset + 1]] = locked
                free[infoset] = False
    return _Lock(free, strategy, np.flatnonzero(for_each_action(tree, free, True)))


def _reduced(tree: Treeplex, lock: _Lock) -> tuple[Treeplex, Any]:
    """The treeplex of the free sets, and the matrix L from its plans to whole ones."""
    sequences = np.arange(len(lock.strategy))
    merged_into, weights = np.zeros_like(sequences), np.ones(len(sequences))
    merged_into[lock.kept] = np.arange(len(lock.kept))
    for infoset, parent in enumerate(tree.parent.tolist()):
        own = slice(tree.first[infoset], tree.first[infoset + 1])
        weights[own] = weights[parent] * lock.strategy[own]
        if not lock.free[infoset]:
            merged_into[own] = merged_into[parent]
    parents = merged_into[tree.parent[lock.free]]
    firsts = np.append(merged_into[tree.first[:-1][lock.free]], len(lock.kept))
    shape = len(sequences), len(lock.kept)
    linear_map = scipy.sparse.csr_array((weights, (sequences, merged_into)), shape)
    return Treeplex(parents.astype(np.uint32), firsts.astype(np.uint32)), linear_map


class LockedGame:
    """A game with some of its information sets locked, or none.

    Attributes:
        whole: The game as it was read.
        reduced: The game that is left to solve.
        free: For each player, which of his information sets are not locked.
        count: How many are locked.
    """

    def __init__(self, whole: LabelledGame, locked: GivenPolicy) -> None:
        _check_infosets_exist(whole, locked)
        self._locks = _lock_of(whole, locked, 0), _lock_of(whole, locked, 1)
        self.whole, self.reduced = whole, whole.form
        self.free = self._locks[0].free, self._locks[1].free
        self.count = sum(int((~free).sum()) for free in self.free)
        if self.count:
            (tree_0, map_0), (tree_1, map_1) = map(_reduced, whole.form.trees, self._locks)
            if isinstance(whole.form.payoffs, BlockMatrix):
                payoffs = whole.form.payoffs.between(map_0, map_1)
            else:
                payoffs = (map_0.T @ whole.form.payoffs @ map_1).tocsr()
            self.reduced = SequenceForm((tree_0, tree_1), payoffs, whole.form.offset)

    def expand(self, flat: Floats) -> Pair:
        """Add the locks to a flat policy for the reduced game, giving a whole one by player."""
        whole = self._locks[0].strategy.copy(), self._locks[1].strategy.copy()
        for player, own in enumerate(by_player(self.reduced, flat)):
            whole[player][self._locks[player].kept] = own
        return whole

    def reduce(self, policy: Pair) -> Floats:
        """The reverse of `expand`."""
        return flatten((policy[0][self._locks[0].kept], policy[1][self._locks[1].kept]))
