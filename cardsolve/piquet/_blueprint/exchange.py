"""The exchange on real cards: what the blueprint throws, and what any discard is worth.

A plan names cards to keep and how many to leave in the talon. From the other cards it throws those
that a linear model rates best. A discard is valued over random deals, in which the opponent
discards by the blueprint, everything is declared, and the cards are played with open hands.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import helper, inlined, kernel
from cardsolve._cfr.simd import pointer, prefetch
from cardsolve.piquet._blueprint.abstraction import (
    EXCHANGE_BUCKETS,
    HONOUR_FEATURES,
    KEEP_GUARDS,
    KEEP_POINT,
    KEEP_RUNS,
    KEEP_SECOND_SUIT,
    KEEP_SETS,
    KEEP_TOPS,
    LONGEST_SUIT_FEATURES,
    PLANS,
    RANK_FEATURES,
    Exchange,
)
from cardsolve.piquet._masks import (
    ACES,
    COURTS,
    KINGS,
    PACK_MASK,
    PER_CARD,
    SEVENS,
    SMALL_CARDS,
    SPLIT_BITS,
    SPLIT_MASK,
    Rng,
    choose,
    count_declarations,
    count_declarations_au_cent,
    declarations_in,
    draw_cards,
    first_subset,
    from_talon,
    highest_card,
    holding,
    next_subset,
    point_in,
    runs_in,
    sets_in,
    shuffled_talon,
    size,
    split,
    suit_of,
    uniform,
)
from cardsolve.piquet._open.position import (
    OpenPosition,
    before_first_lead,
    best_outcome,
    likely_count,
    likely_count_out,
    payoff,
    quick_tricks,
)
from cardsolve.piquet._open.search import SearchMemory, exact_value
from cardsolve.piquet._open.stakes import Stakes
from cardsolve.piquet._open.tablebase import Tablebase, row_of
from cardsolve.piquet._rules.counts import BLANCHE_POINTS
from cardsolve.piquet._rules.forms import (
    BONUS_AT,
    ELDER,
    ELDERS_SHARE,
    HAND_SIZE,
    REPIQUE_POINTS,
    TALON_SIZE,
)

_TEN = 3  # Its rank.


@helper
def exchange_bucket(hand: int) -> int:
    """A hand's place in `EXCHANGE_BUCKET_NAMES`. Each trait is a digit of it."""
    point = point_in(hand)
    length = min(max(point.points - 4, 0), 2)
    run = min(max(runs_in(hand).strength // PER_CARD - 2, 0), 2)
    best_set = max(sets_in(hand).strength // PER_CARD - 2, 0)
    aces = size(hand & ACES) >= 2
    spare = min(max(size(hand & SMALL_CARDS & ~point.cards) - 1, 0), 3)
    return (((length * 3 + run) * 3 + best_set) * 2 + aces) * 4 + spare


@inlined
def _rank_feature(kept: int, thrown: int, rank: int) -> int:
    cards = SEVENS << (_TEN + rank)
    return RANK_FEATURES + 25 * rank + 5 * size(kept & cards) + size(thrown & cards)


@inlined
def features_of(kept: int, thrown: int) -> tuple[int, ...]:
    """The numbers of the features that a discard has, as `abstraction.py` lists them."""
    a, b = split(kept, thrown, 0), split(kept, thrown, 1)
    c, d = split(kept, thrown, 2), split(kept, thrown, 3)
    # Of two suits of one length, the higher holding counts as longer, whatever its name.
    longest = max(
        max(_by_length(kept, 0) | a, _by_length(kept, 1) | b),
        max(_by_length(kept, 2) | c, _by_length(kept, 3) | d),
    )
    return (
        *(a, b, c, d, LONGEST_SUIT_FEATURES + (longest & SPLIT_MASK)),
        _rank_feature(kept, thrown, 0),
        _rank_feature(kept, thrown, 1),
        _rank_feature(kept, thrown, 2),
        _rank_feature(kept, thrown, 3),
        _rank_feature(kept, thrown, 4),
        HONOUR_FEATURES + 5 * size(kept & ACES) + size(kept & KINGS),
    )


@inlined
def _by_length(cards: int, suit: int) -> int:
    """A number that sorts suits by length and then by height. Its low bits are left for a split."""
    held = holding(cards, suit)
    return ((size(held) << 8) | held) << SPLIT_BITS


@inlined
def feature_sum(weights: NDArray[np.float32], hand: int, thrown: int) -> float:
    """A linear model's rating of a discard: the sum of the weights of its features."""
    total = 0.0
    for feature in features_of(hand ^ thrown, thrown):
        total += weights[np.uint64(feature)]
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


@inlined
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
        value = feature_sum(worth, hand, forced | cards)
        if value > most:
            best, most = cards, value
        cards = next_subset(cards, choice)
    return forced | best


@helper
def discard_by(exchange: Exchange, hand: int, elder_took: int, rng: Rng) -> int:
    """A discard drawn from the blueprint's mix."""
    plan = choose(exchange.mix[elder_took, exchange_bucket(hand)], rng)
    return discard_for(exchange, plan, hand, elder_took)


# Valuing discards over random deals.

CHANCES = ("point", "sequence", "set", "cards", "pique")
# How likely Elder is taken to be to follow a plan that the blueprint never gives his bucket.
_STRAY_PLAN = 1e-3
_AHEAD = 12  # How many rows of the tablebase are prefetched.


class Discarder(NamedTuple):
    """What a player knows when he discards."""

    hand: int
    elder_took: int  # 0 if he is Elder.
    own_blanche: int  # Points.
    other_blanche: int
    other_dealt: int = 0  # His hand, if he has shown it as carte blanche.


@helper
def _plan_weight(exchange: Exchange, bucket: int, plan: int, took: int) -> float:
    """How likely a bucket of Elder's is to follow a plan, or 0 if that does not take so many."""
    return (exchange.mix[0, bucket, plan] + _STRAY_PLAN) * (cards_taken(plan, 0) == took)  # type: ignore[no-any-return]


@helper
def _likeliest(exchange: Exchange, took: int) -> float:
    """The greatest chance that any bucket takes so many cards: a bound for rejection sampling."""
    most = 0.0
    for bucket in range(EXCHANGE_BUCKETS):
        total = 0.0
        for plan in range(len(PLANS)):
            total += _plan_weight(exchange, bucket, plan, took)
        most = max(most, total)
    return most


@helper
def _elder_who_took(
    exchange: Exchange, cards: int, took: int, bound: float, rng: Rng
) -> tuple[int, int]:
    """Draw Elder's hand as dealt and his discard, given how many he took, by rejection sampling."""
    for attempt in range(1 << 30):
        hand = draw_cards(cards, HAND_SIZE, rng)
        # These cards may make no hand that likes this number, so the bound is let down in time.
        bucket, rest = exchange_bucket(hand), uniform(rng) * bound * 0.5 ** (attempt // 64)
        for plan in range(len(PLANS)):
            rest -= _plan_weight(exchange, bucket, plan, took)
            if rest < 0:
                return hand, discard_for(exchange, plan, hand, 0)
    return 0, 0


@kernel
def deal_out(exchange: Exchange, turn: Discarder, counts: int, rng: Rng, deals: Ints) -> None:
    """Fill `deals` with random deals, in each of which the opponent discards by the blueprint.

    Its shape is (deals, 8, 2). For each number of cards that the player may take, it has the cards
    that he draws and the opponent's final hand. Only the numbers whose bits are set in `counts` are
    filled in.
    """
    unseen, took = PACK_MASK ^ turn.hand, turn.elder_took
    cards = unseen & ~COURTS if turn.other_blanche == BLANCHE_POINTS else unseen
    cards = turn.other_dealt if turn.other_dealt else cards
    bound = _likeliest(exchange, took) if took and len(deals) > 64 else 1.0
    for deal in range(len(deals)):
        if took:
            other, thrown = _elder_who_took(exchange, cards, took, bound, rng)
        else:
            other, thrown = draw_cards(cards, HAND_SIZE, rng), 0
        talon = shuffled_talon(unseen ^ other, rng)
        for count in range(TALON_SIZE):
            if (counts >> count) & 1:
                if not took:
                    thrown = discard_by(exchange, other, count, rng)
                his = from_talon(talon, 0 if took else count, size(thrown))
                deals[deal, count, 0] = from_talon(talon, took, count)
                deals[deal, count, 1] = (other ^ thrown) | his


@inlined
def _hands(turn: Discarder, thrown: int, deals: Ints, deal: int) -> tuple[int, int]:
    """Elder's final hand and Younger's in one of the deals, after a discard."""
    count = size(thrown)
    own, other = (turn.hand ^ thrown) | deals[deal, count, 0], deals[deal, count, 1]
    return (other, own) if turn.elder_took else (own, other)


@inlined
def _blanche(turn: Discarder) -> tuple[int, int]:
    own, other = turn.own_blanche, turn.other_blanche
    return (other, own) if turn.elder_took else (own, other)


@inlined
def _first_lead(turn: Discarder, elder: int, younger: int) -> OpenPosition:
    count = count_declarations(_blanche(turn), declarations_in(elder), declarations_in(younger))
    return before_first_lead(elder, younger, count)


@helper
def _count_au_cent(
    table: Tablebase, stakes: Stakes, turn: Discarder, elder: int, younger: int
) -> tuple[int, int]:
    count = count_declarations_au_cent(
        stakes.needs, _blanche(turn), declarations_in(elder), declarations_in(younger)
    )
    return likely_count_out(table, stakes, before_first_lead(elder, younger, count))


@kernel
def estimate_draws(
    table: Tablebase,
    stakes: Stakes,
    turn: Discarder,
    discards: Ints,
    deals: Ints,
    values: NDArray[np.float32],
) -> None:
    """Fill `values`, by deal and discard, with the player's payoff by `likely_count`."""
    sign = -1.0 if turn.elder_took else 1.0
    next_deal = next_discard = 0
    for deal in range(len(deals)):
        for at in range(len(discards)):
            while (  # Prefetch the rows of the next few positions.
                next_deal < len(deals)
                and (next_deal - deal) * len(discards) + next_discard < at + _AHEAD
            ):
                elder, younger = _hands(turn, discards[next_discard], deals, next_deal)
                prefetch(pointer(table.values) + row_of(table, elder, younger))
                next_discard += 1
                if next_discard == len(discards):
                    next_deal, next_discard = next_deal + 1, 0
            elder, younger = _hands(turn, discards[at], deals, deal)
            if stakes.needs[ELDER]:
                count = _count_au_cent(table, stakes, turn, elder, younger)
            else:
                count = likely_count(table, _first_lead(turn, elder, younger))
            values[deal, at] = sign * payoff(stakes, count)


@kernel
def settle_piques(
    table: Tablebase,
    stakes: Stakes,
    memory: SearchMemory,
    turn: Discarder,
    discards: Ints,
    deals: Ints,
    values: NDArray[np.float32],
) -> None:
    """Replace an estimate by the exact value, wherever a pique is in reach."""
    for deal in range(len(deals)):
        for at in range(len(discards)):
            elder, younger = _hands(turn, discards[at], deals, deal)
            position = _first_lead(turn, elder, younger)
            if position.pique > 0:
                value = exact_value(table, stakes, memory, position, 0)
                values[deal, at] = -value if turn.elder_took else value


@kernel
def count_chances(
    table: Tablebase, turn: Discarder, discards: Ints, deals: Ints, out: Ints
) -> None:
    """Add to `out`, by discard, the deals in which the player gets each of `CHANCES`."""
    elders = not turn.elder_took
    for deal in range(len(deals)):
        for at in range(len(discards)):
            elder, younger = _hands(turn, discards[at], deals, deal)
            first, second = declarations_in(elder), declarations_in(younger)
            for kind in range(3):
                lead = first[kind].strength - second[kind].strength
                out[at, kind] += lead > 0 if elders else lead < 0
            position = _first_lead(turn, elder, younger)
            lead = best_outcome(table, position) // 2 - HAND_SIZE // 2
            out[at, 3] += lead > 0 if elders else lead < 0
            count = position.elder_declared if elders else position.younger_declared
            pique = elders and 0 <= position.pique <= quick_tricks(elder, younger)
            out[at, 4] += pique or count >= BONUS_AT + REPIQUE_POINTS


def new_deals(count: int) -> Ints:
    """Room for `deal_out`."""
    return np.zeros((count, TALON_SIZE, 2), np.int64)
