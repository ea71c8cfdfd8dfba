"""Value discards over shared random deals, with everything declared and open-hand play."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import helper, kernel, small
from cardsolve._engine.lanes import cursor, prefetch
from cardsolve.piquet._bits.bits import COURTS, PACK_MASK, size
from cardsolve.piquet._bits.claims import claims_in, declared, declared_to
from cardsolve.piquet._bits.random import Rng, draw_cards, uniform
from cardsolve.piquet._bits.talon import from_talon, shuffled
from cardsolve.piquet._model.abstraction import EXCHANGE_BUCKETS, PLANS, Exchange
from cardsolve.piquet._model.plans import cards_taken, discard_by, discard_for, exchange_bucket
from cardsolve.piquet._open.index import Tablebase, row_of
from cardsolve.piquet._open.open_position import (
    OpenPosition,
    best_outcome,
    likely_count,
    likely_count_out,
    opening,
    payoff,
    quick_tricks,
)
from cardsolve.piquet._open.search import Memo, exact_value
from cardsolve.piquet._open.stakes import Stakes
from cardsolve.piquet._rules.cards import ELDER, HAND_SIZE, TALON_SIZE
from cardsolve.piquet._rules.count import BLANCHE_POINTS, BONUS_AT, REPIQUE_POINTS

CHANCES = ("point", "sequence", "set", "cards", "pique")
# How likely Elder is taken to be to follow a plan that the blueprint never gives his bucket.
_STRAY_PLAN = 1e-3
_AHEAD = 12  # Rows of the tablebase on their way from memory.


class Discarder(NamedTuple):
    """What a player knows when he discards."""

    hand: int
    elder_took: int  # 0 if he is Elder.
    own_blanche: int  # Points.
    other_blanche: int
    other_dealt: int = 0  # His hand, if he has shown it as carte blanche.


@helper
def _plan_weight(exchange: Exchange, bucket: int, plan: int, took: int) -> float:
    return (exchange.mix[0, bucket, plan] + _STRAY_PLAN) * (cards_taken(plan, 0) == took)  # type: ignore[no-any-return]


@helper
def _likeliest(exchange: Exchange, took: int) -> float:
    """The most weight that any bucket gives to taking so many cards."""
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
    """Elder's hand as dealt and his discard, given how many he took, by rejection."""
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
    """Fill `deals`, of shape (n, 8, 2): by cards taken, the draw and the other's final hand.

    Only the numbers of cards in the mask `counts` are filled in.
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
        talon = shuffled(unseen ^ other, rng)
        for count in range(TALON_SIZE):
            if (counts >> count) & 1:
                if not took:
                    thrown = discard_by(exchange, other, count, rng)
                his = from_talon(talon, 0 if took else count, size(thrown))
                deals[deal, count, 0] = from_talon(talon, took, count)
                deals[deal, count, 1] = (other ^ thrown) | his


@small
def _hands(turn: Discarder, thrown: int, deals: Ints, deal: int) -> tuple[int, int]:
    count = size(thrown)
    own, other = (turn.hand ^ thrown) | deals[deal, count, 0], deals[deal, count, 1]
    return (other, own) if turn.elder_took else (own, other)


@small
def _blanche(turn: Discarder) -> tuple[int, int]:
    own, other = turn.own_blanche, turn.other_blanche
    return (other, own) if turn.elder_took else (own, other)


@small
def _opening(turn: Discarder, elder: int, younger: int) -> OpenPosition:
    return opening(elder, younger, declared(_blanche(turn), claims_in(elder), claims_in(younger)))


@helper
def _count_au_cent(
    table: Tablebase, stakes: Stakes, turn: Discarder, elder: int, younger: int
) -> tuple[int, int]:
    count = declared_to(stakes.needs, _blanche(turn), claims_in(elder), claims_in(younger))
    return likely_count_out(table, stakes, opening(elder, younger, count))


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
            while (
                next_deal < len(deals)
                and (next_deal - deal) * len(discards) + next_discard < at + _AHEAD
            ):
                elder, younger = _hands(turn, discards[next_discard], deals, next_deal)
                prefetch(cursor(table.values) + row_of(table, elder, younger))
                next_discard += 1
                if next_discard == len(discards):
                    next_deal, next_discard = next_deal + 1, 0
            elder, younger = _hands(turn, discards[at], deals, deal)
            if stakes.needs[ELDER]:
                count = _count_au_cent(table, stakes, turn, elder, younger)
            else:
                count = likely_count(table, _opening(turn, elder, younger))
            values[deal, at] = sign * payoff(stakes, count)


@kernel
def settle_piques(
    table: Tablebase,
    stakes: Stakes,
    memo: Memo,
    turn: Discarder,
    discards: Ints,
    deals: Ints,
    values: NDArray[np.float32],
) -> None:
    """Make exact the `values` for points of those deals in which a pique is in reach."""
    for deal in range(len(deals)):
        for at in range(len(discards)):
            elder, younger = _hands(turn, discards[at], deals, deal)
            position = _opening(turn, elder, younger)
            if position.pique > 0:
                value = exact_value(table, stakes, memo, position, 0)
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
            first, second = claims_in(elder), claims_in(younger)
            for kind in range(3):
                lead = first[kind].key - second[kind].key
                out[at, kind] += lead > 0 if elders else lead < 0
            position = _opening(turn, elder, younger)
            lead = best_outcome(table, position) // 2 - HAND_SIZE // 2
            out[at, 3] += lead > 0 if elders else lead < 0
            count = position.elder_declared if elders else position.younger_declared
            pique = elders and 0 <= position.pique <= quick_tricks(elder, younger)
            out[at, 4] += pique or count >= BONUS_AT + REPIQUE_POINTS


def new_deals(count: int) -> Ints:
    """Room for `deal_out`."""
    return np.zeros((count, TALON_SIZE, 2), np.int64)
