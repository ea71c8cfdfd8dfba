"""A turn to discard, as one number: for Younger the cards that Elder took, and 0 for Elder."""

from cardsolve._core.checks import whole_number
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import ELDER, HAND_SIZE, SEATS, TALON_SIZE, read_seat
from cardsolve.piquet._rules.rules import ELDERS_SHARE


def read_turn(seat: object, elder_took: object) -> int:
    """That number, from a user's arguments."""
    if read_seat(seat) != ELDER:
        given = ELDERS_SHARE if elder_took is None else elder_took
        return whole_number("the cards that Elder took", given, 1, ELDERS_SHARE)
    if elder_took is not None:
        raise InputError("how many cards Elder took is for Younger's advice, not for Elder's own")
    return 0


def seat_name(elder_took: int) -> str:
    """The seat that discards, as tables and results spell it."""
    return SEATS[min(elder_took, 1)].lower()


def cards_to_keep(elder_took: int) -> int:
    """How many cards a seat keeps if it takes all that it may."""
    return HAND_SIZE - (TALON_SIZE - elder_took if elder_took else ELDERS_SHARE)


def most_to_keep(elder_took: int, extra: int) -> int:
    """How many it may keep by a line that allows `extra` cards. Elder must throw one."""
    return min(cards_to_keep(elder_took) + extra, HAND_SIZE if elder_took else HAND_SIZE - 1)
