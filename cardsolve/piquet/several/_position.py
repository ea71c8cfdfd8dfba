"""The play of a deal among several seats, as the kernels hold it, and its transposition table.

A *tally* packs a number for each side into one integer, a byte each with Elder's lowest. It holds
points, or tricks. Once a side has counted out, the tally of points is replaced by one that only
names that side.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import helper, inlined
from cardsolve.piquet._masks import distinct, holding, legal, scrambled, size, suit_of
from cardsolve.piquet._rules.counts import CAPOT_POINTS, for_the_cards
from cardsolve.piquet._rules.forms import (
    NORMAND,
    SEVERAL_BONUS_AT,
    SEVERAL_PIQUE,
    TARGET,
    VOLEUR,
    Form,
)

COUNTED_OUT = 1 << 24  # Such a tally is this times one more than the winner's side.
_OUT_OF_REACH = 255  # No side counts so much in one deal.


class Stakes(NamedTuple):
    """Who plays against whom, and for what.

    Attributes:
        seats: Three or four.
        sides: Three or two.
        needs: A tally of the points that each side lacks of the game.
    """

    seats: int
    sides: int
    needs: int


def tally_of(counts: Iterable[int]) -> int:
    """The tally of a number for each side."""
    return sum(count << (8 * side) for side, count in enumerate(counts))


def stakes_of(form: Form, standing: tuple[int, ...] | None) -> Stakes:
    """The stakes of a deal, alone or in a game."""
    sides = len(form.side_names)
    needs = [TARGET - total for total in standing] if standing else [_OUT_OF_REACH] * sides
    return Stakes(form.seats, sides, tally_of(needs))


def _cards_table() -> np.ndarray:
    """The tally for the cards: by the number of sides, and the tricks of the first two."""
    table = np.zeros((4, NORMAND.hand_size + 1, NORMAND.hand_size + 1), np.int32)
    for first in range(VOLEUR.hand_size + 1):
        second = VOLEUR.hand_size - first
        table[2, first, second] = tally_of(for_the_cards((first, second)))
    for first in range(NORMAND.hand_size + 1):
        for second in range(NORMAND.hand_size + 1 - first):
            third = NORMAND.hand_size - first - second
            table[3, first, second] = tally_of(for_the_cards((first, second, third)))
    return table


_FOR_THE_CARDS = _cards_table()


@inlined
def one_for(side: int) -> int:
    """The tally of one point or trick."""
    return 1 << (8 * side)


@inlined
def share(tally: int, side: int) -> int:
    """One side's part of a tally."""
    return (tally >> (8 * side)) & 255


@inlined
def side_of(stakes: Stakes, seat: int) -> int:
    """The side that a seat counts for."""
    return seat if seat < stakes.sides else seat - stakes.sides


@inlined
def points_for_cards(stakes: Stakes, won: int) -> int:
    """The tally that is added at the end, from the tally of all the tricks."""
    return int(_FOR_THE_CARDS[stakes.sides, share(won, 0), share(won, 1)])


@inlined
def counted(stakes: Stakes, points: int, more: int) -> int:
    """A tally after `more` points are counted at one moment, unless the game is over already."""
    if points >= COUNTED_OUT:
        return points
    total = after = points + more
    furthest = -1
    for side in range(stakes.sides):
        past = share(total, side) - share(stakes.needs, side)
        if past > furthest:
            furthest, after = past, COUNTED_OUT * (side + 1)
    return after


@inlined
def _lead(stakes: Stakes, tally: int, side: int) -> int:
    return stakes.sides * share(tally, side) - share(tally, 0) - share(tally, 1) - share(tally, 2)


@inlined
def worth(stakes: Stakes, points: int, side: int) -> int:
    """A side's lead over the mean of the others, times their number so that it is whole.

    If somebody has counted out, each other side is taken to end the game 100 behind, and he to end
    it ahead by the sum of that. The lead that the side had before the deal is then taken off.
    """
    if points < COUNTED_OUT:
        return _lead(stakes, points, side)
    others = stakes.sides - 1
    in_game = TARGET * others if points == COUNTED_OUT * (side + 1) else -TARGET
    return in_game * others + _lead(stakes, stakes.needs, side)


# Positions.

MOST_SEATS = 4
# A *world* is one determinisation, as a row: each seat's hand before any card was played, the
# tally of the declarations, and a card to try after those played so far, or 0.
DECLARED, TRIED = MOST_SEATS, MOST_SEATS + 1
WORLD_COLUMNS = TRIED + 1


class Layout(NamedTuple):
    """Who holds each card, as the two bits of his seat's number. It never changes in a deal."""

    odd: int  # The cards of seats 1 and 3.
    late: int  # Those of seats 2 and 3.


class Position(NamedTuple):
    """All that changes in the play.

    Attributes:
        cards: Those still held. There are none once somebody has counted out.
        seat: Who is to play.
        leader: Who led to this trick, or is to lead.
        top: The card that is winning it, or 0 before the lead.
        winner: Who played that.
        won: The tally of tricks.
        points: The tally of points. A lead is counted as soon as it is known whose it will be.
    """

    cards: int
    seat: int
    leader: int
    top: int
    winner: int
    won: int
    points: int


FIELDS = len(Position._fields)


@inlined
def hand_of(layout: Layout, cards: int, seat: int) -> int:
    """A seat's share of some cards."""
    odd = layout.odd if seat & 1 else ~layout.odd
    late = layout.late if seat & 2 else ~layout.late
    return cards & odd & late


@inlined
def left_of(stakes: Stakes, seat: int) -> int:
    """The seat that plays after another."""
    return seat + 1 if seat + 1 < stakes.seats else 0


@inlined
def moves(layout: Layout, at: Position) -> int:
    """The legal cards, with only the lowest of any that touch."""
    hand = hand_of(layout, at.cards, at.seat)
    return distinct(legal(hand, at.top), (at.cards ^ hand) | at.top)


@inlined
def _in_play(stakes: Stakes, points: int, more: int) -> int:
    """The tally after points of play. It is exactly 20 only if Elder's side alone has counted."""
    return counted(stakes, points, more + SEVERAL_PIQUE * (points + more == SEVERAL_BONUS_AT))


@inlined
def after_card(stakes: Stakes, at: Position, card: int) -> Position:
    """The position after a legal card."""
    cards, top, winner = at.cards ^ card, at.top, at.winner
    if not top or (card > top and card & suit_of(top)):
        top, winner = card, at.seat
    seat = left_of(stakes, at.seat)
    if seat != at.leader:
        return Position(cards, seat, at.leader, top, winner, at.won, at.points)

    # The winner counts for his next lead or for the last trick, and for taking an opponent's lead.
    side = side_of(stakes, winner)
    won, lead_changed = at.won + one_for(side), side != side_of(stakes, at.leader)
    points = _in_play(stakes, at.points, one_for(side) * (1 + lead_changed))
    if not cards:
        points = counted(stakes, points, points_for_cards(stakes, won))
    return Position(cards if points < COUNTED_OUT else 0, winner, winner, 0, winner, won, points)


@helper
def starting_position(stakes: Stakes, world: Ints, played: Ints) -> tuple[Layout, Position]:
    """The position in a world after the cards played so far, and its own card if it has one."""
    layout = Layout(world[1] | world[3], world[2] | world[3])
    points = _in_play(stakes, world[DECLARED], 1)
    cards = world[0] | layout.odd | layout.late if points < COUNTED_OUT else 0
    at = Position(cards, 0, 0, 0, 0, 0, points)
    for turn in range(len(played) + (world[TRIED] != 0)):
        if at.cards:
            at = after_card(stakes, at, played[turn] if turn < len(played) else world[TRIED])
    return layout, at


@inlined
def push(stack: Ints, depth: int, at: Position) -> None:
    """Keep a position in the first columns of a row of the stack."""
    for column in range(FIELDS):
        stack[depth, column] = at[column]


@inlined
def position_at(stack: Ints, depth: int) -> Position:
    """What `push` kept."""
    row = stack[depth]
    return Position(row[0], row[1], row[2], row[3], row[4], row[5], row[6])


# The transposition table, for positions between tricks.

_SLOTS = 1 << 15
_PLIES = 32
# Columns of the stack, after a position's: the cards yet to try, the best so far, the card that is
# being tried, and the position's key.
UNTRIED, BEST, TRYING, HOLDERS, CONTEXT = range(FIELDS, FIELDS + 5)


class SearchMemory(NamedTuple):
    """One thread's transposition table and stack. It serves one `Stakes` and one adviser only."""

    entries: Ints  # By slot: the two words of a key, and three that the search may use.
    stack: Ints


def new_search_memory() -> SearchMemory:
    """An empty memory."""
    return SearchMemory(np.zeros((_SLOTS, 5), np.int64), np.zeros((_PLIES, CONTEXT + 1), np.int64))


def _squeezing_table() -> np.ndarray:
    """By the cards left in a suit and by some of them: those, once the gaps are closed."""
    left, some = np.indices((256, 256))
    table, place = np.zeros_like(left), np.zeros_like(left)
    for rank in range(8):
        is_left = (left >> rank) & 1
        table |= ((some >> rank) & is_left) << place
        place += is_left
    return table.astype(np.uint8)


_SQUEEZED = _squeezing_table()


@inlined
def _points_matter(stakes: Stakes, at: Position) -> bool:
    """Whether a pique or the game may be in reach. If not, the points so far change no choice."""
    most_to_come = size(at.cards) + CAPOT_POINTS
    matter = at.points < SEVERAL_BONUS_AT
    for side in range(stakes.sides):
        matter |= share(at.points, side) + most_to_come >= share(stakes.needs, side)
    return matter


@inlined
def key_of(stakes: Stakes, layout: Layout, at: Position) -> tuple[int, int]:
    """A position's key, in two words: who holds the cards left, and all else that matters.

    It tells only who holds the highest card left in each suit, who the next, and so on. So one
    entry serves every position that differs in the cards gone, in this deal or another. Keys are
    compared whole, and no value depends on what happens to be stored.
    """
    holders = context = 0
    for suit in range(4):
        left = holding(at.cards, suit)
        holders = (holders << 8) | int(_SQUEEZED[left, holding(layout.odd, suit)])
        holders = (holders << 8) | int(_SQUEEZED[left, holding(layout.late, suit)])
        context = (context << 4) | size(left)
    context = (context << 2) | at.leader
    context = (context << 16) | (at.won & 0xFFFF)  # A third side has the rest of the tricks.
    return holders, (context << 24) | (at.points if _points_matter(stakes, at) else 0)


@inlined
def slot_of(holders: int, context: int) -> int:
    """Where a key is kept, if it is."""
    mixed = scrambled(np.uint64(holders) ^ scrambled(np.uint64(context)))
    return np.int64(mixed) & (_SLOTS - 1)  # type: ignore[return-value]


@inlined
def holds(memory: SearchMemory, slot: int, holders: int, context: int) -> bool:
    """Whether a slot has this key."""
    return bool(memory.entries[slot, 0] == holders and memory.entries[slot, 1] == context)
