"""Sets of cards as masks, and random numbers, for the kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from cardsolve._core.jit import helper, small

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Dice = NDArray[np.uint64]  # Shape (1,): the state of a random number generator.

PACK_MASK = 0xFFFFFFFF
SEVENS = 0x01010101
ACES = SEVENS << 7
KINGS = SEVENS << 6
COURTS = SEVENS * 0b01110000

# A suit's byte read in base 3, so that two disjoint holdings make one of 6,561 numbers.
TERNARY = np.array([int(f"{holding:b}", 3) for holding in range(256)], np.int16)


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
def lowest(cards: int) -> int:
    """The lowest bit of a mask, or 0."""
    return cards & -cards


@small
def highest(cards: int) -> int:
    """The highest bit of a mask, or 0."""
    return (1 << bit_length(cards)) >> 1


@small
def holding(cards: int, suit: int) -> int:
    """The byte of one suit."""
    return cards >> 8 * suit & 255


@small
def split(first: int, second: int, suit: int) -> int:
    """The number of the way in which two disjoint sets of cards share a suit."""
    return (TERNARY[holding(first, suit)] + 2 * TERNARY[holding(second, suit)]) & 0x1FFF  # type: ignore[no-any-return]


@small
def suit_of(card: int) -> int:
    """The mask of a card's whole suit."""
    return 255 << (bottom_bit(card) & 24)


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
    """The next subset of `cards` of the same size, or -1 after the last."""
    carried = ((subset | ~cards) + lowest(subset)) & cards
    if carried <= subset:
        return -1
    return carried | first_subset(cards, size(subset) - size(carried))


def dice_for(*seeds: int) -> Dice:
    """A generator whose stream depends on all the seeds."""
    sequence = np.random.SeedSequence([seed % 2**64 for seed in seeds])
    return np.asarray(sequence.generate_state(1, np.uint64), np.uint64)


@small
def uniform(dice: Dice) -> float:
    """A number from 0 up to 1, by SplitMix64 (Steele, Lea and Flood 2014)."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (dice[0] ^ dice[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((mixed ^ mixed >> np.uint64(31)) >> np.uint64(11))) / 2.0**53


@helper
def draw(cards: int, count: int, dice: Dice) -> int:
    """A random `count` of the cards."""
    taken, left = 0, size(cards)
    while count:
        card = lowest(cards)
        chosen = uniform(dice) * left < count
        taken, count = taken | card * chosen, count - chosen
        cards, left = cards ^ card, left - 1
    return taken


@helper
def choose(weights: NDArray[Any], dice: Dice) -> int:
    """An index, with a chance in proportion to its weight. The weights sum to 1."""
    rest, last = uniform(dice), 0
    for at in range(len(weights)):
        if weights[at] > 0:
            rest, last = rest - weights[at], at
            if rest < 0:
                break
    return last
