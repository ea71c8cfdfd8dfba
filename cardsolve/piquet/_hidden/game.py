"""Turn a position and both ranges into a game in sequence form.

The first card is laid out here, and `tree` grows what follows it. Every hand tries every card, and
the terms of those cards hold whole open-hand values, so that the game's payoffs are the deal's.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats, Ints, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.bits import bottom_bit, legal, size
from cardsolve.piquet._hidden import tree
from cardsolve.piquet._hidden.choices import (
    Breadth,
    Oracle,
    favourite,
    fill_values,
    least_losing,
    plausibility,
)
from cardsolve.piquet._hidden.ledger import TERMS, WORK, enlarged, has_room, new_ledger
from cardsolve.piquet._hidden.touching import union
from cardsolve.piquet._model.inference import Hands, holding_each
from cardsolve.piquet._open.open_position import OpenPosition, mover
from cardsolve.piquet._open.stakes import LAST_DEAL
from cardsolve.piquet._open.values import trick_played
from cardsolve.piquet._rules.cards import ELDER, YOUNGER

_FIRST_ROOM = 1 << 15
_STRIDE = 2_000_000  # Open-hand values between chances for Ctrl-C.


class TooLargeError(Exception):
    """A game that would take more work or memory than it is allowed."""


class Spot(NamedTuple):
    """A position in the play, and what each seat may hold in it.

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
    ranges: tuple[Hands, Hands]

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
    """The most that a game may take: open-hand values looked up, and terms or rows written."""

    work: float
    room: float


NO_LIMITS = Limits(math.inf, math.inf)


class Game(NamedTuple):
    """A spot in sequence form. A seat's first rows are its hands.

    Attributes:
        trees: By seat. The mover's first sets are his hands' choices of the first card.
        usual: By seat, the row of each set that is played until another proves better.
        terms: The payoffs, as `ledger.TERM`s.
        spans: For the bit of each first card, the terms of all that follows it.
        first_rows: By the mover's hand and a card's bit, its row, or 0 if that hand cannot play it.
        surcharges: Likewise, what has been taken off its payoffs.
        open_means: And what it is worth on average with open hands.
    """

    trees: tuple[Treeplex, Treeplex]
    usual: tuple[NDArray[np.uint32], NDArray[np.uint32]]
    terms: NDArray[Any]
    spans: dict[int, slice]
    first_rows: Ints
    surcharges: Floats
    open_means: Floats

    @property
    def size(self) -> int:
        """Its terms and rows, in all."""
        return len(self.terms) + sum(int(each.first[-1]) for each in self.trees)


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
        fill_values(oracle, at, led, hands[number], cards[number], others, out[start:])
        start += size(cards[number]) * len(others)


@kernel
def _find_usual(
    cards: Ints, losses: Floats, chances: Floats, led: int, opposing: int, company: Floats
) -> None:
    """Replace each hand's `cards` with the bit of its usual one."""
    for number in range(len(cards)):
        cards[number] = best = least_losing(cards[number], losses[number])
        while best:
            company[bottom_bit(best)] += chances[number]
            best &= best - 1
    for number in range(len(cards)):
        cards[number] = bottom_bit(favourite(cards[number], led, opposing, company))


def position_after(at: OpenPosition, led: int, card: int) -> tuple[OpenPosition, int, int]:
    """After a card: the position before the trick in hand, its lead, and the cards that go."""
    return (trick_played(at, led, card), 0, led | card) if led else (at, card, 0)


def open_values(oracle: Oracle, spot: Spot, cards: Ints) -> NDArray[np.float32]:
    """The mover's open-hand payoffs, by each hand's `cards` in turn and the opposing hand."""
    hands, others = spot.ranges[spot.seat].masks, spot.ranges[1 - spot.seat].masks
    values = np.empty((int(np.bitwise_count(cards).sum()), len(others)), np.float32)
    for at, columns in spot.parts():
        part = np.empty(len(values) * len(columns), np.float32)
        _value_cards(oracle, at, spot.led, hands, cards, others[columns], part)
        values[:, columns] = part.reshape(len(values), -1)
    return values


class _Builder:
    """Lays out the first card of a spot, and has the tree grown below it."""

    def __init__(self, oracle: Oracle, spot: Spot, breadth: Breadth, limits: Limits) -> None:
        self._oracle, self._spot, self._breadth, self._limits = oracle, spot, breadth, limits
        self._seat = seat = spot.seat
        self._own, self._other = spot.ranges[seat], spot.ranges[1 - seat]
        self._counts = counts = [len(hands.masks) for hands in spot.ranges]
        self._ledger = new_ledger(_FIRST_ROOM, counts)
        self._make_room()
        self._path = tree.new_path(max(counts))
        self._scratch = tree.new_scratch(max(counts), math.prod(counts))

    def game(self, wider: Spot, distinct: int, surcharge: float) -> Game:
        own = self._own
        cards = legal_cards(own.masks, self._spot.led) & distinct
        held = holding_each(cards)  # By hand and card, as are the arrays that follow.
        first_rows, means = np.zeros(held.shape, np.int64), np.full(held.shape, -np.inf)
        first_rows[held] = len(cards) + np.arange(held.sum())
        values, means[held] = self._first_values(cards, wider)
        losses = means.max(axis=1, keepdims=True) - means
        self._write_first_sets(cards, losses, first_rows)
        surcharges = surcharge * np.where(held, losses, 0)
        values -= surcharges[held][:, None].astype(np.float32)

        shares = plausibility(losses, self._breadth.point)
        reach = shares * (own.chances / shares.sum(axis=1))[:, None]
        spans = {}
        for bit in np.flatnonzero(held.any(axis=0)).tolist():
            start, holders = self._ledger.sizes[TERMS], held[:, bit]
            rows = first_rows[holders, bit]
            self._write_values(rows, values[rows - len(cards)])
            self._grow_after(1 << bit, Hands(own.masks[holders], reach[holders, bit]), rows)
            spans[bit] = slice(start, self._ledger.sizes[TERMS])
        return Game(*self._written(), spans, first_rows, surcharges, means)

    def _make_room(self) -> None:
        """See that the ledger can take all that one more node may write."""
        counts, pairs = self._counts, math.prod(self._counts)
        while not all(has_room(self._ledger, seat, counts[seat], pairs) for seat in (0, 1)):
            if (room := len(self._ledger.terms)) >= self._limits.room:
                raise TooLargeError
            self._ledger = enlarged(self._ledger, int(min(4 * room, self._limits.room)))

    def _first_values(self, cards: Ints, wider: Spot) -> tuple[NDArray[np.float32], Floats]:
        """The `open_values` of the first card, and their means."""
        values = open_values(self._oracle, self._spot, cards)
        means = np.einsum("rh,h->r", values, self._other.chances)
        chances = wider.ranges[1 - self._seat].chances
        if len(chances) == len(self._other.chances):
            return values, means
        better = np.einsum("rh,h->r", open_values(self._oracle, wider, cards), chances)
        return values + (better - means).astype(np.float32)[:, None], better

    def _write_first_sets(self, cards: Ints, losses: Floats, first_rows: Ints) -> None:
        usual, count, opposing = cards.copy(), len(cards), union(self._other.masks)
        _find_usual(usual, losses, self._own.chances, self._spot.led, opposing, np.zeros(32))
        sets = self._ledger.sets[self._seat]
        sets["parent"][:count] = np.arange(count)
        sets["usual"][:count] = first_rows[np.arange(count), usual]
        sets["first"][1 : count + 1] = first_rows.max(axis=1) + 1
        self._ledger.sizes[self._seat] = count

    def _write_values(self, rows: Ints, values: NDArray[np.float32]) -> None:
        self._make_room()
        start = self._ledger.sizes[TERMS]
        terms = self._ledger.terms[start : start + values.size].reshape(values.shape)
        terms["rows"][..., self._seat] = rows[:, None]
        terms["rows"][..., 1 - self._seat] = np.arange(values.shape[1])
        terms["gain"] = values if self._seat == ELDER else -values
        self._ledger.sizes[TERMS] += values.size

    def _grow_after(self, card: int, holders: Hands, rows: Ints) -> None:
        path, seat, other = self._path, self._seat, self._other
        for before, columns in self._spot.parts():
            at, led, gone = position_after(before, self._spot.led, card)
            if self._oracle.stakes.kind != LAST_DEAL:
                at = at._replace(steals=before.steals)
            tree.set_out(path, seat, holders.masks & ~gone, rows, holders.chances)
            others = other.masks[columns] & ~gone
            tree.set_out(path, 1 - seat, others, columns, other.chances[columns])
            tree.start_at(path, at, led, self._breadth.lines)
            self._grow((at.elder_declared, at.younger_declared))

    def _grow(self, declared: tuple[int, int]) -> None:
        oracle, breadth, path, depth = self._oracle, self._breadth, self._path, 0
        while True:
            ledger = self._ledger
            until = int(min(ledger.sizes[WORK] + _STRIDE, self._limits.work))
            depth = tree.grow(oracle, breadth, declared, path, depth, self._scratch, ledger, until)
            if depth == tree.DONE:
                return
            if ledger.sizes[WORK] + 1 > self._limits.work:
                raise TooLargeError
            self._make_room()

    def _written(self) -> tuple[Any, Any, NDArray[Any]]:
        """Both treeplexes, their usual rows and the terms, in arrays of their own."""
        sizes = self._ledger.sizes
        both = [self._ledger.sets[seat, : sizes[seat] + 1] for seat in (ELDER, YOUNGER)]
        trees = tuple(Treeplex(sets["parent"][:-1].copy(), sets["first"].copy()) for sets in both)
        usual = tuple(sets["usual"][:-1].copy() for sets in both)
        return trees, usual, self._ledger.terms[: sizes[TERMS]].copy()


def game_of(
    oracle: Oracle,
    spot: Spot,
    wider: Spot,
    distinct: int,
    breadth: Breadth,
    limits: Limits,
    surcharge: float = 0.0,
) -> Game:
    """The game that a spot makes, in which the first card is one of `distinct`.

    `wider` is the same spot, with as many opposing hands or more. The first card's open-hand values
    are shifted to their mean over those, so that a rare danger counts though it is not sampled.
    What the card then loses beside the best is taken off `surcharge` more times.

    Raises:
        TooLargeError: If the limits are passed.
    """
    return _Builder(oracle, spot, breadth, limits).game(wider, distinct, surcharge)
