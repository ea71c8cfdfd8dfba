"""The public tree of a user's game: its nodes, with the pairs of hands that can be at each.

A pair's chance of being at a node, before the players' choices count, is its weight times the
probability of each public chance move on the way. Those that depend on the hands are shared arrays,
so a node need hold only their numbers.
"""

import functools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.general.game import (
    Chance,
    Decision,
    Turn,
    actions_of,
    outcomes_of,
    pairs_of,
)
from cardsolve._cfr.general.hands import (
    Mask,
    SharedArrays,
    checked_hands,
    first_pair,
    open_actions,
)
from cardsolve._core.checks import is_real, quoted, rounding_of_sum
from cardsolve._core.errors import InputError

DealSample = NDArray[np.intp]  # By player and deal, the place of his hand.

_SAMPLED_DEALS = 1000
_MASKS_KEPT = 256  # Enough for every card that may come next, at each depth.
_MOST_MOVES_NAMED = 40
_EXACT = 1e-14  # Probabilities whose sum is so near to 1 are left as they are.


class Deals(NamedTuple):
    """The pairs of hands that can be at a node, and their chances.

    Attributes:
        hands: For each player, those of his hands that are in some such pair.
        arrays: The numbers of the shared arrays whose product, by `chance`, gives the chances.
        chance: The product of the probabilities that are the same for all hands.
    """

    hands: tuple[Mask, Mask]
    arrays: tuple[int, ...]
    chance: float


class Step(NamedTuple):
    """An outcome or an action that some pair of hands can come to, and the pairs that can."""

    move: Any
    deals: Deals


class Node(NamedTuple):
    """A public state. It has the user's own `state`, and the `move` from the node `before`."""

    state: Any
    deals: Deals
    before: "Node | None" = None
    move: Any = None
    depth: int = 0

    def history(self) -> str:
        """Words that say where the node is."""
        node, moves = self, list[str]()
        while node.before is not None and len(moves) < _MOST_MOVES_NAMED:
            moves.append(quoted(node.move))
            node = node.before
        if node.before is not None:
            moves.append("...")
        return f"after the public moves {', '.join(reversed(moves))}" if moves else "at the start"


@contextmanager
def naming_the_history(node: Node) -> Iterator[None]:
    """Add a node's public history to the message of any fault that is found there."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{node.history()}: {error}") from None


class PublicTree:
    """A `cardsolve.Game` that has `hands` and `weights`, with all that it says checked.

    Attributes:
        hands: What each player may hold.
        arrays: All the arrays that the game has given so far.
    """

    def __init__(self, game: Any) -> None:
        self._game, self.hands = game, checked_hands(game.hands)
        self.arrays = SharedArrays(self.hands)
        self.possible = functools.lru_cache(_MASKS_KEPT)(self._possible)
        self._weights = self.arrays.number_of(game.weights, "the weights")
        weights = self.arrays[self._weights]
        if weights.min() < 0:
            at, pair = first_pair(self.hands, weights < 0)
            raise InputError(f"the weight of {pair} is negative, {weights[at]}")
        if not weights.any():
            raise InputError("all the weights are 0, so no hands can be dealt")
        self._largest_weight = float(weights.max())  # Their sum itself might overflow.
        self._total_weight = float(self._relative_weights().sum())

    def _relative_weights(self) -> Floats:
        return self.arrays[self._weights].astype(np.float64) / self._largest_weight

    def chances(self, arrays: tuple[int, ...] = ()) -> Floats:
        """By both hands, the chance of the deal times some shared arrays."""
        product = self._relative_weights()
        product /= self._total_weight
        for number in arrays:
            product *= self.arrays[number]
        return product

    def _possible(self, arrays: tuple[int, ...]) -> Mask:
        """Where the weights and some shared arrays are all positive."""
        factors = (self.arrays[number] > 0 for number in (self._weights, *arrays))
        return functools.reduce(np.logical_and, factors)

    def sampled(self) -> "SampledTree":
        """The part of this tree that a sample of its deals can come to."""
        pairs = np.flatnonzero(self.possible(()))
        sample = np.random.default_rng(0).choice(
            pairs, min(_SAMPLED_DEALS, len(pairs)), replace=False
        )
        deals = np.array(np.unravel_index(sample, self.arrays.shape))
        return SampledTree(self._game, self.arrays, deals)

    def start(self) -> Node:
        """The root."""
        possible = self.possible(())
        dealt = np.asarray(possible.any(axis=1)), np.asarray(possible.any(axis=0))
        return Node(self._game.start(), Deals(dealt, (), 1.0))

    def turn(self, node: Node) -> Turn:
        """What the game says happens at a node, unchecked."""
        turn: Turn = self._game.turn(node.state)
        return turn

    def after(self, node: Node, step: Step) -> Node:
        """The node to which one of a node's `steps` leads."""
        state = self._game.after(node.state, step.move)
        return Node(state, step.deals, node, step.move, node.depth + 1)

    def _step(self, move: Any, deals: Deals) -> Step | None:
        """Drop the hands that no opposing hand is left for. With none left, there is no step."""
        (first, second), possible = deals.hands, self.possible(deals.arrays)
        hands = first & (possible @ second), second & (first @ possible)
        return Step(move, deals._replace(hands=hands)) if hands[0].any() else None

    def actions(self, turn: Decision, deals: Deals) -> tuple[Mask, list[Step | None]]:
        """By action, the mover's hands that can take it here, and its step if there are any."""
        actions, player = actions_of(turn), int(turn.player)
        held = deals.hands[player]
        is_open = open_actions(turn, actions, len(held)) & held
        if not isinstance(turn.actions, Mapping):
            return is_open, [Step(action, deals) for action in turn.actions]

        if (stuck := held & ~is_open.any(axis=0)).any():
            hand = self.hands[player][stuck.argmax()]
            raise InputError(f"player {player} has no legal action with the hand {hand!r}")
        steps = []
        for action, own in zip(turn.actions, is_open, strict=True):
            hands = (own, deals.hands[1]) if player == 0 else (deals.hands[0], own)
            steps.append(self._step(action, deals._replace(hands=hands)))
        return is_open, steps

    def outcomes(self, turn: Chance, deals: Deals) -> list[Step]:
        """The steps of a chance move."""
        pairs = pairs_of(turn)
        if all(is_real(chance) for _, chance in pairs):
            return [
                Step(outcome, deals._replace(chance=deals.chance * chance))
                for outcome, chance in outcomes_of(Chance(pairs))
            ]
        numbered = [
            (outcome, self.arrays.number_of(chances, f"the probabilities of {quoted(outcome)}"))
            for outcome, chances in pairs
        ]
        common = *deals.arrays, *self._rescaling(numbered, deals)
        steps = (
            self._step(outcome, deals._replace(arrays=tuple(sorted((*common, number)))))
            for outcome, number in numbered
        )
        return [step for step in steps if step]

    def _rescaling(self, outcomes: list[tuple[Any, int]], deals: Deals) -> tuple[int, ...]:
        """Check a chance move's arrays. If they were rounded, give one that makes them sum to 1."""
        here = self.possible(deals.arrays) & np.outer(*deals.hands)
        total = np.zeros(self.arrays.shape)
        for outcome, number in outcomes:
            chances = self.arrays[number]
            if (negative := here & (chances < 0)).any():
                at, pair = first_pair(self.hands, negative)
                raise InputError(
                    f"the probability of {quoted(outcome)} is negative for {pair}, {chances[at]}"
                )
            total += chances
        total[~here] = 1
        errors = np.abs(total - 1)
        if (wrong := errors > rounding_of_sum(len(outcomes))).any():
            at, pair = first_pair(self.hands, wrong)
            raise InputError(
                f"the probabilities of a chance move sum to {total[at]:.9g} for {pair}, not to 1"
            )
        return () if errors.max() <= _EXACT else (self.arrays.number_of(1 / total, "their sums"),)


class SampledTree:
    """The public nodes that a sample of deals can come to, which for most games is all of them.

    It is for sizing a tree, and is quick since it reads no array whole. A state or a move is the
    game's own, with the deals that can be there.
    """

    def __init__(self, game: Any, arrays: SharedArrays, deals: DealSample) -> None:
        self._game, self._arrays, self._deals = game, arrays, deals

    def start(self) -> tuple[Any, DealSample]:
        return self._game.start(), self._deals

    def after(self, state: tuple[Any, DealSample], move: tuple[Any, DealSample]) -> Any:
        return self._game.after(state[0], move[0]), move[1]

    def moves(self, state: tuple[Any, DealSample]) -> list[tuple[Any, DealSample]]:
        turn, deals = self._game.turn(state[0]), state[1]
        with suppress(InputError):  # The reader will find the fault, and say where it is.
            return [(move, deals[:, can]) for move, can in self._offered(turn, deals) if can.any()]
        return []

    def _offered(self, turn: Turn, deals: DealSample) -> Iterator[tuple[Any, Mask]]:
        """Each move of a turn, and which of the deals allow it."""
        if isinstance(turn, Chance):
            for outcome, chances in pairs_of(turn):
                whole = np.broadcast_to(
                    self._arrays.checked(chances, "chances"), self._arrays.shape
                )
                yield outcome, whole[deals[0], deals[1]] > 0
        elif isinstance(turn, Decision):
            actions, player = actions_of(turn), int(turn.player)
            is_open = open_actions(turn, actions, self._arrays.shape[player])
            yield from zip(turn.actions, is_open[:, deals[player]], strict=True)
