"""Random deals, for the kernels."""

from cardsolve._core.jit import helper, small
from cardsolve.piquet._bits import PACK_MASK, Dice, draw, lowest, size
from cardsolve.piquet._cards import HAND_SIZE


@helper
def shuffled(cards: int, dice: Dice) -> int:
    """A talon: the numbers of its cards' bits in a random order, five bits each from the top."""
    talon = 0
    for place in range(size(cards)):
        card = lowest(draw(cards, 1, dice))
        cards ^= card
        talon |= size(card - 1) << 5 * place
    return talon


@small
def from_talon(talon: int, start: int, count: int) -> int:
    """The `count` cards that follow the first `start`."""
    cards = 0
    for place in range(start, start + count):
        cards |= 1 << (talon >> 5 * place & 31)
    return cards


@helper
def random_deal(dice: Dice) -> tuple[int, int, int]:
    """Elder's hand, Younger's, and the talon."""
    first = draw(PACK_MASK, HAND_SIZE, dice)
    second = draw(PACK_MASK ^ first, HAND_SIZE, dice)
    return first, second, shuffled(PACK_MASK ^ first ^ second, dice)
