"""Touching cards: those of one player that no card of the other's can come between.

They win and lose the same tricks, so they differ only in what they tell the opponent.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import as_helper, kernel, small
from cardsolve.piquet._bits.bits import bottom_bit, highest_card, lowest_card, suit_of
from cardsolve.piquet._model.inference import holding_each

_SURE = 1e-12  # Stands for no chance at all that a card is missing.


@small
def _run_of(card: int, others: int) -> int:
    """The ranks around a card, as far as the nearest of `others` on each side."""
    suit = suit_of(card)
    above = lowest_card(others & suit & -card)
    below = highest_card(others & suit & (card - 1))
    return suit & (above - 1) & ~(2 * below - 1 if below else 0)


@kernel
def find_stand_ins(hands: NDArray[Any], others: int, out: Ints) -> int:
    """Fill in, by card, one that is as good to play. Return those that stand for themselves.

    A touching card stands in for another if every hand that has the other has it too. Playing it
    first then tells the opponent no more, and maybe less: a shown king stands in for a hidden
    queen. So dropping the other changes no value.
    """
    held = 0
    out[:] = -1  # First, by card, what all the hands that hold it have in common.
    for at in range(len(hands)):
        cards = hand = hands[at]
        held |= hand
        while cards:
            out[bottom_bit(cards)] &= hand
            cards &= cards - 1

    kept, cards = held, held
    while cards:
        card = lowest_card(cards)
        cards ^= card
        out[bottom_bit(card)] &= _run_of(card, others)
        if out[bottom_bit(card)] & kept != card:
            kept ^= card
    while held:
        out[bottom_bit(held)] = highest_card(out[bottom_bit(held)] & kept)
        held &= held - 1
    return kept


stand_ins_within = as_helper(find_stand_ins)


def stand_ins_of(hands: Ints, others: int) -> Ints:
    """By a card's bit, that of its stand-in. A card that no hand holds stands for itself."""
    cards = np.empty(32, np.int64)
    find_stand_ins(hands, others, cards)
    return np.where(cards > 0, np.bitwise_count(cards - 1), np.arange(32))


def union(hands: Ints) -> int:
    """Every card that some hand holds."""
    return int(np.bitwise_or.reduce(hands))


def groups_of(cards: int, others: int) -> list[list[int]]:
    """Some cards' bits in groups that touch, each from the top."""
    groups: list[list[int]] = [[]]
    for bit in range(31, -1, -1):
        if (bit % 8 == 7 or (others >> bit) & 1) and groups[-1]:
            groups.append([])
        if (cards >> bit) & 1:
            groups[-1].append(bit)
    return [group for group in groups if group]


def levelled(hands: Ints, others: int) -> Ints:
    """Each hand with the top cards of every touching group, in place of as many others.

    Hands that take the same tricks become the same.
    """
    result = np.zeros_like(hands)
    for group in groups_of(union(hands), others):
        tops = np.cumsum([0, *(1 << bit for bit in group)])
        result |= tops[np.bitwise_count(hands & tops[-1])]
    return result


def disguise(hands: Ints, chances: Floats) -> Floats:
    """By card, how much to favour it among touching cards, so as to tell the opponent least.

    This is the inverse of the chance that it is missing. A card that he knows of is then always
    played first. Of two that he does not, each is played from both as often as he expects it
    alone, so that neither says whether the other is behind it.
    """
    missing: Floats = np.einsum("h,hc->c", chances, ~holding_each(hands))
    return 1 / np.maximum(missing, _SURE)
