"""Check single fields of a view that a caller passed, in any form of Piquet."""

from typing import Any

from cardsolve._core.checks import items_of, native, one_of, whole_number
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import HAND_SIZE, PACK, Cards
from cardsolve.piquet._rules.declarations import ANSWERS, PIPS, POINT, Call, Pick, is_pick

_EVERY_CARD = frozenset(PACK)
_SUIT_LENGTH = len(PIPS)


def list_in(name: str, value: object, most: int) -> tuple[Any, ...]:
    """The items of a list."""
    items = items_of(value, f"a view's {name} must be a list")
    if len(items) > most:
        raise InputError(f"a view's {name} has {len(items)} items, and {most} is the most")
    return items


def cards_in(name: str, value: object) -> Cards:
    """Cards, of which none comes twice."""
    cards = list_in(name, value, len(PACK))
    if not all(isinstance(card, str) and card in _EVERY_CARD for card in cards):
        raise InputError(f"a view's {name} must be cards, such as ['AS', '7D']")
    if len(set(cards)) < len(cards):
        raise InputError(f"a card is twice in a view's {name}")
    return tuple(map(str, cards))


def pick_in(name: str, kind: str, value: object) -> Pick:
    """Combinations of one class."""
    pick = tuple(cards_in(name, each) for each in list_in(name, value, HAND_SIZE))
    if not is_pick(kind, pick):
        raise InputError(f"a view's {name} has {pick}, which is no {kind}")
    return pick


def call_in(kind: str, value: object) -> Call:
    """A call in one class."""
    size, height, answer = map(native, items_of(value, "a call is a size, height and answer", 3))
    if height is not None:
        highest = sum(PIPS) if kind == POINT else _SUIT_LENGTH - 1
        height = whole_number("a call's height", height, 0, highest)
    if answer not in (None, ""):
        one_of("answer", answer, ANSWERS)
    return Call(whole_number("a call's size", size, 0, _SUIT_LENGTH), height, answer)
