"""Hands as numbers, the chance of dealing them, and their strength.

A card is the number of its strength, from 0 for the highest, and `ranks` is how many strengths
there are. Hands of one size are numbered in dictionary order.

The chance of a deal has three factors: the `orderings` of each hand, and the `draw_chances` of the
six cards together. The solver keeps a hand's orderings in that player's own reach, so that the
chance at a terminal depends only on which six cards are out.
"""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._rules.rules import HAND_SIZE, Hand, Rules, deck_of
from cardsolve.truc._rules.situation import Situation

Card = TypeVar("Card", str, int)
RankNumbers = tuple[int, ...]
Copies = tuple[int, ...]  # How many cards the pack has of each strength.

# A bet is for value if the hand's `strength` is above this, and is otherwise a bluff.
VALUE_ABOVE = 0.5 + 1e-9


@functools.cache
def hands(ranks: int, size: int) -> tuple[RankNumbers, ...]:
    """Every hand of `size` cards, whether or not the pack has enough copies for it."""
    return tuple(itertools.combinations_with_replacement(range(ranks), size))


def names(rules: Rules, size: int) -> dict[Hand, int]:
    """The number of each hand, by the names of its cards."""
    return numbered(rules.cards, size)


@functools.cache
def numbered(cards: tuple[Card, ...], size: int) -> dict[tuple[Card, ...], int]:
    """The number of each hand that some cards can make."""
    return {h: at for at, h in enumerate(itertools.combinations_with_replacement(cards, size))}


def number_of(rules: Rules, hand: Hand) -> int:
    """The number of a hand whose cards are in order."""
    return names(rules, len(hand))[hand]


def dealable(rules: Rules, size: int = HAND_SIZE, seen: Hand = ()) -> dict[Hand, int]:
    """The `names` of the hands that the pack has enough cards for, beside those `seen`."""
    possible = possible_hands(rules, size, seen).tolist()
    return {hand: at for hand, at in names(rules, size).items() if possible[at]}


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


@functools.lru_cache(maxsize=64)
def draw_chances(copies: Copies) -> NDArray[np.float64]:
    """For each six cards, the chance of drawing their ranks in one given order.

    Times the `orderings` of both hands, it is the chance of a deal.
    """
    draws = _product_over_ranks(math.perm, copies, 2 * HAND_SIZE)
    return draws / math.perm(sum(copies), 2 * HAND_SIZE)


def _product_over_ranks(
    ways: Callable[[int, int], int], copies: Sequence[int], size: int
) -> NDArray[np.float64]:
    """By hand, the product of the `ways` to take its cards of each rank from their copies."""
    table = np.array([[ways(n, taken) for taken in range(size + 1)] for n in copies], float)
    product: NDArray[np.float64] = table[np.arange(len(copies)), counts(len(copies), size)].prod(1)
    return product


@functools.lru_cache(maxsize=4096)
def draw_chances_with(copies: Copies, played: RankNumbers) -> NDArray[np.float64]:
    """The `draw_chances` of the cards played, in any order, with each set of cards still held."""
    gone = hands(len(copies), len(played)).index(tuple(sorted(played)))
    all_six = joined(len(copies), 2 * HAND_SIZE - len(played), len(played))[:, gone]
    chances: NDArray[np.float64] = draw_chances(copies)[all_six]
    return chances


@functools.lru_cache(maxsize=8)
def deal_chances(rules: Rules) -> NDArray[np.float64]:
    """Shape (hands, hands): the chance of each deal."""
    ranks = len(rules.cards)
    draws = draw_chances(deck_of(rules).copies)[joined(ranks, HAND_SIZE, HAND_SIZE)]
    return draws * np.outer(orderings(ranks), orderings(ranks))


@functools.lru_cache(maxsize=1024)
def pair_chances(copies: Copies, played: RankNumbers, held: int) -> NDArray[np.float64]:
    """By one seat's hand of `held` cards and the other's hand, the `draw_chances` of all six cards.

    `played` are the cards that both seats have shown.
    """
    both_hands = joined(len(copies), held, 2 * HAND_SIZE - len(played) - held)
    chances: NDArray[np.float64] = draw_chances_with(copies, played)[both_hands]
    return chances


def possible_hands(rules: Rules, size: int, seen: Hand) -> NDArray[np.float64]:
    """The chance of each hand of `size` cards, drawn from those not seen."""
    left = [copies - seen.count(card) for card, copies in zip(*deck_of(rules), strict=True)]
    return _product_over_ranks(math.comb, left, size) / max(1, math.comb(sum(left), size))


@functools.lru_cache(maxsize=1 << 14)
def cards_only(situation: Situation) -> Situation:
    """The situation as a tree names its cards, with all that concerns bets taken out."""
    named = situation.for_a_tree()
    return named._replace(
        ceiling=None,
        alternate_raises=False,
        stake=1,
        offer=None,
        has_bet=False,
        barred=None,
        conceder=None,
        doubling=False,
        scheme=named.scheme._replace(stakes=(), bets=(), reraises=False, face_down=False),
        countered=False,
        hidden=(0, 0),
    )


def wins_face_up(
    situation: Situation, seat: int, before_a_bluff: bool = False
) -> NDArray[np.bool_]:
    """By both hands, whether `seat` can force a win if the rest is played face up with no bets.

    With `before_a_bluff`, he must win before his opponent has another turn at which to bet.
    """
    return _can_force(cards_only(situation), seat, (seat,), before_a_bluff)


def may_be_void(situation: Situation) -> NDArray[np.bool_]:
    """By both hands, whether any play of the cards face up makes the round void."""
    return _can_force(cards_only(situation), None, (0, 1), False)


@functools.cache
def _can_force(
    cards: Situation, winner: int | None, seats: tuple[int, ...], at_once: bool
) -> NDArray[np.bool_]:
    """By both hands, whether some `seats` can bring about a result, by minimax."""
    ranks, theirs = len(cards.cards), cards.due in seats
    shape = [len(hands(ranks, cards.held(each))) for each in (0, 1)]
    if cards.over or (at_once and not theirs):
        return np.full(shape, cards.over and cards.winner == winner)
    forced = np.full(shape, not theirs)
    by_hand = forced.swapaxes(0, cards.due)
    for card, holders in zip(cards.cards, joined(ranks, 1, cards.held(cards.due) - 1), strict=True):
        then = _can_force(cards.after(card), winner, seats, at_once).swapaxes(0, cards.due)
        by_hand[holders] = (by_hand[holders] | then) if theirs else (by_hand[holders] & then)
    return forced


def strength(rules: Rules, situation: Situation, seat: int, hand: Hand, played: Hand) -> float:
    """The chance that `hand` wins face up against a hand drawn at random from the unseen cards.

    `played` are the cards out of both hands that the seat knows.
    """
    wins = wins_face_up(situation, seat).swapaxes(0, seat)
    opposing = possible_hands(rules, situation.held(1 - seat), hand + played)
    return float(wins[number_of(rules, hand)] @ opposing)
