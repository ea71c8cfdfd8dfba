"""The play of a deal among several seats, on masks."""

from typing import NamedTuple

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import helper, small
from cardsolve.piquet._bits.bits import distinct, legal, suit_of
from cardsolve.piquet._several.rules.count import BONUS_AT, PIQUE_POINTS
from cardsolve.piquet._several.search.tally import (
    COUNTED_OUT,
    Stakes,
    counted,
    one_for,
    points_for_cards,
    side_of,
)

MOST_SEATS = 4
# A *trial* is a row: each seat's hand before any card was played, the tally of the declarations,
# and a card to try after those played so far, or 0.
DECLARED, TRIED = MOST_SEATS, MOST_SEATS + 1
TRIAL_COLUMNS = TRIED + 1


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


@small
def hand_of(layout: Layout, cards: int, seat: int) -> int:
    """A seat's share of some cards."""
    odd = layout.odd if seat & 1 else ~layout.odd
    late = layout.late if seat & 2 else ~layout.late
    return cards & odd & late


@small
def left_of(stakes: Stakes, seat: int) -> int:
    """The seat that plays after another."""
    return seat + 1 if seat + 1 < stakes.seats else 0


@small
def moves(layout: Layout, at: Position) -> int:
    """The legal cards, with only the lowest of any that touch."""
    hand = hand_of(layout, at.cards, at.seat)
    return distinct(legal(hand, at.top), (at.cards ^ hand) | at.top)


@small
def _in_play(stakes: Stakes, points: int, more: int) -> int:
    """The tally after points of play. It is exactly 20 only if Elder's side alone has counted."""
    return counted(stakes, points, more + PIQUE_POINTS * (points + more == BONUS_AT))


@small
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
    won, stolen = at.won + one_for(side), side != side_of(stakes, at.leader)
    points = _in_play(stakes, at.points, one_for(side) * (1 + stolen))
    if not cards:
        points = counted(stakes, points, points_for_cards(stakes, won))
    return Position(cards if points < COUNTED_OUT else 0, winner, winner, 0, winner, won, points)


@helper
def set_out(stakes: Stakes, trial: Ints, played: Ints) -> tuple[Layout, Position]:
    """A trial after the cards played so far, and its own card if it has one."""
    layout = Layout(trial[1] | trial[3], trial[2] | trial[3])
    points = _in_play(stakes, trial[DECLARED], 1)
    cards = trial[0] | layout.odd | layout.late if points < COUNTED_OUT else 0
    at = Position(cards, 0, 0, 0, 0, 0, points)
    for turn in range(len(played) + (trial[TRIED] != 0)):
        if at.cards:
            at = after_card(stakes, at, played[turn] if turn < len(played) else trial[TRIED])
    return layout, at


@small
def push(stack: Ints, depth: int, at: Position) -> None:
    """Keep a position in the first columns of a row."""
    for column in range(FIELDS):
        stack[depth, column] = at[column]


@small
def position_at(stack: Ints, depth: int) -> Position:
    """What `push` kept."""
    row = stack[depth]
    return Position(row[0], row[1], row[2], row[3], row[4], row[5], row[6])
