"""Touching, or equivalent, cards: one player's, with no card of the other's between them.

They win and lose the same tricks, so they differ only in what they tell the opponent.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import as_helper, inlined, kernel
from cardsolve.piquet._masks import (
    bottom_bit,
    card_matrix,
    highest_card,
    lowest_card,
    suit_of,
    union,
)

_SURE = 1e-12  # Stands for no chance at all that a hand lacks a card.


@inlined
def _run_of(card: int, others: int) -> int:
    """The ranks around a card, as far as the nearest of `others` on each side."""
    suit = suit_of(card)
    above = lowest_card(others & suit & -card)
    below = highest_card(others & suit & (card - 1))
    return suit & (above - 1) & ~(2 * below - 1 if below else 0)


@kernel
def find_representatives(hands: NDArray[Any], others: int, out: Ints) -> int:
    """Fill in, by card, its *representative*, and return the cards that represent themselves.

    A touching card can represent another if every hand that has the other has it too. Playing it
    first then tells the opponent no more, and maybe less: a shown king represents a hidden queen.
    So dropping the other from the tree changes no value.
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


representatives_within = as_helper(find_representatives)


def representatives_of(hands: Ints, others: int) -> Ints:
    """By a card's bit, that of its representative. A card that no hand holds represents itself."""
    cards = np.empty(32, np.int64)
    find_representatives(hands, others, cards)
    return np.where(cards > 0, np.bitwise_count(cards - 1), np.arange(32))


def touching_groups(cards: int, others: int) -> list[list[int]]:
    """Some cards' bits in groups that touch, each from the top."""
    groups: list[list[int]] = [[]]
    for bit in range(31, -1, -1):
        if (bit % 8 == 7 or (others >> bit) & 1) and groups[-1]:
            groups.append([])
        if (cards >> bit) & 1:
            groups[-1].append(bit)
    return [group for group in groups if group]


def canonical_hands(hands: Ints, others: int) -> Ints:
    """Each hand with its cards moved to the top of their touching groups.

    Hands that take the same tricks then have the same mask.
    """
    result = np.zeros_like(hands)
    for group in touching_groups(union(hands), others):
        tops = np.cumsum([0, *(1 << bit for bit in group)])
        result |= tops[np.bitwise_count(hands & tops[-1])]
    return result


def concealing_weights(hands: Ints, chances: Floats) -> Floats:
    """By card, how much to prefer it among touching cards, so as to tell the opponent least.

    This is the inverse of the chance that a hand lacks it, so a card that he knows of is always
    played first. With two that he does not know of, neither then tells him whether the other is
    held too.
    """
    missing: Floats = np.einsum("h,hc->c", chances, ~card_matrix(hands))
    return 1 / np.maximum(missing, _SURE)
