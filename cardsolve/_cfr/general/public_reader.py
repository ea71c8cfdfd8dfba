"""Read a game that is given by its public tree into sequence form.

One walk of the public tree finds each player's `public_sequences`, and the terminals. Each of those
becomes one of the `blocks` of the payoff matrix.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cardsolve._cfr.arrays import WIDTH, Floats
from cardsolve._cfr.general.blocks import BlockMatrix, Side, bytes_of_tiles, tiled
from cardsolve._cfr.general.game import (
    Chance,
    Decision,
    End,
    Turn,
    not_a_turn,
    pairs_of,
    payoff_of,
)
from cardsolve._cfr.general.hands import Mask, open_actions
from cardsolve._cfr.general.public_sequences import PairedSequences
from cardsolve._cfr.general.public_tree import Deals, Node, PublicTree, Step, naming_the_history
from cardsolve._cfr.general.reader import Builder, GameTree, Visitor
from cardsolve._cfr.general.sequence_form import (
    GivenPolicy,
    LabelledGame,
    SequenceForm,
    Spread,
    checked_payoffs,
)
from cardsolve._cfr.general.size import MAX_DEPTH, SizeGuard, too_deep
from cardsolve._core.errors import InputError
from cardsolve._core.memory import check_memory, free_bytes

Sequences = tuple[int, int]  # Each player's last public sequence.

_BYTES_A_HAND = 250  # At each public node, from reading the game to giving its solution.
_WORKING_ARRAYS = 3  # By both hands, while the shared ones are multiplied together.
_QUANTILES = np.linspace(0, 1, 9)  # Of an End's array. They stand for its payoffs in a `Spread`.


class _Terminal(NamedTuple):
    """An `End` that the walk has met."""

    sequences: Sequences
    deals: Deals
    amount: float
    array: int | None  # Its number among the shared arrays.


class _BlockArray(NamedTuple):
    """An array of the payoff matrix: the chances, times any End's array less a shift."""

    chances: tuple[int, ...]
    array: int | None = None
    shift: float = 0.0


class _Reader:
    """One walk of a public tree, and the sequence form that it gives."""

    def __init__(self, tree: PublicTree, builder: Builder) -> None:
        self._tree, self._builder = tree, builder
        # For each player, by public information set: by action, the hands that can take it.
        self._taken: tuple[dict[str, Mask], dict[str, Mask]] = {}, {}
        self._terminals: list[_Terminal] = []
        self._quantiles: dict[int | None, Floats] = {None: np.ones(len(_QUANTILES))}
        self._products: set[_BlockArray] = set()
        self._bytes_a_node = _BYTES_A_HAND * max(*tree.arrays.shape, WIDTH)

    def read(self, max_nodes: int) -> LabelledGame:
        guard = SizeGuard(self._tree.sampled(), max_nodes, self._bytes_a_node)
        stack: list[tuple[Node, Sequences]] = [(self._tree.start(), (0, 0))]
        nodes, next_check, known_to_fit = 0, guard.check(0), 0.0
        while stack:
            node, sequences = stack.pop()
            nodes += 1
            if nodes >= next_check:
                next_check = guard.check(nodes)
            if node.depth > MAX_DEPTH:
                raise too_deep()
            turn = self._tree.turn(node)
            with naming_the_history(node):
                steps = self._visit(node, turn, sequences)
            stack += reversed([(self._tree.after(node, step), last) for step, last in steps])
            # The guard's estimate leaves out the arrays: it cannot tell how many are shared.
            if (needed := self._bytes_to_come(nodes)) > known_to_fit:
                if needed > free_bytes():
                    check_memory(f"the part of the game read so far, of {nodes:,} nodes,", needed)
                known_to_fit = min(2 * needed, free_bytes())
        check_memory(f"a game of {nodes:,} public nodes", self._bytes_to_come(nodes))
        game = self._finish()
        guard.finish(nodes)
        return game

    def _bytes_to_come(self, nodes: int) -> int:
        arrays = (len(self._products) + _WORKING_ARRAYS) * bytes_of_tiles(self._tree.arrays.shape)
        return arrays + nodes * self._bytes_a_node

    def _visit(self, node: Node, turn: Turn, last: Sequences) -> list[tuple[Step, Sequences]]:
        """Note what happens at a node, and give the steps from it with the sequences they end."""
        if isinstance(turn, Chance):
            return [(step, last) for step in self._tree.outcomes(turn, node.deals)]
        if isinstance(turn, End):
            self._add_terminal(turn, node.deals, last)
            return []
        if not isinstance(turn, Decision):
            raise not_a_turn(turn)
        is_open, steps = self._tree.actions(turn, node.deals)
        player = int(turn.player)
        first = self._builder.infoset_at(node.state, turn, last[player]).first
        self._add_hands(turn, is_open)
        return [
            (step, (own, last[1]) if player == 0 else (last[0], own))
            for own, step in enumerate(steps, first)
            if step
        ]

    def _add_hands(self, turn: Decision, is_open: Mask) -> None:
        """Nodes may share an information set, as when the opponent's last move was secret."""
        taken = self._taken[int(turn.player)].setdefault(turn.information, is_open)
        if taken is not is_open:
            differs = taken.any(axis=0) & is_open.any(axis=0) & (taken != is_open).any(axis=0)
            if differs.any():
                hand = self._tree.hands[int(turn.player)][differs.argmax()]
                raise InputError(
                    f"player {turn.player}'s hand {hand!r} has other actions in an earlier state "
                    f"that looks alike to him, {turn.information!r}"
                )
            taken |= is_open

    def _add_terminal(self, turn: End, deals: Deals, last: Sequences) -> None:
        amount, array = payoff_of(End(turn.payoff)), None
        if turn.array is not None:
            array = self._tree.arrays.number_of(turn.array, "an End's array")
            if array not in self._quantiles:
                dealt = self._tree.arrays[array][self._tree.possible(())]
                quantiles = np.quantile(dealt, _QUANTILES, method="nearest")
                self._quantiles[array] = quantiles.astype(np.float64)
        least, *_, greatest = self._quantiles[array].tolist()
        checked_payoffs(np.array([amount * least, amount * greatest]))
        self._terminals.append(_Terminal(last, deals, amount, array if amount else None))
        self._products |= {_BlockArray(deals.arrays), _BlockArray(deals.arrays, array)}

    def _multiplied_out(self, products: list[_BlockArray]) -> Iterator[Floats]:
        for chances, array, shift in products:
            product = self._tree.chances(chances)
            if array is not None:
                product *= np.subtract(self._tree.arrays[array], shift, dtype=np.float64)
            yield product

    def _finish(self) -> LabelledGame:
        ends = sorted(self._terminals, key=lambda end: (end.deals.arrays, end.array or -1))
        spread = Spread.of(
            np.concatenate([end.amount * self._quantiles[end.array] for end in ends])
        )
        amounts, paid = zip(*(_less_offset(end, spread.offset) for end in ends), strict=True)
        reached = [_BlockArray(end.deals.arrays) for end in ends]
        products = list(dict.fromkeys([*paid, *reached]))
        numbers = {product: number for number, product in enumerate(products)}
        tiles = tiled(self._multiplied_out(products), len(products), self._tree.arrays.shape)

        players, sides, lanes = [], [], []
        for player, hands in enumerate(self._tree.arrays.shape):
            taken = list(self._taken[player].values())
            own = PairedSequences(self._builder.infosets[player], taken, hands)
            last = [end.sequences[player] for end in ends]
            factors = np.array([end.deals.hands[player] for end in ends], np.float64)
            players.append(own)
            sides.append(Side(own.numbers[last], factors, tiles[player]))
            lanes.append(own.in_lanes(sides[player], last))

        (first, second), (rows, columns) = players, lanes
        shape = int(first.tree.first[-1]), int(second.tree.first[-1])
        chances = np.array([end.deals.chance for end in ends], np.float64)
        reach = BlockMatrix(
            shape,
            sides=(sides[0], sides[1]),
            amounts=chances,
            arrays=np.array([numbers[each] for each in reached]),
            lanes=(rows, columns) if rows and columns else None,
        )
        arrays = np.array([numbers[each] for each in paid])
        payoffs = replace(reach, amounts=chances * amounts, arrays=arrays)
        return LabelledGame(
            form=SequenceForm((first.tree, second.tree), payoffs, spread.offset),
            labels=(first.labels(self._tree.hands[0]), second.labels(self._tree.hands[1])),
            names=first.names() + second.names(),
            chances=reach,
            spread=spread,
            total=0.0,
        )


def _less_offset(end: _Terminal, offset: float) -> tuple[float, _BlockArray]:
    """The amount and the array of a terminal's block, with an offset taken off every payoff."""
    if end.array is None:
        return end.amount - offset, _BlockArray(end.deals.arrays)
    return end.amount, _BlockArray(end.deals.arrays, end.array, offset / end.amount)


class PublicGame(GameTree):
    """A `cardsolve.Game` that has `hands` and `weights`.

    It is read by its public tree. Its three methods give it deal by deal, as a Gambit file needs:
    a state is None before the deal, and then the places of the two hands and the game's own state.
    """

    def __init__(self, game: Any) -> None:
        self._game, self._tree, self.title = game, PublicTree(game), type(game).__name__
        self._places = [{hand: at for at, hand in enumerate(own)} for own in self._tree.hands]

    def read(self, max_nodes: int, visit: Visitor | None = None) -> LabelledGame:
        return _Reader(self._tree, Builder(self, visit)).read(max_nodes)

    def read_with_policy(self, max_nodes: int, policy: Any) -> tuple[LabelledGame, GivenPolicy]:
        raise InputError(
            "a public state has no hand in it, so a policy for this game must be a solution or a "
            "mapping, not a function of states"
        )

    def start(self) -> None:
        return None

    def after(self, state: Any, move: Any) -> Any:
        if state is None:
            return (self._places[0][move[0]], self._places[1][move[1]]), self._game.start()
        return state[0], self._game.after(state[1], move)

    def turn(self, state: Any) -> Turn:
        hands = self._tree.hands
        if state is None:
            chances = self._tree.chances()
            pairs = np.argwhere(chances).tolist()
            return Chance([((hands[0][i], hands[1][j]), chances[i, j]) for i, j in pairs])

        deal, turn = state[0], self._game.turn(state[1])

        def for_this_deal(by_hands: Any) -> float:
            return float(np.broadcast_to(by_hands, self._tree.arrays.shape)[deal])

        if isinstance(turn, Chance):
            return Chance([(outcome, for_this_deal(each)) for outcome, each in pairs_of(turn)])
        if isinstance(turn, End):
            return turn if turn.array is None else End(turn.payoff * for_this_deal(turn.array))
        player, actions = int(turn.player), tuple(turn.actions)
        if isinstance(turn.actions, Mapping):
            is_open = open_actions(turn, actions, len(hands[player]))[:, deal[player]]
            actions = tuple(actions[each] for each in np.flatnonzero(is_open))
        return Decision(player, f"{hands[player][deal[player]]!r}: {turn.information}", actions)
