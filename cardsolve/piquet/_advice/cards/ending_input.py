"""Check what a user says of an ending, and turn it into a state and stakes."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cardsolve._core.checks import amount, items_of, whole_number
from cardsolve._core.errors import InputError
from cardsolve.piquet._hidden.ranges import Range, State
from cardsolve.piquet._hidden.touching import union
from cardsolve.piquet._model.inference import Hands
from cardsolve.piquet._open.open_position import NO_PIQUE, OpenPosition, pique_in
from cardsolve.piquet._open.stakes import (
    COUNTS,
    FOR_POINTS,
    LAST_DEAL,
    Stakes,
    point_stakes,
    settlements,
)
from cardsolve.piquet._open.values import read_tricks
from cardsolve.piquet._rules.cards import (
    ELDER,
    HAND_SIZE,
    SEATS,
    YOUNGER,
    cards_in,
    mask_of,
    read_cards,
    read_seat,
)

_MOST_TOTAL = 100_000  # Payoffs are single-precision numbers.


class Question(NamedTuple):
    """An ending, checked.

    Attributes:
        ranges: Elder's and Younger's.
        position: With no declarations, and as few steals as there can have been.
        totals: Those of the partie so far, if this is its last deal.
    """

    ranges: tuple[Hands, Hands]
    position: OpenPosition
    totals: tuple[int, int] | None

    @property
    def cards(self) -> int:
        """How many each seat holds."""
        return int(self.ranges[ELDER].masks[0]).bit_count()

    def state(self) -> State:
        """Before its first card."""
        elder, younger = map(Range.of, self.ranges)
        return State((self.position,), np.zeros_like(younger.masks), 0, (elder, younger))

    def stakes(self) -> Stakes:
        """The kernels count the whole play, so what they count for earlier tricks is taken off."""
        elder = self.position.won + (self.position.leader == YOUNGER)
        younger = HAND_SIZE - self.cards - self.position.won
        if self.totals is None:
            return Stakes(point_stakes().payoffs - (elder - younger), FOR_POINTS)
        payoffs = settlements(self.totals[ELDER] - elder, self.totals[YOUNGER] - younger, COUNTS)
        return Stakes(payoffs.astype(np.float32), LAST_DEAL)

    def unit(self, seat: int) -> str:
        """That of a seat's values."""
        if self.totals is None:
            return f"{SEATS[seat]}'s points from here less {SEATS[1 - seat]}'s"
        return f"the final payment to {SEATS[seat]}"


def _read_range(given: Any, seat: int) -> Hands:
    """A hand that is listed twice has both weights, and one of no weight is not in the range."""
    weights: dict[int, float] = {}
    for hand, weight in given.items() if isinstance(given, Mapping) else [(given, 1)]:
        cards = read_cards(hand, f"hand of {SEATS[seat]}")
        mask = mask_of(cards)
        weights[mask] = weights.get(mask, 0) + amount(f"the weight of {' '.join(cards)}", weight)
    most = max(weights.values(), default=0)
    if not 0 < most < math.inf:
        raise InputError(f"{SEATS[seat]}'s range needs a hand with a finite weight above 0")
    shares = {mask: weight / most for mask, weight in sorted(weights.items()) if weight}
    chances = np.maximum(list(shares.values()), 1e-30)  # So that no line's chance rounds to 0.
    return Hands(np.array(list(shares), np.int64), chances / chances.sum())


def _cards_a_side(elder: Hands, younger: Hands) -> int:
    sizes = np.unique(np.bitwise_count(np.concatenate([elder.masks, younger.masks]))).tolist()
    if len(sizes) > 1 or not 1 <= sizes[0] <= HAND_SIZE:
        raise InputError(
            f"the hands have {' and '.join(map(str, sizes))} cards, and must all have the same "
            f"number, from 1 to {HAND_SIZE}"
        )
    if both := union(elder.masks) & union(younger.masks):
        raise InputError(
            f"{cards_in(both)[0]} is in both ranges; the hands are drawn independently, so a card "
            "may be in only one"
        )
    return int(sizes[0])


def question_of(
    elder: object,
    younger: object,
    leader: object,
    elder_tricks: object,
    counted: object,
    totals: object,
) -> Question:
    """The arguments of `solve_ending`, checked."""
    ranges = _read_range(elder, ELDER), _read_range(younger, YOUNGER)
    cards, seat = _cards_a_side(*ranges), read_seat(leader)
    played = HAND_SIZE - cards
    won = read_tricks("Elder", "elder_tricks", elder_tricks, cards, seat == ELDER, counted)
    if not (won, played - won)[seat] and (played or seat == YOUNGER):
        raise InputError(
            f"{SEATS[seat]} cannot be on lead, as he has won none of the {played} tricks so far; "
            "check leader and elder_tricks"
        )
    pique = NO_PIQUE
    if counted is not None:
        if won < played:
            raise InputError(f"no pique is in reach: Younger has won {played - won} of the tricks")
        pique = pique_in(whole_number("Elder's count", counted, won), 0)
    both = None
    if totals is not None:
        given = items_of(totals, "totals are Elder's and Younger's, such as (95, 88)", 2)
        first, second = (whole_number("a total", each, 0, _MOST_TOTAL) for each in given)
        both = first, second
    return Question(ranges, OpenPosition(0, 0, seat, won, seat, pique, 0, 0), both)
