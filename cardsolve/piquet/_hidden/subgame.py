"""Turn a position and both ranges into a subgame in sequence form.

The first card is laid out here, and `tree` grows what follows it. Every hand tries every first
card, which is paid its whole open-hand value. Later cards are paid only what they lose, so the
payoffs add up to the deal's.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints, Treeplex
from cardsolve._cfr.jit import kernel
from cardsolve.piquet._blueprint.beliefs import Range
from cardsolve.piquet._hidden import tree
from cardsolve.piquet._hidden.pruning import (
    Breadth,
    Oracle,
    default_card,
    fill_open_values,
    least_losing,
    plausibility,
)
from cardsolve.piquet._hidden.tree import PAYOFFS, WORK, enlarged, has_room, new_buffer
from cardsolve.piquet._masks import bottom_bit, card_matrix, legal, size, union
from cardsolve.piquet._open.position import OpenPosition, mover, trick_played
from cardsolve.piquet._open.stakes import LAST_DEAL
from cardsolve.piquet._rules.forms import ELDER, YOUNGER

_FIRST_ROOM = 1 << 15
_STRIDE = 2_000_000  # Open-hand values between chances for Ctrl-C.


class TooLargeError(Exception):
    """A game that would take more work or memory than it is allowed."""


class Root(NamedTuple):
    """The root of a subgame: a position in the play, and both ranges.

    Attributes:
        positions: Before this trick, with both hands left empty. There are several only before the
            first lead, when the count depends on what Younger is about to show.
        showing: By Younger's hand, its place among those.
        led: This trick's lead, or 0. It stays in the leader's hands until the trick is over.
        ranges: Elder's and Younger's.
    """

    positions: tuple[OpenPosition, ...]
    showing: Ints
    led: int
    ranges: tuple[Range, Range]

    @property
    def seat(self) -> int:
        """Who is to play."""
        return mover(self.positions[0], self.led)

    @property
    def cards(self) -> int:
        """How many he holds."""
        return int(self.ranges[self.seat].masks[0]).bit_count()

    def parts(self) -> list[tuple[OpenPosition, Ints]]:
        """Each position that some opposing hand is in, with the places of those hands."""
        if len(self.positions) == 1:
            return [(self.positions[0], np.arange(len(self.ranges[1 - self.seat].masks)))]
        kinds = np.unique(self.showing).tolist()
        return [(self.positions[kind], np.flatnonzero(self.showing == kind)) for kind in kinds]


class Limits(NamedTuple):
    """The most that a subgame may take: open-hand values, and payoffs or sequences of a seat."""

    work: float
    room: float


NO_LIMITS = Limits(math.inf, math.inf)


class Subgame(NamedTuple):
    """A subgame in sequence form. A seat's first sequences are its hands, before any card.

    Attributes:
        trees: By seat. The mover's first information sets are his hands' choices of the first card.
        default: By seat and information set, the sequence of its default card.
        payoffs: The sparse payoff matrix, as an array of `tree.PAYOFF`.
        spans: For the bit of each first card, the payoffs of all that follows it.
        first_sequences: By the mover's hand and a card's bit, its sequence, or 0 if the hand cannot
            play it.
        penalties: Likewise, what has been taken off that card's payoffs.
        open_means: Likewise, what it is worth on average with open hands.
    """

    trees: tuple[Treeplex, Treeplex]
    default: tuple[NDArray[np.uint32], NDArray[np.uint32]]
    payoffs: NDArray[Any]
    spans: dict[int, slice]
    first_sequences: Ints
    penalties: Floats
    open_means: Floats

    @property
    def size(self) -> int:
        """Its payoffs and sequences, in all."""
        return len(self.payoffs) + sum(int(each.first[-1]) for each in self.trees)


@kernel
def _find_legal(hands: Ints, led: int, out: Ints) -> None:
    for number in range(len(hands)):
        out[number] = legal(hands[number], led)


def legal_cards(hands: Ints, led: int) -> Ints:
    """The cards that each hand may play."""
    cards = np.empty_like(hands)
    _find_legal(hands, led, cards)
    return cards


@kernel
def _value_cards(
    oracle: Oracle,
    at: OpenPosition,
    led: int,
    hands: Ints,
    cards: Ints,
    others: Ints,
    out: NDArray[np.float32],
) -> None:
    start = 0
    for number in range(len(hands)):
        fill_open_values(oracle, at, led, hands[number], cards[number], others, out[start:])
        start += size(cards[number]) * len(others)


@kernel
def _find_defaults(
    cards: Ints, losses: Floats, chances: Floats, led: int, opposing: int, popularity: Floats
) -> None:
    """Replace each hand's `cards` with the bit of its default card."""
    for number in range(len(cards)):
        cards[number] = best = least_losing(cards[number], losses[number])
        while best:
            popularity[bottom_bit(best)] += chances[number]
            best &= best - 1
    for number in range(len(cards)):
        cards[number] = bottom_bit(default_card(cards[number], led, opposing, popularity))


def position_after(at: OpenPosition, led: int, card: int) -> tuple[OpenPosition, int, int]:
    """After a card: the position before the trick in hand, its lead, and the cards that go."""
    return (trick_played(at, led, card), 0, led | card) if led else (at, card, 0)


def open_values(oracle: Oracle, root: Root, cards: Ints) -> NDArray[np.float32]:
    """The mover's open-hand payoffs, by each hand's `cards` in turn and the opposing hand."""
    hands, others = root.ranges[root.seat].masks, root.ranges[1 - root.seat].masks
    values = np.empty((int(np.bitwise_count(cards).sum()), len(others)), np.float32)
    for at, columns in root.parts():
        part = np.empty(len(values) * len(columns), np.float32)
        _value_cards(oracle, at, root.led, hands, cards, others[columns], part)
        values[:, columns] = part.reshape(len(values), -1)
    return values


class _Builder:
    """Lays out the first card of a subgame, and has the tree grown below it."""

    def __init__(self, oracle: Oracle, root: Root, breadth: Breadth, limits: Limits) -> None:
        self._oracle, self._root, self._breadth, self._limits = oracle, root, breadth, limits
        self._seat = seat = root.seat
        self._own, self._other = root.ranges[seat], root.ranges[1 - seat]
        self._counts = counts = [len(hands.masks) for hands in root.ranges]
        self._buffer = new_buffer(_FIRST_ROOM, counts)
        self._make_room()
        self._path = tree.new_path(max(counts))
        self._scratch = tree.new_scratch(max(counts), math.prod(counts))

    def game(self, wider: Root, distinct: int, penalty: float) -> Subgame:
        own = self._own
        cards = legal_cards(own.masks, self._root.led) & distinct
        held = card_matrix(cards)  # By hand and card, as are the arrays that follow.
        first_sequences, means = np.zeros(held.shape, np.int64), np.full(held.shape, -np.inf)
        first_sequences[held] = len(cards) + np.arange(held.sum())
        values, means[held] = self._first_values(cards, wider)
        losses = means.max(axis=1, keepdims=True) - means
        self._write_first_sets(cards, losses, first_sequences)
        penalties = penalty * np.where(held, losses, 0)
        values -= penalties[held][:, None].astype(np.float32)

        shares = plausibility(losses, self._breadth.point)
        reach = shares * (own.chances / shares.sum(axis=1))[:, None]
        spans = {}
        for bit in np.flatnonzero(held.any(axis=0)).tolist():
            start, holders = self._buffer.sizes[PAYOFFS], held[:, bit]
            sequences = first_sequences[holders, bit]
            self._write_values(sequences, values[sequences - len(cards)])
            self._grow_after(1 << bit, Range(own.masks[holders], reach[holders, bit]), sequences)
            spans[bit] = slice(start, self._buffer.sizes[PAYOFFS])
        return Subgame(*self._written(), spans, first_sequences, penalties, means)

    def _make_room(self) -> None:
        """See that the buffer can take all that one more node may write."""
        counts, pairs = self._counts, math.prod(self._counts)
        while not all(has_room(self._buffer, seat, counts[seat], pairs) for seat in (0, 1)):
            if (room := len(self._buffer.payoffs)) >= self._limits.room:
                raise TooLargeError
            self._buffer = enlarged(self._buffer, int(min(4 * room, self._limits.room)))

    def _first_values(self, cards: Ints, wider: Root) -> tuple[NDArray[np.float32], Floats]:
        """The first card's `open_values` and their means, both corrected by the wider range."""
        values = open_values(self._oracle, self._root, cards)
        means = np.einsum("rh,h->r", values, self._other.chances)
        chances = wider.ranges[1 - self._seat].chances
        if len(chances) == len(self._other.chances):
            return values, means
        better = np.einsum("rh,h->r", open_values(self._oracle, wider, cards), chances)
        return values + (better - means).astype(np.float32)[:, None], better

    def _write_first_sets(self, cards: Ints, losses: Floats, first_sequences: Ints) -> None:
        default, count, opposing = cards.copy(), len(cards), union(self._other.masks)
        _find_defaults(default, losses, self._own.chances, self._root.led, opposing, np.zeros(32))
        sets = self._buffer.sets[self._seat]
        sets["parent"][:count] = np.arange(count)
        sets["default"][:count] = first_sequences[np.arange(count), default]
        sets["first"][1 : count + 1] = first_sequences.max(axis=1) + 1
        self._buffer.sizes[self._seat] = count

    def _write_values(self, sequences: Ints, values: NDArray[np.float32]) -> None:
        self._make_room()
        start = self._buffer.sizes[PAYOFFS]
        payoffs = self._buffer.payoffs[start : start + values.size].reshape(values.shape)
        payoffs["sequences"][..., self._seat] = sequences[:, None]
        payoffs["sequences"][..., 1 - self._seat] = np.arange(values.shape[1])
        payoffs["gain"] = values if self._seat == ELDER else -values
        self._buffer.sizes[PAYOFFS] += values.size

    def _grow_after(self, card: int, holders: Range, sequences: Ints) -> None:
        path, seat, other = self._path, self._seat, self._other
        for before, columns in self._root.parts():
            at, led, gone = position_after(before, self._root.led, card)
            if self._oracle.stakes.kind != LAST_DEAL:
                at = at._replace(lead_changes=before.lead_changes)
            tree.set_range(path, seat, holders.masks & ~gone, sequences, holders.chances)
            others = other.masks[columns] & ~gone
            tree.set_range(path, 1 - seat, others, columns, other.chances[columns])
            tree.start_at(path, at, led, self._breadth.lines)
            self._grow((at.elder_declared, at.younger_declared))

    def _grow(self, declared: tuple[int, int]) -> None:
        oracle, breadth, path, depth = self._oracle, self._breadth, self._path, 0
        while True:
            buffer = self._buffer
            until = int(min(buffer.sizes[WORK] + _STRIDE, self._limits.work))
            depth = tree.grow(oracle, breadth, declared, path, depth, self._scratch, buffer, until)
            if depth == tree.DONE:
                return
            if buffer.sizes[WORK] + 1 > self._limits.work:
                raise TooLargeError
            self._make_room()

    def _written(self) -> tuple[Any, Any, NDArray[Any]]:
        """Both treeplexes, their default sequences and the payoffs, copied out of the buffer."""
        sizes = self._buffer.sizes
        both = [self._buffer.sets[seat, : sizes[seat] + 1] for seat in (ELDER, YOUNGER)]
        trees = tuple(Treeplex(sets["parent"][:-1].copy(), sets["first"].copy()) for sets in both)
        default = tuple(sets["default"][:-1].copy() for sets in both)
        return trees, default, self._buffer.payoffs[: sizes[PAYOFFS]].copy()


def build_subgame(
    oracle: Oracle,
    root: Root,
    wider: Root,
    distinct: int,
    breadth: Breadth,
    limits: Limits,
    penalty: float = 0.0,
) -> Subgame:
    """The subgame below a root, in which the first card is one of `distinct`.

    `wider` is the same root, with as many opposing hands or more. The first card's open-hand values
    are shifted to their mean over those, so that a rare danger counts though it is not sampled.
    What the card then loses beside the best is taken off `penalty` more times.

    Raises:
        TooLargeError: If the limits are passed.
    """
    return _Builder(oracle, root, breadth, limits).game(wider, distinct, penalty)
