"""The blueprint's exchange as rows that a player can follow.

A row names cards to keep and the most to take. The blueprint chooses among the other cards by
thousands of fitted terms, which no person can do, so a row has him choose among them by the crib.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from cardsolve._core.once import remember
from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.bits import PACK_MASK
from cardsolve.piquet._bits.random import Rng, draw_cards, new_rng
from cardsolve.piquet._crib.crib import crib
from cardsolve.piquet._crib.follow import follow
from cardsolve.piquet._crib.lines import Line
from cardsolve.piquet._crib.turn import cards_to_keep
from cardsolve.piquet._model.abstraction import (
    EXCHANGE_BUCKET_NAMES,
    EXCHANGE_BUCKETS,
    EXCHANGE_TRAITS,
    KEEPS,
    PLANS,
    Exchange,
)
from cardsolve.piquet._model.plans import cards_taken, discard_for, exchange_bucket, kept_by
from cardsolve.piquet._rules.cards import HAND_SIZE, Cards, cards_in, mask_of, without
from cardsolve.piquet._rules.rules import ELDERS_SHARE

BY_CRIB = "crib"  # The name of a plan that names no card.
# What is left of a plan's name in a bucket that lacks a set or a run.
_WITHOUT = {
    "set": {"sets": BY_CRIB, "point and sets": "point"},
    "run": {"runs and aces": "aces"},
}
KEEP_NAMES = (*KEEPS, "aces", BY_CRIB)

SAMPLED_HANDS = 400_000
_LEAST = 0.005  # A rarer plan gets no row.


class Row(NamedTuple):
    """One plan for one bucket. Plans that come to the same thing in that bucket share a row."""

    elder_took: int  # 0 for Elder's own discard.
    bucket: int
    plan: int  # The first of those that share it.
    keep: str
    take: int
    probability: float

    @property
    def place(self) -> tuple[int, int, int]:
        """Its index in the blueprint's mix."""
        return self.elder_took, self.bucket, self.plan


@kernel
def _deal(rng: Rng, hands: Ints, buckets: Ints) -> None:
    for at in range(len(hands)):
        hands[at] = draw_cards(PACK_MASK, HAND_SIZE, rng)
        buckets[at] = exchange_bucket(hands[at])


@kernel
def plan_discard(exchange: Exchange, plan: int, hand: int, elder_took: int) -> tuple[int, int]:
    """A hand's bucket, and the cards that the blueprint throws from it by a plan."""
    return exchange_bucket(hand), discard_for(exchange, plan, hand, elder_took)


@kernel
def _named_by(plan: int, hand: int) -> int:
    return kept_by(PLANS[plan, 0], hand)


def random_hands(count: int) -> tuple[Ints, Ints]:
    """Some hands, always the same ones, and their buckets."""
    hands, buckets = np.zeros((2, count), np.int64)
    _deal(new_rng(0), hands, buckets)
    return hands, buckets


@remember(1)
def bucket_shares() -> Floats:
    """Of dealt hands, the share in each bucket."""
    return np.bincount(random_hands(SAMPLED_HANDS)[1], minlength=EXCHANGE_BUCKETS) / SAMPLED_HANDS


def traits_of(bucket: int) -> dict[str, str]:
    """What the hands of a bucket have in common."""
    return dict(zip(EXCHANGE_TRAITS, EXCHANGE_BUCKET_NAMES[bucket], strict=True))


def _keep_name(plan: int, traits: dict[str, str]) -> str:
    keep: str = KEEPS[PLANS[plan, 0]]
    for trait, names in _WITHOUT.items():
        if traits[trait] == "none":
            keep = names.get(keep, keep)
    return keep


def rows_for(exchange: Exchange, elder_took: int, bucket: int) -> list[Row]:
    """The rows of one bucket, whose probabilities sum to 1."""
    mix, traits, alike = exchange.mix[elder_took, bucket], traits_of(bucket), defaultdict(list)
    for plan in range(len(PLANS)):
        alike[_keep_name(plan, traits), int(cards_taken(plan, elder_took))].append(plan)
    rows = [
        Row(elder_took, bucket, plans[0], keep, take, float(mix[plans].sum()))
        for (keep, take), plans in alike.items()
        if mix[plans].sum() >= _LEAST
    ]
    total = sum(row.probability for row in rows)
    return [row._replace(probability=round(row.probability / total, 4)) for row in rows]


def every_row(exchange: Exchange) -> list[Row]:
    """Elder's rows and then Younger's, for each bucket that the sample of hands has met."""
    return [
        row
        for elder_took in range(ELDERS_SHARE + 1)
        for bucket in np.flatnonzero(bucket_shares()).tolist()
        for row in rows_for(exchange, elder_took, bucket)
    ]


def rows_of_hand(exchange: Exchange, elder_took: int, hand: Cards) -> list[Row]:
    """The rows of a hand's bucket."""
    bucket, _ = plan_discard(exchange, 0, mask_of(hand), elder_took)
    return rows_for(exchange, elder_took, bucket)


def named_cards(row: Row, hand: Cards) -> Cards:
    """The cards of a hand that a row says to keep."""
    return cards_in(_named_by(row.plan, mask_of(hand)))


def players_discard(row: Row, hand: Cards) -> Cards:
    """What a player throws by a row: he follows the crib, with the plan as one more line.

    A plan is for a whole bucket, and knows nothing of a great holding. So it comes after every line
    that may keep more cards than usual, and the player may take fewer than it says.
    """
    lines = crib()._lines(row.elder_took)
    place = 1 + max(at for at, line in enumerate(lines) if line.extra)
    plan = Line(row.keep, lambda _: [named_cards(row, hand)])
    extra = HAND_SIZE - row.take - cards_to_keep(row.elder_took)
    later = [line._replace(extra=extra) for line in (plan, *lines[place:])]
    kept, _ = follow([*lines[:place], *later], hand, row.elder_took)
    return without(hand, kept)


def blueprints_discard(exchange: Exchange, row: Row, hand: Cards) -> Cards:
    """What the blueprint itself throws by a row's plan."""
    return cards_in(plan_discard(exchange, row.plan, mask_of(hand), row.elder_took)[1])
