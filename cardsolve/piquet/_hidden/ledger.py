"""Where a game is written while its tree grows.

A *term* is a row of Elder's, a row of Younger's, and what Elder gains when both are played. The
rows are those of `treeplex.py`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import small
from cardsolve.piquet._bits.bits import lowest_card, size
from cardsolve.piquet._hidden.choices import Weighed, place_of, share_of
from cardsolve.piquet._rules.cards import ELDER, HAND_SIZE

SET = np.dtype([(name, np.uint32) for name in ("parent", "first", "usual")])
TERM = np.dtype([("rows", np.uint32, 2), ("gain", np.float32)])
TERMS, WORK = 2, 3  # Places in `sizes`, after the seats'.


class Ledger(NamedTuple):
    """The game so far."""

    sets: NDArray[Any]  # By seat and set. The one after the last has the next free row.
    shares: NDArray[np.float32]  # By seat and row: a first guess at how often it is played.
    terms: NDArray[Any]
    sizes: Ints  # Elder's sets, Younger's, the terms, and the open-hand values looked up.


def new_ledger(room: int, hands: list[int]) -> Ledger:
    """An empty ledger for so many terms and rows. The rows begin after each seat's hands."""
    sets, shares = np.empty((2, room), SET), np.empty((2, room), np.float32)
    sets["first"][:, 0] = hands
    return Ledger(sets, shares, np.empty(room, TERM), np.zeros(4, np.int64))


def enlarged(ledger: Ledger, room: int) -> Ledger:
    """A copy with more room."""
    larger, before = new_ledger(room, [0, 0]), len(ledger.terms)
    larger.sets[:, :before], larger.shares[:, :before] = ledger.sets, ledger.shares
    larger.terms[:before], larger.sizes[:] = ledger.terms, ledger.sizes
    return larger


@small
def has_room(ledger: Ledger, seat: int, hands: int, pairs: int) -> bool:
    """Whether all that one node may write will fit, with so many hands of the mover's."""
    rows = ledger.sets[seat, ledger.sizes[seat]]["first"] + HAND_SIZE * hands
    terms = ledger.sizes[TERMS] + HAND_SIZE * pairs
    return bool(rows < ledger.shares.shape[1] and terms < len(ledger.terms))


@small
def write_set(ledger: Ledger, seat: int, parent: int, chosen: int, hand: Weighed) -> int:
    """Write one hand's choice among some cards, and return its first row."""
    sets, number = ledger.sets[seat], ledger.sizes[seat]
    first: Any = np.int64(sets[number]["first"])
    sets[number]["parent"], sets[number]["usual"] = parent, first + place_of(hand.usual, chosen)
    sets[number + 1]["first"] = first + size(chosen)
    ledger.sizes[seat] += 1
    row, total = first, 0.0
    while chosen:
        ledger.shares[seat, row] = share = share_of(lowest_card(chosen), hand)
        chosen, row, total = chosen & (chosen - 1), row + 1, total + share
    for each in range(first, row):
        ledger.shares[seat, each] /= total
    return int(first)


@small
def write_terms(ledger: Ledger, seat: int, row: int, rows: Ints, card: int, hand: Weighed) -> None:
    """Write what a hand's card, in some row, loses against each of the opponent's `rows`."""
    start = place_of(card, hand.cards) * len(rows)
    for column in range(len(rows)):
        loss = hand.losses[start + column]
        if loss > 0:
            term = ledger.terms[ledger.sizes[TERMS]]
            term["rows"][seat], term["rows"][1 - seat] = row, rows[column]
            term["gain"] = -loss if seat == ELDER else loss
            ledger.sizes[TERMS] += 1
