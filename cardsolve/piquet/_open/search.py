"""The exact value of an open-hand position for any stakes, by alpha-beta search.

The tablebase holds only the difference in points. It cannot tell whether a pique is made, nor
either total, on which the Rubicon depends. But it says which outcome each side can guarantee, which
bounds the payoff of every position. Null-window searches with a transposition table then bisect the
gap between the bounds, as in MTD(bi) (Plaat, Schaeffer, Pijls and de Bruin 1996).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import helper, inlined
from cardsolve.piquet._masks import highest_card, lowest_card, suit_of
from cardsolve.piquet._open.position import (
    NOBODY,
    OUTCOMES,
    PIQUE_MADE,
    OpenPosition,
    after_trick,
    best_outcome,
    final_count,
    first_out,
    less_the_cards,
    mover,
    moves,
    payoff,
    won_by,
)
from cardsolve.piquet._open.stakes import COUNTS, Stakes
from cardsolve.piquet._open.tablebase import Tablebase, row_of
from cardsolve.piquet._rules.forms import ELDER, HAND_SIZE, YOUNGER

_SLOT_BITS = 16
_SCATTER = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio, for Fibonacci hashing.
_PLIES = 2 * HAND_SIZE
_LED, _MOVES = 6, 7  # Columns of the stack, after the fields of a position that change.


class SearchMemory(NamedTuple):
    """One thread's transposition table and stack. It serves one `Stakes` only.

    Attributes:
        keys: By slot of the transposition table, the position that is kept there.
        bounds: By slot, the least and the most that Elder gets.
        limits: By pique, outcome and lead changes so far: the least that this outcome or a higher
            one can pay, and the most that this one or a lower one can.
        declared: The counts in declarations that `limits` are for.
        stack: By depth, a position, its lead and the cards still to be tried.
        best: By depth, the best value so far.
    """

    keys: Ints
    bounds: NDArray[np.float32]
    limits: NDArray[np.float32]
    declared: Ints
    stack: Ints
    best: Floats


def new_search_memory() -> SearchMemory:
    """An empty memory."""
    return SearchMemory(
        np.zeros(1 << _SLOT_BITS, np.int64),
        np.zeros((1 << _SLOT_BITS, 2), np.float32),
        np.zeros((2, OUTCOMES, HAND_SIZE + 2, 2), np.float32),
        np.full(2, -1),
        np.zeros((_PLIES, _MOVES + 1), np.int64),
        np.zeros(_PLIES),
    )


@inlined
def _paid_if_won_by(stakes: Stakes, seat: int) -> float:
    return payoff(stakes, won_by(stakes, seat, (0, 0)))


@inlined
def _paid_between(stakes: Stakes, count: tuple[int, int], outcome: int) -> tuple[float, float]:
    """The least and the most that a final count pays. Au cent, either may have been out first."""
    elder, younger = less_the_cards(count, outcome)
    elder_out, younger_out = elder >= stakes.needs[ELDER], younger >= stakes.needs[YOUNGER]
    if not (stakes.needs[ELDER] and (elder_out or younger_out)):
        return payoff(stakes, count), payoff(stakes, count)
    worst, best = YOUNGER if younger_out else ELDER, ELDER if elder_out else YOUNGER
    return _paid_if_won_by(stakes, worst), _paid_if_won_by(stakes, best)


@helper
def _set_limits(stakes: Stakes, memory: SearchMemory, position: OpenPosition) -> None:
    """Work out `memory.limits` for a position's declarations."""
    memory.declared[0], memory.declared[1] = position.elder_declared, position.younger_declared
    limits = memory.limits
    for pique in range(2):
        for outcome in range(OUTCOMES):
            least, most, won = np.inf, -np.inf, outcome // 2
            for lead_changes in range(HAND_SIZE + 1, -1, -1):
                possible = lead_changes // 2 <= won and (lead_changes + 1) // 2 <= HAND_SIZE - won
                if possible and (lead_changes + outcome) % 2:
                    count = final_count(position, outcome, lead_changes, pique == 1)
                    low, high = _paid_between(stakes, count, outcome)
                    least, most = min(least, low), max(most, high)
                if outcome:
                    most = max(most, limits[pique, outcome - 1, lead_changes, 1])
                limits[pique, outcome, lead_changes, 0] = least
                limits[pique, outcome, lead_changes, 1] = most
        for outcome in range(OUTCOMES - 2, -1, -1):
            for lead_changes in range(HAND_SIZE + 2):
                above = limits[pique, outcome + 1, lead_changes, 0]
                own = limits[pique, outcome, lead_changes, 0]
                limits[pique, outcome, lead_changes, 0] = min(above, own)


@inlined
def _key_and_slot(table: Tablebase, position: OpenPosition) -> tuple[int, int]:
    """A position's key, and its slot in the transposition table."""
    elder, younger, leader, won, lead_changes, pique, first, second = position
    # Each field is a digit of the key, in a base that it cannot reach.
    key = (row_of(table, elder, younger) + won) * 2 + leader
    key = (key * 16 + lead_changes) * 16 + (pique + 1)
    key = (key * COUNTS + first) * COUNTS + second
    slot = (np.uint64(key) * np.uint64(_SCATTER)) >> np.uint64(64 - _SLOT_BITS)
    return key, np.int64(slot)  # type: ignore[return-value]


@inlined
def _bounds(
    table: Tablebase, stakes: Stakes, memory: SearchMemory, at: OpenPosition
) -> tuple[float, float]:
    """The least and the most that Elder gets, as far as is known without a search."""
    winner = first_out(stakes, at)
    if winner != NOBODY:
        return _paid_if_won_by(stakes, winner), _paid_if_won_by(stakes, winner)
    outcome, made = best_outcome(table, at), at.pique == PIQUE_MADE
    if not at.elder:
        paid = payoff(stakes, final_count(at, outcome, at.lead_changes, made))
        return paid, paid
    sure, possible = int(made), int(at.pique >= PIQUE_MADE)
    limits, changes = memory.limits, at.lead_changes
    least = min(limits[sure, outcome, changes, 0], limits[possible, outcome, changes, 0])
    most = max(limits[sure, outcome, changes, 1], limits[possible, outcome, changes, 1])
    if least < most:
        key, slot = _key_and_slot(table, at)
        if memory.keys[slot] == key:
            least, most = max(least, memory.bounds[slot, 0]), min(most, memory.bounds[slot, 1])
    return float(least), float(most)


@inlined
def _store(
    table: Tablebase, memory: SearchMemory, at: OpenPosition, bound: float, lower: bool
) -> None:
    """Keep a lower or an upper bound in the transposition table, over whatever has the slot."""
    key, slot = _key_and_slot(table, at)
    if memory.keys[slot] != key:
        memory.keys[slot], memory.bounds[slot, 0], memory.bounds[slot, 1] = key, -np.inf, np.inf
    memory.bounds[slot, 0 if lower else 1] = bound


@inlined
def _card_to_try(cards: int, led: int) -> int:
    """The card to try first: a high lead, a cheap winner, or else a low card."""
    if not led:
        return highest_card(cards)
    winners = cards & suit_of(led) & -led
    return lowest_card(winners if winners else cards)


@helper
def _null_window_search(
    table: Tablebase,
    stakes: Stakes,
    memory: SearchMemory,
    at: OpenPosition,
    led: int,
    target: float,
) -> float:
    """A lower bound of `target` or more if Elder gets that much, else an upper bound below it."""
    stack, best, depth = memory.stack, memory.best, -1
    while True:
        least, most = (-np.inf, np.inf) if led else _bounds(table, stakes, memory, at)
        value = least if least >= target else most
        if least < target <= most:
            depth += 1
            for column in range(_LED):
                stack[depth, column] = at[column]
            stack[depth, _LED], stack[depth, _MOVES] = led, moves(at, led)
            best[depth] = value = -np.inf if mover(at, led) == ELDER else np.inf

        while True:  # Carry the value up, to a position that is not settled.
            if depth < 0:
                return value
            at = OpenPosition(
                stack[depth, 0],
                stack[depth, 1],
                stack[depth, 2],
                stack[depth, 3],
                stack[depth, 4],
                stack[depth, 5],
                at.elder_declared,
                at.younger_declared,
            )
            led = stack[depth, _LED]
            elders = mover(at, led) == ELDER
            best[depth] = value = max(best[depth], value) if elders else min(best[depth], value)
            if stack[depth, _MOVES] and (value < target) == elders:
                break
            if not led:
                _store(table, memory, at, value, value >= target)
            depth -= 1

        card = _card_to_try(stack[depth, _MOVES], led)
        stack[depth, _MOVES] ^= card
        at, led = (after_trick(at, led, card), 0) if led else (at, card)


@helper
def exact_value(
    table: Tablebase, stakes: Stakes, memory: SearchMemory, at: OpenPosition, led: int
) -> float:
    """Elder's payoff under best play, with `led` on the table unless it is 0."""
    if memory.declared[0] != at.elder_declared or memory.declared[1] != at.younger_declared:
        _set_limits(stakes, memory, at)
    least, most = _bounds(table, stakes, memory, at)
    # A lead may be a mistake, so the bounds before it do not hold, unless it wins the game.
    if led and first_out(stakes, at) == NOBODY:
        least, most = -1e9, 1e9
    while least < most:
        target = (least + most) / 2
        bound = _null_window_search(table, stakes, memory, at, led, target)
        least, most = (bound, most) if bound >= target else (least, bound)
    return least


@helper
def exact_value_after(
    table: Tablebase, stakes: Stakes, memory: SearchMemory, at: OpenPosition, led: int, card: int
) -> float:
    """Elder's payoff after the next card."""
    after, lead = (after_trick(at, led, card), 0) if led else (at, card)
    return exact_value(table, stakes, memory, after, lead)
