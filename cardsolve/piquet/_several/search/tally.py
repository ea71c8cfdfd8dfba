"""The points of all sides as one number, and what they are worth to each.

A *tally* has a byte for each side, with Elder's lowest. It holds points, or tricks. Once a side has
counted out, the tally of points is replaced by one that only names him.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cardsolve._engine.jit import small
from cardsolve.piquet._rules.counting_out import TARGET
from cardsolve.piquet._several.rules.count import for_the_cards
from cardsolve.piquet._several.rules.form import NORMAND, VOLEUR, Form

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


@small
def one_for(side: int) -> int:
    """The tally of one point or trick."""
    return 1 << (8 * side)


@small
def share(tally: int, side: int) -> int:
    """One side's part of a tally."""
    return (tally >> (8 * side)) & 255


@small
def side_of(stakes: Stakes, seat: int) -> int:
    """The side that a seat counts for."""
    return seat if seat < stakes.sides else seat - stakes.sides


@small
def points_for_cards(stakes: Stakes, won: int) -> int:
    """The tally that is added at the end, from the tally of all the tricks."""
    return int(_FOR_THE_CARDS[stakes.sides, share(won, 0), share(won, 1)])


@small
def counted(stakes: Stakes, points: int, more: int) -> int:
    """A tally after more points are counted at one moment, unless the game is over already."""
    if points >= COUNTED_OUT:
        return points
    total = after = points + more
    furthest = -1
    for side in range(stakes.sides):
        past = share(total, side) - share(stakes.needs, side)
        if past > furthest:
            furthest, after = past, COUNTED_OUT * (side + 1)
    return after


@small
def _lead(stakes: Stakes, tally: int, side: int) -> int:
    return stakes.sides * share(tally, side) - share(tally, 0) - share(tally, 1) - share(tally, 2)


@small
def worth(stakes: Stakes, points: int, side: int) -> int:
    """A side's `lead_of`, times the number of other sides so that it is whole.

    If somebody has counted out, each other side is taken to end the game 100 behind, and he to end
    it ahead by the sum of that. The lead that the side had before the deal is then taken off.
    """
    if points < COUNTED_OUT:
        return _lead(stakes, points, side)
    others = stakes.sides - 1
    in_game = TARGET * others if points == COUNTED_OUT * (side + 1) else -TARGET
    return in_game * others + _lead(stakes, stakes.needs, side)
