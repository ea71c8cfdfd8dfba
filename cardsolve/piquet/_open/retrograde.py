"""Solve every open-hand position by retrograde analysis, from the last trick to the first."""

import functools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import helper, kernel
from cardsolve.piquet._bits.bits import distinct, legal, lowest_card, size, suit_of
from cardsolve.piquet._open.index import PATTERNS, Tablebase, pattern_cards, row_of
from cardsolve.piquet._rules.cards import HAND_SIZE
from cardsolve.piquet._rules.count import for_the_cards

_BEYOND = 127  # More than any position is worth.
_STEP = 32  # Patterns between chances to stop.


@helper
def _solve_position(table: Tablebase, leader: int, other: int, worst: NDArray[np.int8]) -> None:
    values, row, done = table.values, row_of(table, leader, other), HAND_SIZE - size(leader)
    for won in range(done + 1):
        values[row + won] = -_BEYOND
    leads = distinct(leader, other)
    while leads:
        led = lowest_card(leads)
        leads ^= led
        for won in range(done + 1):
            worst[won] = _BEYOND
        replies = legal(distinct(other, leader), led)
        while replies:
            reply = lowest_card(replies)
            replies ^= reply
            if reply > led and reply & suit_of(led):  # A point each, and the lead passes.
                after = row_of(table, other ^ reply, leader ^ led) + done + 1
                for won in range(done + 1):
                    worst[won] = min(worst[won], -values[after - won])
            else:
                after = row_of(table, leader ^ led, other ^ reply) + 1
                for won in range(done + 1):
                    worst[won] = min(worst[won], 1 + values[after + won])
        for won in range(done + 1):
            values[row + won] = max(values[row + won], worst[won])


@kernel
def _solve_group(
    table: Tablebase, holdings: tuple[Ints, Ints], cards: int, a: int, worst: NDArray[np.int8]
) -> None:
    """Solve the positions of `cards` a side whose highest pattern is `a`."""
    mine, his = holdings
    for b in range(1, a + 1):
        for c in range(1, b + 1):
            leader = mine[a] | (mine[b] << 8) | (mine[c] << 16)
            other = his[a] | (his[b] << 8) | (his[c] << 16)
            wanted, rest = cards - size(leader), cards - size(other)
            if min(wanted, rest) < 0 or wanted + rest > 8:
                continue
            shortest = 1 << (wanted + rest)
            for d in range(shortest, min(2 * shortest, c + 1)):
                if size(mine[d]) == wanted:
                    _solve_position(table, leader | (mine[d] << 24), other | (his[d] << 24), worst)


def steps() -> list[tuple[int, range]]:
    """The work in order: cards a side, and some of the patterns that a position may start with."""
    return [
        (cards, range(start, min(start + _STEP, PATTERNS)))
        for cards in range(1, HAND_SIZE + 1)
        for start in range(1, PATTERNS, _STEP)
    ]


def solve_steps(table: Tablebase, done: int, workers: Workers) -> Iterator[int]:
    """Fill in `table.values` from step `done` on, and give the number done after each."""
    for won in range(HAND_SIZE + 1):  # The winner of the last trick is left as the leader.
        table.values[won] = 1 + for_the_cards(won) - for_the_cards(HAND_SIZE - won)
    holdings = pattern_cards()

    def solve(cards: int, pattern: int) -> None:
        _solve_group(table, holdings, cards, pattern, np.empty(256, np.int8))

    for number, (cards, patterns) in enumerate(steps()[done:], done + 1):
        workers.map(functools.partial(solve, cards), reversed(patterns))
        yield number
