"""Hands as numbers, and the chance of dealing them.

A card is its place in `RANKS`. Hands of one size are numbered in dictionary order, high to low.
"""

import functools
import itertools
import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._rules.rules import HAND_SIZE, RANKS, Hand, Rules
from cardsolve.truc._rules.sixes import respelt

RankNumbers = tuple[int, ...]


@functools.cache
def hands(ranks: int, size: int) -> tuple[RankNumbers, ...]:
    """Every hand of `size` cards, whether or not the pack has enough copies for it."""
    return tuple(itertools.combinations_with_replacement(range(ranks), size))


@functools.cache
def names(ranks: int, size: int, sixes: bool = False) -> dict[Hand, int]:
    """The number of each hand, by the names of its cards."""
    usual = (tuple(RANKS[card] for card in hand) for hand in hands(ranks, size))
    return {respelt(hand, sixes): at for at, hand in enumerate(usual)}


def number_of(ranks: int, hand: Hand) -> int:
    """The number of a hand of either pack."""
    return names(ranks, len(hand), "6" in hand)[hand]


def dealable(rules: Rules) -> dict[Hand, int]:
    """The `names` of the whole hands that the pack has enough copies for."""
    every = names(rules.ranks, HAND_SIZE, rules.sixes).items()
    return {hand: at for hand, at in every if max(map(hand.count, hand)) <= rules.copies}


@functools.cache
def counts(ranks: int, size: int) -> NDArray[np.int64]:
    """Shape (hands, ranks): how many of each rank each hand holds."""
    cards = np.array(hands(ranks, size), dtype=np.int64).reshape(len(hands(ranks, size)), size)
    result: NDArray[np.int64] = (cards[:, :, None] == np.arange(ranks)).sum(axis=1)
    return result


@functools.cache
def joined(ranks: int, first: int, second: int) -> NDArray[np.int64]:
    """For two hands of the given sizes, the number of the hand that they make together."""
    # A hand's count of each rank, read as digits, gives it a key. Negated, the keys rise in
    # dictionary order, and the key of two hands together is the sum of theirs.
    digits = -((2 * HAND_SIZE + 1) ** np.arange(ranks, dtype=np.int64))[::-1]
    keys = [counts(ranks, size) @ digits for size in (first, second, first + second)]
    return np.searchsorted(keys[2], keys[0][:, None] + keys[1])


@functools.cache
def orderings(ranks: int, size: int = HAND_SIZE) -> NDArray[np.float64]:
    """In how many orders the ranks of each hand can be dealt."""
    repeats = (Counter(hand).values() for hand in hands(ranks, size))
    return np.array(
        [math.factorial(size) / math.prod(map(math.factorial, times)) for times in repeats]
    )


@functools.cache
def orderings_with(ranks: int, played: RankNumbers) -> NDArray[np.float64]:
    """By the hand that is left after these cards were played, the `orderings` of all three."""
    gone = hands(ranks, len(played)).index(tuple(sorted(played)))
    whole: NDArray[np.float64] = orderings(ranks)[
        joined(ranks, len(played), HAND_SIZE - len(played))[gone]
    ]
    return whole


@functools.cache
def draw_chances(ranks: int, copies: int) -> NDArray[np.float64]:
    """For each six cards, the chance of drawing their ranks in one given order.

    Times the `orderings` of both hands, it is the chance of a deal.
    """
    ways = np.array([math.perm(copies, drawn) for drawn in range(2 * HAND_SIZE + 1)], dtype=float)
    draws: NDArray[np.float64] = ways[counts(ranks, 2 * HAND_SIZE)].prod(axis=1)
    return draws / math.perm(ranks * copies, 2 * HAND_SIZE)


@functools.lru_cache(maxsize=8)
def deal_chances(rules: Rules) -> NDArray[np.float64]:
    """Shape (hands, hands): the chance of each deal."""
    draws = draw_chances(rules.ranks, rules.copies)[joined(rules.ranks, HAND_SIZE, HAND_SIZE)]
    return draws * np.outer(orderings(rules.ranks), orderings(rules.ranks))


def deal_chance(rules: Rules, first: Hand, second: Hand) -> float:
    """The chance of one deal."""
    return deal_chances(rules).item(number_of(rules.ranks, first), number_of(rules.ranks, second))


@functools.lru_cache(maxsize=4096)
def pair_chances(ranks: int, copies: int, played: RankNumbers, held: int) -> NDArray[np.float64]:
    """By one seat's hand of `held` cards and the other's hand, the `draw_chances` of all six cards.

    `played` are both seats' other cards, from high to low.
    """
    left = 2 * HAND_SIZE - len(played)
    with_played = joined(ranks, left, len(played))[:, hands(ranks, len(played)).index(played)]
    chances: NDArray[np.float64] = draw_chances(ranks, copies)[
        with_played[joined(ranks, held, left - held)]
    ]
    return chances
