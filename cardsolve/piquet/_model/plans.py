"""The abstraction of the exchange, applied to real cards: a hand's bucket and a plan's discard.

A plan names cards to keep and how many cards to leave in the talon. From the other cards it throws
those that leave the hand worth most, by a fitted sum of terms for its suits and ranks.
"""

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.jit import helper, small
from cardsolve.piquet._bits.bits import (
    ACES,
    KINGS,
    SEVENS,
    SMALL_CARDS,
    SPLIT_BITS,
    SPLIT_MASK,
    first_subset,
    highest_card,
    holding,
    next_subset,
    size,
    split,
    suit_of,
)
from cardsolve.piquet._bits.claims import PER_CARD, point_in, runs_in, sets_in
from cardsolve.piquet._bits.random import Rng, choose
from cardsolve.piquet._model.abstraction import (
    HONOUR_TERMS,
    KEEP_GUARDS,
    KEEP_POINT,
    KEEP_RUNS,
    KEEP_SECOND_SUIT,
    KEEP_SETS,
    KEEP_TOPS,
    LONGEST_SUIT_TERMS,
    PLANS,
    RANK_TERMS,
    Exchange,
)
from cardsolve.piquet._rules.cards import TALON_SIZE
from cardsolve.piquet._rules.rules import ELDERS_SHARE

_TEN = 3  # Its rank.


@helper
def exchange_bucket(hand: int) -> int:
    """A hand's place in `EXCHANGE_BUCKET_NAMES`. Each trait is a digit of it."""
    point = point_in(hand)
    length = min(max(point.points - 4, 0), 2)
    run = min(max(runs_in(hand).key // PER_CARD - 2, 0), 2)
    best_set = max(sets_in(hand).key // PER_CARD - 2, 0)
    aces = size(hand & ACES) >= 2
    spare = min(max(size(hand & SMALL_CARDS & ~point.cards) - 1, 0), 3)
    return (((length * 3 + run) * 3 + best_set) * 2 + aces) * 4 + spare


@small
def _rank_term(kept: int, thrown: int, rank: int) -> int:
    cards = SEVENS << (_TEN + rank)
    return RANK_TERMS + 25 * rank + 5 * size(kept & cards) + size(thrown & cards)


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
        *(a, b, c, d, LONGEST_SUIT_TERMS + (longest & SPLIT_MASK)),
        *(_rank_term(kept, thrown, 0), _rank_term(kept, thrown, 1), _rank_term(kept, thrown, 2)),
        *(_rank_term(kept, thrown, 3), _rank_term(kept, thrown, 4)),
        HONOUR_TERMS + 5 * size(kept & ACES) + size(kept & KINGS),
    )


@small
def _by_length(cards: int, suit: int) -> int:
    """A key that sorts suits by length and then by height, with room below it for a split."""
    held = holding(cards, suit)
    return ((size(held) << 8) | held) << SPLIT_BITS


@small
def worth_of(worth: NDArray[np.float32], hand: int, thrown: int) -> float:
    """The sum of a discard's terms."""
    total = 0.0
    for term in terms_of(hand ^ thrown, thrown):
        total += worth[np.uint64(term)]
    return total


@helper
def kept_by(keep: int, hand: int) -> int:
    """The cards that one of `KEEPS` names."""
    point = point_in(hand).cards
    if keep == KEEP_SECOND_SUIT:
        return point_in(hand ^ point).cards
    if keep == KEEP_TOPS:
        return hand & (ACES | KINGS)
    if keep == KEEP_RUNS:
        return runs_in(hand).cards | (hand & ACES)
    if keep == KEEP_GUARDS:  # Each ace, and each king or queen with as many cards as it needs.
        kept = 0
        for suit in range(4):
            cards = hand & (255 << (8 * suit))
            top = highest_card(cards)
            needed = size(suit_of(top) & -top) if top else 0
            if needed <= min(size(cards), 3):
                kept |= cards ^ first_subset(cards, size(cards) - needed)
        return kept
    return (point * (keep != KEEP_SETS)) | (sets_in(hand).cards * (keep != KEEP_POINT))


@small
def cards_taken(plan: int, elder_took: int) -> int:
    """How many cards a plan takes. `elder_took` is 0 for Elder himself."""
    return max(0, (TALON_SIZE - elder_took if elder_took else ELDERS_SHARE) - PLANS[plan, 1])


@helper
def discard_for(exchange: Exchange, plan: int, hand: int, elder_took: int) -> int:
    """The cards that a plan throws. It breaks into those that it keeps only if it must."""
    worth, count = exchange.worth[min(elder_took, 1)], cards_taken(plan, elder_took)
    forced, choice = 0, hand & ~kept_by(PLANS[plan, 0], hand)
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
def discard_by(exchange: Exchange, hand: int, elder_took: int, rng: Rng) -> int:
    """A discard drawn from the blueprint's mix."""
    plan = choose(exchange.mix[elder_took, exchange_bucket(hand)], rng)
    return discard_for(exchange, plan, hand, elder_took)
