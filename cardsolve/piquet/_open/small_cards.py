"""Open-hand values au cent, where sevens, eights and nines count nothing.

The tablebase does not know ranks, so this is an alpha-beta search of the cards themselves. It is
exact in an ending. Before that it looks a few tricks ahead, and estimates the rest.
"""

from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import helper, inlined
from cardsolve.piquet._masks import SMALL_CARDS, distinct, highest_card, legal, size, suit_of
from cardsolve.piquet._open.position import (
    NO_PIQUE,
    OpenPosition,
    count_so_far,
    likely_count_out,
    payoff,
    pique_in,
)
from cardsolve.piquet._open.stakes import Stakes
from cardsolve.piquet._open.tablebase import FOR_THE_CARDS, Tablebase
from cardsolve.piquet._rules.forms import BONUS_AT, ELDER, HAND_SIZE, PIQUE_POINTS, YOUNGER

EXACT_TRICKS, _TRICKS_AHEAD = 6, 3


class Ply(NamedTuple):
    """A deal before any card. The lead stays in its hand until the trick is over."""

    elder: int
    younger: int
    leader: int
    won: int  # By Elder.
    led: int
    elder_count: int
    younger_count: int


_MOVES = len(Ply._fields)  # The column of the stack that follows a ply's.


class Stack(NamedTuple):
    """One thread's stack for the search, by depth."""

    plies: Ints
    windows: Floats  # Alpha and beta.


def new_stack() -> Stack:
    """An empty stack."""
    return Stack(np.zeros((2 * HAND_SIZE, _MOVES + 1), np.int64), np.zeros((2 * HAND_SIZE, 2)))


@inlined
def _mover(at: Ply) -> int:
    return at.leader ^ (at.led != 0)


@inlined
def _moves(at: Ply) -> int:
    """The legal cards, with only the lowest of any that take the same tricks and count alike."""
    hand, other = (at.elder, at.younger) if _mover(at) == ELDER else (at.younger, at.elder)
    return legal(distinct(hand & SMALL_CARDS, other) | distinct(hand & ~SMALL_CARDS, other), at.led)


@inlined
def _after(at: Ply, card: int) -> Ply:
    elder, younger, scorer, won, led, first, second = at
    points = int(not card & SMALL_CARDS)
    if led:
        lead_changed = int(card > led and (card & suit_of(led)) != 0)
        elder = elder & ~(led | card)
        younger = younger & ~(led | card)
        scorer = scorer ^ lead_changed
        won, points = won + (scorer == ELDER), points * lead_changed + (elder == 0)
    if scorer == ELDER:
        first += points + PIQUE_POINTS * (second == 0 and first < BONUS_AT <= first + points)
    else:
        second += points
    return Ply(elder, younger, scorer, won, 0 if led else card, first, second)


@inlined
def _is_out(stakes: Stakes, at: Ply) -> bool:
    return at.elder_count >= stakes.needs[ELDER] or at.younger_count >= stakes.needs[YOUNGER]


@helper
def _leaf_count(table: Tablebase, stakes: Stakes, at: Ply) -> tuple[int, int]:
    """Both final counts, from a ply at which the search stops. At the horizon it estimates."""
    elder, younger, leader, won, _, first, second = at
    if _is_out(stakes, at):
        return first, second
    if not elder:
        return first + FOR_THE_CARDS[won], second + FOR_THE_CARDS[HAND_SIZE - won]
    # The declarations are set so that the usual count gives the real one, with a point to lead.
    usual = count_so_far(OpenPosition(elder, younger, leader, won, leader, NO_PIQUE, 0, 0))
    declared = first + (leader == ELDER) - usual[0], second + (leader == YOUNGER) - usual[1]
    pique = pique_in(first, second) if leader == ELDER else NO_PIQUE
    position = OpenPosition(elder, younger, leader, won, leader, pique, declared[0], declared[1])
    return likely_count_out(table, stakes, position)


@helper
def value_after(table: Tablebase, stakes: Stakes, stack: Stack, start: Ply, card: int) -> float:
    """Elder's payoff after the next card."""
    plies, windows, tricks = stack.plies, stack.windows, size(start.elder)
    horizon = 0 if tricks <= EXACT_TRICKS else tricks - _TRICKS_AHEAD
    at, depth, least, most = start if _is_out(stakes, start) else _after(start, card), -1, -1e9, 1e9
    while True:
        if size(at.elder) > horizon and not _is_out(stakes, at):
            depth += 1
            for column in range(_MOVES):
                plies[depth, column] = at[column]
            plies[depth, _MOVES], windows[depth, 0], windows[depth, 1] = _moves(at), least, most
        else:
            value = payoff(stakes, _leaf_count(table, stakes, at))
            while True:  # Carry the value up, to a ply that is not settled.
                if depth < 0:
                    return value
                row = plies[depth]
                at = Ply(row[0], row[1], row[2], row[3], row[4], row[5], row[6])
                if _mover(at) == ELDER:
                    windows[depth, 0] = value = max(windows[depth, 0], value)
                else:
                    windows[depth, 1] = value = min(windows[depth, 1], value)
                least, most = windows[depth, 0], windows[depth, 1]
                if row[_MOVES] and least < most:
                    break
                depth -= 1
        card = highest_card(plies[depth, _MOVES])
        plies[depth, _MOVES] ^= card
        at = _after(at, card)
