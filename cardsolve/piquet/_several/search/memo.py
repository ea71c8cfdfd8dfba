"""What a search remembers of the positions between tricks.

A key tells only who holds the highest card left in each suit, who the next, and so on. So one entry
serves every position that differs in the cards gone, in this deal or another. Keys are compared
whole, and no value depends on what happens to be remembered.
"""

from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import small
from cardsolve.piquet._bits.bits import holding, size
from cardsolve.piquet._bits.random import scrambled
from cardsolve.piquet._rules.count import CAPOT_POINTS
from cardsolve.piquet._several.rules.count import BONUS_AT
from cardsolve.piquet._several.search.position import FIELDS, Layout, Position
from cardsolve.piquet._several.search.tally import Stakes, share

_SLOTS = 1 << 15
_PLIES = 32
# Columns of the stack, after a position's: the cards yet to try, the best so far, the card that is
# being tried, and the position's key.
UNTRIED, BEST, TRYING, HOLDERS, CONTEXT = range(FIELDS, FIELDS + 5)


class Memo(NamedTuple):
    """One thread's working memory, for one `Stakes` and one adviser."""

    entries: Ints  # By slot: the two words of a key, and three that the search may use.
    stack: Ints


def new_memo() -> Memo:
    """An empty memory."""
    return Memo(np.zeros((_SLOTS, 5), np.int64), np.zeros((_PLIES, CONTEXT + 1), np.int64))


def _squeezing_table() -> np.ndarray:
    """By the cards left in a suit and by some of them: those, once the gaps are closed."""
    left, some = np.indices((256, 256))
    table, place = np.zeros_like(left), np.zeros_like(left)
    for rank in range(8):
        is_left = (left >> rank) & 1
        table |= ((some >> rank) & is_left) << place
        place += is_left
    return table.astype(np.uint8)


_SQUEEZED = _squeezing_table()


@small
def _points_matter(stakes: Stakes, at: Position) -> bool:
    """Whether a pique or the game may be in reach. If not, the points so far change no choice."""
    most_to_come = size(at.cards) + CAPOT_POINTS
    matter = at.points < BONUS_AT
    for side in range(stakes.sides):
        matter |= share(at.points, side) + most_to_come >= share(stakes.needs, side)
    return matter


@small
def key_of(stakes: Stakes, layout: Layout, at: Position) -> tuple[int, int]:
    """Who holds the cards left; and the suits' lengths, the leader, the tricks and the points."""
    holders = context = 0
    for suit in range(4):
        left = holding(at.cards, suit)
        holders = (holders << 8) | int(_SQUEEZED[left, holding(layout.odd, suit)])
        holders = (holders << 8) | int(_SQUEEZED[left, holding(layout.late, suit)])
        context = (context << 4) | size(left)
    context = (context << 2) | at.leader
    context = (context << 16) | (at.won & 0xFFFF)  # A third side has the rest of the tricks.
    return holders, (context << 24) | (at.points if _points_matter(stakes, at) else 0)


@small
def slot_of(holders: int, context: int) -> int:
    """Where a key is kept, if it is."""
    mixed = scrambled(np.uint64(holders) ^ scrambled(np.uint64(context)))
    return np.int64(mixed) & (_SLOTS - 1)  # type: ignore[return-value]


@small
def holds(memo: Memo, slot: int, holders: int, context: int) -> bool:
    """Whether a slot has this key."""
    return bool(memo.entries[slot, 0] == holders and memo.entries[slot, 1] == context)
