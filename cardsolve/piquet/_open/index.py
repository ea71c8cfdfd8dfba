"""Number every open-hand position, with no gaps and no two numbers for one position.

Only the order of owners within a suit matters, which is one of 511 *patterns*: a leading 1, then a
bit for each card from the top, set where the leader holds it. Suits are interchangeable, so a
position is four patterns in falling order. Its number is how many such positions of its size come
before it, which is a sum of one term for each suit.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import small
from cardsolve.piquet._bits.bits import TERNARY, size, split
from cardsolve.piquet._rules.cards import HAND_SIZE

PATTERNS = 512
_SIDE = HAND_SIZE + 1
# A *load* is a number of cards for each player, in one integer that indexes the table of terms.
_LEADERS_CARD, _OTHERS_CARD = _SIDE * PATTERNS, PATTERNS
_LOAD_BITS = 17
_LOAD = (1 << _LOAD_BITS) - 1
_SUIT_STRIDE = _SIDE * _SIDE * PATTERNS


class Tablebase(NamedTuple):
    """The value of every position, and what finds it."""

    # For each position a row: by the tricks that the leader has won, his points less the other's.
    values: NDArray[np.int8]
    suits: NDArray[np.int32]  # By `split`: the pattern, and below it the load.
    terms: NDArray[np.int32]  # By suits left, load and pattern: the ways with all patterns lower.
    starts: Ints  # By cards a side: the first row.


def pattern_cards() -> tuple[Ints, Ints]:
    """For each pattern, a holding for the leader and one for the other that make it."""
    whole = np.array([(1 << pattern.bit_length()) // 2 for pattern in range(PATTERNS)], np.int64)
    leader = np.arange(PATTERNS) - whole
    return leader, np.maximum(whole - 1, 0) ^ leader


@functools.cache
def layout() -> tuple[NDArray[np.int32], NDArray[np.int32], Ints]:
    """The fields of a `Tablebase` that follow its values."""
    loads = [[int(cards).bit_count() for cards in side] for side in pattern_cards()]
    ways = np.zeros((5, _SIDE, _SIDE), np.int32)  # By suits and load, of the patterns so far.
    ways[0, 0, 0] = 1
    terms = np.zeros((4, _SIDE, _SIDE, PATTERNS), np.int32)
    for pattern, mine, his in list(zip(range(PATTERNS), *loads, strict=True))[1:]:
        terms[..., pattern] = ways[1:]
        for count in range(1, 5):
            ways[count, mine:, his:] += ways[count - 1, : _SIDE - mine, : _SIDE - his]

    leader, other = np.nonzero((np.arange(256)[:, None] & np.arange(256)) == 0)
    patterns, load = np.ones_like(leader), np.zeros_like(leader)
    for rank in range(7, -1, -1):
        mine, his = (leader >> rank) & 1, (other >> rank) & 1
        patterns = (patterns << (mine | his)) | mine
        load += mine * _LEADERS_CARD + his * _OTHERS_CARD
    suits = np.zeros(len(leader), np.int32)
    suits[TERNARY[leader] + 2 * TERNARY[other]] = (patterns << _LOAD_BITS) | load
    entries = np.diagonal(ways[4]) * np.arange(_SIDE, 0, -1)
    return suits, terms.ravel(), np.concatenate([[0], np.cumsum(entries)]).astype(np.int64)


@small
def _ordered(first: int, second: int) -> tuple[int, int]:
    return max(first, second), min(first, second)


@small
def row_of(table: Tablebase, leader: int, other: int) -> int:
    """Where the row of a position starts."""
    suits = table.suits
    # Sort the four patterns, by a sorting network of five comparisons.
    a, b = _ordered(suits[split(leader, other, 0)], suits[split(leader, other, 1)])
    c, d = _ordered(suits[split(leader, other, 2)], suits[split(leader, other, 3)])
    a, c = _ordered(a, c)
    b, d = _ordered(b, d)
    b, c = _ordered(b, c)
    load = number = 0
    for count, suit in enumerate((d, c, b, a)):
        load += suit & _LOAD
        number += table.terms[np.uint64(count * _SUIT_STRIDE + load + (suit >> _LOAD_BITS))]
    cards = size(leader)
    return table.starts[cards] + number * (_SIDE - cards)  # type: ignore[no-any-return]


@small
def look_up(table: Tablebase, leader: int, other: int, won: int) -> int:
    """The leader's points from here less the other's, when he has won `won` tricks."""
    return table.values[np.uint64(row_of(table, leader, other) + won)]  # type: ignore[no-any-return]
