"""Gather what a walk of a game's tree meets, check it, and put it in sequence form."""

import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from cardsolve._core.errors import InputError
from cardsolve._efg.form import SequenceForm, Spread, WholeGame
from cardsolve._efg.protocol import Action, Decision
from cardsolve._efg.turns import actions_of
from cardsolve._engine.arrays import Floats, Ints, Treeplex

MOST_PAYOFF = 1e200  # Regrets sum payoffs over all the iterations, and must not overflow.

pack_end = struct.Struct("4d").pack  # Both players' rows, the end's chance and its payoff.


class InformationSet(NamedTuple):
    """One that a walk has met. Rows are numbered as they are met, until the walk is over."""

    first: int
    parent: int
    actions: tuple[Action, ...]
    names: tuple[str, ...]
    root: int  # The first row of the player's earliest decision on the way here.


class Builder:
    """What a walk has found so far.

    Attributes:
        sets: For each player, by information.
        ends: Each end of the game, as `pack_end` gives it.
    """

    def __init__(self, on_new_set: Callable[[Any, Decision], Sequence[str]]) -> None:
        """`on_new_set` is given one state of each information set, and names its actions."""
        self.sets: tuple[dict[str, InformationSet], dict[str, InformationSet]] = {}, {}
        self.ends = bytearray()
        self._on_new_set = on_new_set
        self._roots = [0], [0]  # By player and row.

    def set_at(self, state: Any, turn: Decision, parent: int) -> InformationSet:
        """The information set of a decision, which its player came to by the row `parent`."""
        player, information, actions = turn
        known = self.sets[int(player)].get(information)
        if known is None:
            checked, roots = actions_of(turn), self._roots[int(player)]
            root = roots[parent] if parent else len(roots)
            names = tuple(self._on_new_set(state, turn))
            known = InformationSet(len(roots), parent, checked, names, root)
            self.sets[int(player)][information] = known
            roots.extend([root] * len(checked))
        elif parent != known.parent:
            raise InputError(
                f"the game has imperfect recall, so CFR promises nothing: player {player} reaches "
                f"{information!r} after different decisions of his own"
            )
        elif tuple(actions) != known.actions:
            raise InputError(
                f"player {player} has the actions {known.actions} and {tuple(actions)} in two "
                f"states that look alike to him, {information!r}"
            )
        return known

    def finish(self, total: float) -> WholeGame:
        """The game, with all that follows each of a player's first decisions in one run of rows.

        That is the order in which a table is read, and it lets threads take a run each.
        """
        ends = np.frombuffer(self.ends).reshape(-1, 4)
        chances, payoffs = ends[:, 2].copy(), checked_payoffs(ends[:, 3])
        listed = [_by_root(own) for own in self.sets]
        (tree_0, rows_0), (tree_1, rows_1) = (_renumbered([*own.values()]) for own in listed)
        places = rows_0[ends[:, 0].astype(np.int64)], rows_1[ends[:, 1].astype(np.int64)]
        shape, spread = (len(rows_0), len(rows_1)), Spread.of(payoffs)
        matrix = scipy.sparse.csr_array((chances * (payoffs - spread.offset), places), shape)
        matrix.eliminate_zeros()
        first, second = ({known: each.actions for known, each in own.items()} for own in listed)
        return WholeGame(
            SequenceForm((tree_0, tree_1), matrix, spread.offset),
            (first, second),
            [name for own in listed for each in own.values() for name in each.names],
            scipy.sparse.coo_array((chances, places), shape),
            spread,
            total,
        )


def checked_payoffs(payoffs: Floats) -> Floats:
    """Payoffs that a solver can work with."""
    if not (np.abs(payoffs) <= MOST_PAYOFF).all():
        raise InputError(f"every payoff must be finite, and within {MOST_PAYOFF:g} of zero")
    return payoffs


def _by_root(sets: dict[str, InformationSet]) -> dict[str, InformationSet]:
    return {known: sets[known] for known in sorted(sets, key=lambda known: sets[known].root)}


def _renumbered(sets: list[InformationSet]) -> tuple[Treeplex, Ints]:
    """The treeplex of sets in this order, and the new number of each row."""
    sizes = np.array([len(each.actions) for each in sets], np.int64)
    old_firsts = np.array([each.first for each in sets], np.int64)
    firsts = np.cumsum(np.insert(sizes, 0, 1))
    rows, moved = np.zeros(firsts[-1], np.int64), np.arange(1, firsts[-1])
    rows[moved + np.repeat(old_firsts - firsts[:-1], sizes)] = moved
    parents = rows[np.array([each.parent for each in sets], np.int64)]
    return Treeplex(parents.astype(np.uint32), firsts.astype(np.uint32)), rows
