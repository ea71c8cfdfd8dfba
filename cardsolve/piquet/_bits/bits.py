"""Sets of cards as masks, for the kernels.

A mask has a byte for each suit, with the seven in its lowest bit and the ace in its highest. One
card is a mask with one bit set, so within a suit a higher card is a greater number.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from cardsolve._engine.jit import small

PACK_MASK = 0xFFFFFFFF
SEVENS = 0x01010101
ACES = SEVENS << 7
KINGS = SEVENS << 6
COURTS = SEVENS * 0b01110000
SMALL_CARDS = SEVENS * 0b111  # The sevens, eights and nines.

# A suit's byte read in base 3, so that two disjoint holdings make one of 6,561 numbers.
TERNARY = np.array([int(f"{holding:b}", 3) for holding in range(256)], np.int16)
SPLIT_BITS = 13  # They fit in so many bits.
SPLIT_MASK = (1 << SPLIT_BITS) - 1


def _bit_counter(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def define(_typing: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda _c, builder, _s, values: emit(builder, values[0])

    compiled: Callable[[int], int] = intrinsic(define)
    return compiled


size = _bit_counter(lambda builder, mask: builder.ctpop(mask))
bottom_bit = _bit_counter(lambda builder, mask: builder.cttz(mask, ir.IntType(1)(0)))
bit_length = _bit_counter(
    lambda builder, mask: builder.sub(mask.type(64), builder.ctlz(mask, ir.IntType(1)(0)))
)


@small
def lowest_card(cards: int) -> int:
    """The lowest bit of a mask, or 0."""
    return cards & -cards


@small
def highest_card(cards: int) -> int:
    """The highest bit of a mask, or 0."""
    return (1 << bit_length(cards)) >> 1


@small
def holding(cards: int, suit: int) -> int:
    """The byte of one suit."""
    return (cards >> (8 * suit)) & 255


@small
def split(first: int, second: int, suit: int) -> int:
    """The number of the way in which two disjoint sets of cards share a suit."""
    number: int = TERNARY[holding(first, suit)] + 2 * TERNARY[holding(second, suit)]
    return number & SPLIT_MASK  # The mask tells LLVM that an index is not negative.


@small
def suit_of(card: int) -> int:
    """The mask of a card's whole suit."""
    seven = bottom_bit(card) & 0b11000  # Rounded down to a multiple of eight.
    return 0xFF << seven


@small
def legal(hand: int, led: int) -> int:
    """The cards that may be played. `led` is 0 for the leader."""
    following = hand & suit_of(led) if led else 0
    return following if following else hand


@small
def distinct(hand: int, others: int) -> int:
    """The lowest card of each group that no card among `others` separates."""
    gaps = ~(hand | others) & PACK_MASK & ~ACES
    # Adding carries each card's bit up through the gaps, to the next card in play.
    return hand & ~(((hand & ~ACES) << 1) + gaps)


@small
def first_subset(cards: int, count: int) -> int:
    """The lowest `count` cards."""
    rest = cards
    for _ in range(count):
        rest &= rest - 1
    return cards ^ rest


@small
def next_subset(subset: int, cards: int) -> int:
    """The next subset of `cards` of the same size, or -1 after the last.

    This is Gosper's hack, on the bits of `cards` alone: the lowest block of chosen cards carries
    one card up to the next free place, and the rest of the block falls to the bottom.
    """
    carried = ((subset | ~cards) + lowest_card(subset)) & cards
    if carried <= subset:
        return -1
    return carried | first_subset(cards, size(subset) - size(carried))
