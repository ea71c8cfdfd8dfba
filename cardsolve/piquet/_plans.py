"""The abstraction of the exchange: hands fall into classes, and discards into plans.

A plan names cards to keep and how many cards to leave in the talon. From the other cards it throws
those that leave the hand worth most, by a fitted sum of terms for its suits and ranks.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import helper, small
from cardsolve.piquet._bits import (
    ACES,
    KINGS,
    SEVENS,
    Dice,
    choose,
    first_subset,
    highest,
    holding,
    next_subset,
    size,
    split,
    suit_of,
)
from cardsolve.piquet._cards import TALON_SIZE
from cardsolve.piquet._showdown import PER_CARD, point_in, runs_in, sets_in
from cardsolve.piquet._view import ELDERS_SHARE

TRAITS = {
    "point": ("3-4", "5", "6+"),
    "run": ("none", "3", "4+"),
    "set": ("none", "trio", "quatorze"),
    "aces": ("0-1", "2+"),
    "spare": ("0-1", "2", "3", "4+"),  # Sevens, eights and nines outside the point.
}
CLASSES = math.prod(map(len, TRAITS.values()))
CLASS_NAMES = list(itertools.product(*TRAITS.values()))

KEEPS = (
    "point",
    "point and sets",
    "sets",
    "second suit",
    "aces and kings",
    "guards",
    "runs and aces",
)
_POINT, _POINT_AND_SETS, _SETS, _SECOND_SUIT, _TOPS, _GUARDS, _RUNS = range(len(KEEPS))
# Each plan: what it keeps, and how many of the cards that it may take it leaves.
PLANS = np.array(
    [(keep, 0) for keep in range(len(KEEPS))]
    + [(_POINT_AND_SETS, leave) for leave in range(1, ELDERS_SHARE)]
)

# Where each group of terms starts. The longest suit has a second term of its own.
SPLITS = 3**8
_LONGEST, _RANKS, _HONOURS = SPLITS, 2 * SPLITS, 2 * SPLITS + 5 * 25
TERMS = _HONOURS + 25
TERMS_IN_A_HAND = 11

_LOW_CARDS = SEVENS * 0b111


class Exchange(NamedTuple):
    """How both seats discard."""

    worth: NDArray[np.float32]  # By seat and term.
    mix: NDArray[np.float32]  # By cards that Elder took (0 for his own turn), class and plan.


@helper
def class_of(hand: int) -> int:
    """The number of a hand's class in `CLASS_NAMES`."""
    point = point_in(hand)
    number = min(max(point.points - 4, 0), 2)
    number = number * 3 + min(max(runs_in(hand).key // PER_CARD - 2, 0), 2)
    number = number * 3 + max(sets_in(hand).key // PER_CARD - 2, 0)
    number = number * 2 + (size(hand & ACES) >= 2)
    return number * 4 + min(max(size(hand & _LOW_CARDS & ~point.cards) - 1, 0), 3)


@small
def _rank_term(kept: int, thrown: int, rank: int) -> int:
    cards = SEVENS << 3 + rank
    return _RANKS + 25 * rank + 5 * size(kept & cards) + size(thrown & cards)


@small
def terms_of(kept: int, thrown: int) -> tuple[int, ...]:
    """The terms that make up the worth of a discard."""
    a, b = split(kept, thrown, 0), split(kept, thrown, 1)
    c, d = split(kept, thrown, 2), split(kept, thrown, 3)
    # Of two suits of one length, the higher holding counts as longer, whatever its name.
    longest = max(
        max(_by_length(kept, 0) | a, _by_length(kept, 1) | b),
        max(_by_length(kept, 2) | c, _by_length(kept, 3) | d),
    )
    return (
        *(a, b, c, d, _LONGEST + (longest & 0x1FFF)),
        *(_rank_term(kept, thrown, 0), _rank_term(kept, thrown, 1), _rank_term(kept, thrown, 2)),
        *(_rank_term(kept, thrown, 3), _rank_term(kept, thrown, 4)),
        _HONOURS + 5 * size(kept & ACES) + size(kept & KINGS),
    )


@small
def _by_length(cards: int, suit: int) -> int:
    return (size(holding(cards, suit)) << 8 | holding(cards, suit)) << 13


@small
def worth_of(worth: NDArray[np.float32], hand: int, thrown: int) -> float:
    """The sum of a discard's terms."""
    total = 0.0
    for term in terms_of(hand ^ thrown, thrown):
        total += worth[np.uint64(term)]
    return total


@helper
def _kept_by(keep: int, hand: int) -> int:
    point = point_in(hand).cards
    if keep == _SECOND_SUIT:
        return point_in(hand ^ point).cards
    if keep == _TOPS:
        return hand & (ACES | KINGS)
    if keep == _RUNS:
        return runs_in(hand).cards | hand & ACES
    if keep == _GUARDS:  # Each ace, and each king or queen with as many cards as it needs.
        kept = 0
        for suit in range(4):
            cards = hand & 255 << 8 * suit
            top = highest(cards)
            needed = size(suit_of(top) & -top) if top else 0
            if needed <= min(size(cards), 3):
                kept |= cards ^ first_subset(cards, size(cards) - needed)
        return kept
    return point * (keep != _SETS) | sets_in(hand).cards * (keep != _POINT)


@small
def cards_taken(plan: int, elder_took: int) -> int:
    """How many cards a plan takes. `elder_took` is 0 for Elder himself."""
    return max(0, (TALON_SIZE - elder_took if elder_took else ELDERS_SHARE) - PLANS[plan, 1])


@helper
def discard_for(exchange: Exchange, plan: int, hand: int, elder_took: int) -> int:
    """The cards that a plan throws. It breaks into those that it keeps only if it must."""
    worth, count = exchange.worth[min(elder_took, 1)], cards_taken(plan, elder_took)
    forced, choice = 0, hand & ~_kept_by(PLANS[plan, 0], hand)
    if size(choice) < count:
        forced, choice = choice, hand ^ choice
    best = cards = first_subset(choice, count - size(forced))
    most = -np.inf
    while cards >= 0:
        value = worth_of(worth, hand, forced | cards)
        if value > most:
            best, most = cards, value
        cards = next_subset(cards, choice)
    return forced | best


@helper
def discard_by(exchange: Exchange, hand: int, elder_took: int, dice: Dice) -> int:
    """A discard drawn from the blueprint's mix."""
    plan = choose(exchange.mix[elder_took, class_of(hand)], dice)
    return discard_for(exchange, plan, hand, elder_took)
