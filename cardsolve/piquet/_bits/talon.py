"""Random deals, for the kernels."""

from cardsolve._engine.jit import helper, small
from cardsolve.piquet._bits.bits import PACK_MASK, lowest_card, size
from cardsolve.piquet._bits.random import Rng, draw_cards
from cardsolve.piquet._rules.cards import HAND_SIZE


@helper
def shuffled(cards: int, rng: Rng) -> int:
    """A talon: the numbers of its cards' bits in a random order, five bits each from the top."""
    talon = 0
    for place in range(size(cards)):
        card = lowest_card(draw_cards(cards, 1, rng))
        cards ^= card
        talon |= size(card - 1) << (5 * place)
    return talon


@small
def from_talon(talon: int, start: int, count: int) -> int:
    """The `count` cards that follow the first `start`."""
    cards = 0
    for place in range(start, start + count):
        cards |= 1 << ((talon >> (5 * place)) & 31)
    return cards


@helper
def random_deal(rng: Rng) -> tuple[int, int, int]:
    """Elder's hand, Younger's, and the talon."""
    first = draw_cards(PACK_MASK, HAND_SIZE, rng)
    second = draw_cards(PACK_MASK ^ first, HAND_SIZE, rng)
    return first, second, shuffled(PACK_MASK ^ first ^ second, rng)
