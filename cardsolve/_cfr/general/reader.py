"""Read a game into sequence form, by one depth-first walk of its tree.

The walk carries each player's latest sequence and chance's reach. It numbers the sequences of each
new information set, and notes at each terminal state one entry of the payoff matrix. It also checks
that the game has perfect recall.
"""

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from cardsolve._cfr.arrays import Ints, Treeplex
from cardsolve._cfr.general.game import (
    Action,
    Chance,
    Decision,
    End,
    Game,
    Turn,
    actions_of,
    moves_of,
    not_a_turn,
    outcomes_of,
    payoff_of,
)
from cardsolve._cfr.general.sequence_form import (
    GivenPolicy,
    LabelledGame,
    SequenceForm,
    Spread,
    checked_payoffs,
)
from cardsolve._cfr.general.size import MAX_DEPTH, SizeGuard, too_deep, too_large_by_sample
from cardsolve._core.errors import InputError

Visitor = Callable[[Any, Decision], None]  # It is given one state of each information set.

pack_terminal = struct.Struct("4d").pack  # Both players' sequences, chance's reach, the payoff.


class Infoset(NamedTuple):
    """An information set that the walk has met. Its sequences are renumbered afterwards."""

    first: int  # The sequence of its first action.
    parent: int  # The sequence that leads to it.
    actions: tuple[Action, ...]
    names: tuple[str, ...]
    root: int  # The `first` of the player's earliest information set on the way here.


class Builder:
    """What a walk has found so far.

    Attributes:
        infosets: For each player, by his information.
        terminals: Each terminal state, as `pack_terminal` gives it.
    """

    def __init__(self, tree: "GameTree", visit: Visitor | None) -> None:
        self.infosets: tuple[dict[str, Infoset], dict[str, Infoset]] = {}, {}
        self.terminals = bytearray()
        self._tree, self._visit = tree, visit
        self._roots = [0], [0]  # By player and sequence.

    def infoset_at(self, state: Any, turn: Decision, parent: int) -> Infoset:
        """The information set of a decision, which its player reached by the sequence `parent`."""
        player, information, actions = turn
        infoset = self.infosets[int(player)].get(information)
        if infoset is None:
            checked, roots = actions_of(turn), self._roots[int(player)]
            if self._visit:
                self._visit(state, turn)
            root = roots[parent] if parent else len(roots)
            names = tuple(self._tree.names(state, turn))
            infoset = Infoset(len(roots), parent, checked, names, root)
            self.infosets[int(player)][information] = infoset
            roots.extend([root] * len(checked))
        elif parent != infoset.parent:
            raise InputError(
                f"the game has imperfect recall, so CFR promises nothing: player {player} reaches "
                f"{information!r} after different decisions of his own"
            )
        elif tuple(actions) != infoset.actions:
            raise InputError(
                f"player {player} has the actions {infoset.actions} and {tuple(actions)} in two "
                f"states that look alike to him, {information!r}"
            )
        return infoset

    def finish(self) -> LabelledGame:
        """The game, renumbered so that each subtree at the root of a treeplex is contiguous.

        That is the order in which a table is read, and it lets threads take a subtree each.
        """
        terminals = np.frombuffer(self.terminals).reshape(-1, 4)
        chances, payoffs = terminals[:, 2].copy(), checked_payoffs(terminals[:, 3])
        ordered = [_sorted_by_root(own) for own in self.infosets]
        (tree_0, new_0), (tree_1, new_1) = (_renumbered([*own.values()]) for own in ordered)
        entries = new_0[terminals[:, 0].astype(np.int64)], new_1[terminals[:, 1].astype(np.int64)]
        shape, spread = (len(new_0), len(new_1)), Spread.of(payoffs)
        matrix = scipy.sparse.csr_array((chances * (payoffs - spread.offset), entries), shape)
        matrix.eliminate_zeros()
        labels_0, labels_1 = ({key: own[key].actions for key in own} for own in ordered)
        return LabelledGame(
            form=SequenceForm((tree_0, tree_1), matrix, spread.offset),
            labels=(labels_0, labels_1),
            names=[name for own in ordered for infoset in own.values() for name in infoset.names],
            chances=scipy.sparse.coo_array((chances, entries), shape),
            spread=spread,
            total=self._tree.total,
        )


def _sorted_by_root(infosets: dict[str, Infoset]) -> dict[str, Infoset]:
    return {key: infosets[key] for key in sorted(infosets, key=lambda key: infosets[key].root)}


def _renumbered(infosets: list[Infoset]) -> tuple[Treeplex, Ints]:
    """The treeplex of information sets in this order, and the new number of each sequence."""
    sizes = np.array([len(each.actions) for each in infosets], np.int64)
    old_firsts = np.array([each.first for each in infosets], np.int64)
    firsts = np.cumsum(np.insert(sizes, 0, 1))
    numbers, in_order = np.zeros(firsts[-1], np.int64), np.arange(1, firsts[-1])
    numbers[in_order + np.repeat(old_firsts - firsts[:-1], sizes)] = in_order
    parents = numbers[np.array([each.parent for each in infosets], np.int64)]
    return Treeplex(parents.astype(np.uint32), firsts.astype(np.uint32)), numbers


class GameTree(ABC):
    """A `cardsolve.Game` that can be read into sequence form.

    Each kind of game that a user may give has a subclass. It needs only a `Game`'s three methods,
    and may replace `read` or `_walk` if it knows a quicker way.

    Attributes:
        title: What to call it in a file.
        total: What the two players' payoffs add up to.
        openspiel_game: The `pyspiel.Game`, if it is one, in its turn-based form.
        openspiel_name: The name by which OpenSpiel may load it again.
    """

    title: str
    total: float = 0.0
    openspiel_game: Any = None
    openspiel_name: str | None = None

    @abstractmethod
    def start(self) -> Any:
        """As in a `Game`."""

    @abstractmethod
    def turn(self, state: Any) -> Turn:
        """As in a `Game`."""

    @abstractmethod
    def after(self, state: Any, move: Any) -> Any:
        """As in a `Game`."""

    def moves(self, state: Any) -> Sequence[Any]:
        """The outcomes or actions that lead on from a state."""
        return moves_of(self.turn(state))

    def names(self, state: Any, turn: Decision) -> Sequence[str]:
        """What the game calls the actions of a decision."""
        return [str(action) for action in actions_of(turn)]

    def read(self, max_nodes: int, visit: Visitor | None = None) -> LabelledGame:
        """Walk the whole tree, and return its sequence form."""
        builder, guard = Builder(self, visit), SizeGuard(self, max_nodes)
        nodes = self._walk(builder, guard)
        game = builder.finish()
        guard.finish(nodes)
        return game

    def read_with_table(
        self, max_nodes: int, table: GivenPolicy
    ) -> tuple[LabelledGame, GivenPolicy]:
        """Read the game, and put a user's tabular policy under the game's own keys."""
        return self.read(max_nodes), table

    def read_with_policy(self, max_nodes: int, policy: Any) -> tuple[LabelledGame, GivenPolicy]:
        """Read the game, and tabulate a policy that has OpenSpiel's `action_probabilities`."""
        return self._read_tabulating(max_nodes, lambda state, _: policy.action_probabilities(state))

    def _read_tabulating(
        self, max_nodes: int, distribution_at: Callable[[Any, Decision], Any]
    ) -> tuple[LabelledGame, GivenPolicy]:
        """A function of states can be tabulated only during the walk, since no state is kept."""
        table: tuple[dict[str, Any], dict[str, Any]] = {}, {}

        def visit(state: Any, turn: Decision) -> None:
            table[int(turn.player)][turn.information] = distribution_at(state, turn)

        return self.read(max_nodes, visit), table

    def _walk(self, builder: Builder, guard: SizeGuard) -> int:
        """Tell the builder of every decision and terminal state, and return the number of nodes."""
        turn_of, after, add_terminal = self.turn, self.after, builder.terminals.extend
        stack = [(self.start(), 0, 0, 1.0, 0)]
        nodes, next_check = 0, guard.check(0)
        while stack:
            state, last_0, last_1, chance, depth = stack.pop()  # Each player's last sequence.
            nodes += 1
            if nodes >= next_check:
                next_check = guard.check(nodes)
            turn = turn_of(state)
            if isinstance(turn, End):
                add_terminal(pack_terminal(last_0, last_1, chance, payoff_of(turn)))
                continue

            depth += 1
            if depth > MAX_DEPTH:
                raise too_deep()
            if isinstance(turn, Decision):
                try:
                    parent = {0: last_0, 1: last_1}[turn.player]
                    first = builder.infoset_at(state, turn, parent).first
                except (KeyError, TypeError):
                    actions_of(turn)  # This names the fault.
                    raise
                moves = enumerate(turn.actions, first)
                if turn.player:
                    children = [(after(state, a), last_0, own, chance, depth) for own, a in moves]
                else:
                    children = [(after(state, a), own, last_1, chance, depth) for own, a in moves]
            elif isinstance(turn, Chance):
                children = [
                    (after(state, outcome), last_0, last_1, chance * probability, depth)
                    for outcome, probability in outcomes_of(turn)
                ]
            else:
                raise not_a_turn(turn)
            stack += reversed(children)
        return nodes


class PythonGame(GameTree):
    """A `cardsolve.Game`: one that a user wrote, or a round of Le Truc."""

    def __init__(self, game: Game) -> None:
        self._game, self.title = game, type(game).__name__

    def start(self) -> Any:
        return self._game.start()

    def turn(self, state: Any) -> Turn:
        return self._game.turn(state)

    def after(self, state: Any, move: Any) -> Any:
        return self._game.after(state, move)

    def read(self, max_nodes: int, visit: Visitor | None = None) -> LabelledGame:
        check_known_size(self._game, max_nodes)
        return super().read(max_nodes, visit)


def check_known_size(game: Any, max_nodes: int) -> None:
    """Refuse at once a game of ours that knows, without a walk, that it is too large."""
    has_more = getattr(game, "_has_more_nodes_than", None)
    if has_more and has_more(max_nodes):
        raise too_large_by_sample(PythonGame(game), max_nodes)
