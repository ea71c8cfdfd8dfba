"""Hands as numbers, the chance of dealing them, and their strength.

A card is its place in `RANKS`. Hands of one size are numbered in dictionary order, high to low.

The chance of a deal has three factors: the `orderings` of each hand, and the `draw_chances` of the
six cards together. The solver keeps a hand's orderings in that player's own reach, so that the
chance at a terminal depends only on which six cards are out.
"""

import functools
import itertools
import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._rules.rules import (
    HAND_SIZE,
    PLACES,
    RANKS,
    Hand,
    Rules,
    Situation,
    ranks_in,
    respelt,
)

RankNumbers = tuple[int, ...]

# A bet is for value if the hand's `strength` is above this, and is otherwise a bluff.
VALUE_ABOVE = 0.5 + 1e-9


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


@functools.lru_cache(maxsize=4096)
def draw_chances_with(ranks: int, copies: int, played: RankNumbers) -> NDArray[np.float64]:
    """The `draw_chances` of the cards played, in any order, with each set of cards still held."""
    gone = hands(ranks, len(played)).index(tuple(sorted(played)))
    all_six = joined(ranks, 2 * HAND_SIZE - len(played), len(played))[:, gone]
    chances: NDArray[np.float64] = draw_chances(ranks, copies)[all_six]
    return chances


@functools.lru_cache(maxsize=8)
def deal_chances(rules: Rules) -> NDArray[np.float64]:
    """Shape (hands, hands): the chance of each deal."""
    draws = draw_chances(rules.ranks, rules.copies)[joined(rules.ranks, HAND_SIZE, HAND_SIZE)]
    return draws * np.outer(orderings(rules.ranks), orderings(rules.ranks))


@functools.lru_cache(maxsize=4096)
def pair_chances(ranks: int, copies: int, played: RankNumbers, held: int) -> NDArray[np.float64]:
    """By one seat's hand of `held` cards and the other's hand, the `draw_chances` of all six cards.

    `played` are the cards that both seats have played.
    """
    both_hands = joined(ranks, held, 2 * HAND_SIZE - len(played) - held)
    chances: NDArray[np.float64] = draw_chances_with(ranks, copies, played)[both_hands]
    return chances


def possible_hands(rules: Rules, size: int, seen: Hand) -> NDArray[np.float64]:
    """The chance of each hand of `size` cards, drawn from those not seen."""
    left = [rules.copies - seen.count(rank) for rank in ranks_in(rules)]
    ways = np.array([[math.comb(n, taken) for taken in range(size + 1)] for n in left], float)
    weights: NDArray[np.float64] = ways[np.arange(rules.ranks), counts(rules.ranks, size)].prod(1)
    return weights / math.comb(sum(left), size)


@functools.lru_cache(maxsize=1 << 14)
def cards_only(situation: Situation) -> Situation:
    """The situation with all that concerns bets taken out, and any six as an eight."""
    return situation._replace(
        ceiling=None,
        alternate_raises=False,
        may_propose=False,
        lead=situation.lead and RANKS[PLACES[situation.lead]],
        stake=1,
        offer=None,
        has_bet=False,
        barred=None,
        conceder=None,
        doubling=False,
    )


def wins_face_up(
    situation: Situation, ranks: int, seat: int, before_a_bluff: bool = False
) -> NDArray[np.bool_]:
    """By both hands, whether `seat` can force a win if the rest is played face up with no bets.

    With `before_a_bluff`, he must win before his opponent has another turn at which to bet.
    """
    return _minimax(cards_only(situation), ranks, seat, before_a_bluff)


@functools.cache
def _minimax(cards: Situation, ranks: int, seat: int, before_a_bluff: bool) -> NDArray[np.bool_]:
    shape = [len(hands(ranks, cards.held(each))) for each in (0, 1)]
    mine = cards.due == seat
    if cards.over or (before_a_bluff and not mine):
        return np.full(shape, cards.winner == seat)
    wins = np.full(shape, not mine)
    by_hand = wins.swapaxes(0, cards.due)
    for card, holders in enumerate(joined(ranks, 1, cards.held(cards.due) - 1)):
        then = _minimax(cards.after(RANKS[card]), ranks, seat, before_a_bluff)
        then = then.swapaxes(0, cards.due)
        by_hand[holders] = (by_hand[holders] | then) if mine else (by_hand[holders] & then)
    return wins


def strength(rules: Rules, situation: Situation, seat: int, hand: Hand, played: Hand) -> float:
    """The chance that `hand` wins face up against a hand drawn at random from the unseen cards."""
    wins = wins_face_up(situation, rules.ranks, seat).swapaxes(0, seat)
    opposing = possible_hands(rules, situation.held(1 - seat), hand + played)
    return float(wins[number_of(rules.ranks, hand)] @ opposing)
