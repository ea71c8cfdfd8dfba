"""The pack of 32 cards, as text and as the kernels' bit masks.

A card is its rank and then its suit: "AS", "TD", "7C". Kernels hold a hand as a 32-bit mask, with
a byte for each suit and the seven in the byte's lowest bit.
"""

from collections.abc import Iterable

from cardsolve._core.errors import InputError
from cardsolve._formats.notation import Text, plain
from cardsolve.piquet._rules import spelling

Cards = tuple[str, ...]

RANKS, SUITS = spelling.RANKS, spelling.SUITS
SUIT_NAMES = dict(zip(SUITS, ("spades", "hearts", "diamonds", "clubs"), strict=True))
PACK: Cards = tuple(rank + suit for suit in SUITS for rank in reversed(RANKS))
UNKNOWN = "??"  # In a deal from a record, a card that the record does not give.

BIT = {card: 8 * SUITS.index(card[1]) + RANKS.index(card[0]) for card in PACK}

_PLACE = {card: place for place, card in enumerate(PACK)}


def rank_of(card: str) -> int:
    """From 0 for a seven to 7 for an ace."""
    return RANKS.index(card[0])


def in_order(cards: Iterable[str]) -> Cards:
    """Sorted by suit, and from high to low."""
    return tuple(sorted(cards, key=_PLACE.__getitem__))


def without(cards: Iterable[str], *others: Iterable[str]) -> Cards:
    """The cards that are in none of the others, in their own order."""
    gone = set().union(*others)
    return tuple(card for card in cards if card not in gone)


def of_suit(cards: Iterable[str], suit: str) -> Cards:
    """The cards of one suit, in their own order."""
    return tuple(card for card in cards if card[1] == suit)


def mask_of(cards: Iterable[str]) -> int:
    """The cards as a kernel holds them."""
    return sum(1 << BIT[card] for card in set(cards))


def cards_in(mask: int) -> Cards:
    """The cards of a mask, in order."""
    return tuple(card for card in PACK if (mask >> BIT[card]) & 1)


def read_cards(text: Text, name: str) -> Cards:
    """The cards in `text`, in the order typed. None may come twice."""
    cards = tuple(spelling.cards_written(plain(text, name, "AS TD 7C"), name))
    check_once(cards, name)
    return cards


def check_once(cards: Cards, name: str) -> None:
    """Refuse a card that comes twice."""
    for place, card in enumerate(cards):
        if card in cards[:place]:
            raise InputError(f"{card} is twice in the {name}, and the pack has one of each")


def check_in_turn(text: str, name: str) -> None:
    """Refuse cards of the talon that are sorted into suits. Their order says who draws which."""
    if spelling.is_grouped(text, name):
        raise InputError(
            f"the {name} is grouped by suit, which loses its order; give its cards one by one "
            "from the top, as in 'TS AH AD ...'"
        )


def read_talon(text: Text) -> Cards:
    """The cards of a talon, from the top."""
    text = plain(text, "talon", "AS TD 7C")
    check_in_turn(text, "talon")
    return read_cards(text, "talon")


def check_apart(cards: Iterable[str], others: Iterable[str], where: str) -> None:
    """Refuse a card that is in two places."""
    taken = set(others)
    if twice := [card for card in cards if card in taken]:
        raise InputError(f"{twice[0]} is already {where}, and the pack has one of each")
