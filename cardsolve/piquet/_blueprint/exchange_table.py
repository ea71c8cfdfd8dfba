"""The blueprint's exchange as rows that a player can follow, each with an example.

A row names cards to keep and the most to take. The blueprint chooses among the other cards by a
model with thousands of weights, which no person can do, so a row has him choose by the crib.

Checking the examples against the advice takes minutes, so `tools/piquet_examples.py` does that
beforehand for the shipped blueprint. Any other blueprint gets the first candidate of each row.
"""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import kernel
from cardsolve._core.memo import memoise
from cardsolve._formats.archive import checking_contents, read_archive
from cardsolve.piquet._blueprint.abstraction import (
    EXCHANGE_BUCKET_NAMES,
    EXCHANGE_BUCKETS,
    EXCHANGE_TRAITS,
    KEEPS,
    PLANS,
    Exchange,
)
from cardsolve.piquet._blueprint.exchange import (
    cards_taken,
    discard_for,
    exchange_bucket,
    feature_sum,
    kept_by,
)
from cardsolve.piquet._crib.crib import cards_to_keep, crib, crib_text, follow
from cardsolve.piquet._crib.lines import Line
from cardsolve.piquet._masks import PACK_MASK, Rng, draw_cards, new_rng, size
from cardsolve.piquet._rules.forms import ELDERS_SHARE, HAND_SIZE
from cardsolve.piquet._rules.pack import PACK, RANKS, SUITS, Cards, cards_in, mask_of, without

BY_CRIB = "crib"  # The name of a plan that names no card.
# What is left of a plan's name in a bucket that lacks a set or a run.
_WITHOUT = {
    "set": {"sets": BY_CRIB, "point and sets": "point"},
    "run": {"runs and aces": "aces"},
}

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


@memoise(1)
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


# The examples.

SHIPPED_EXAMPLES = Path(__file__).parents[1] / "data" / "examples.zip"
_POOL = 100  # The hands of a bucket that its examples are chosen from.


class Example(NamedTuple):
    """A hand that illustrates a row."""

    hand: Cards
    doubtful: bool  # Whether the row's discard was checked, and was poor in every hand tried.


def _typical_first(hands: Ints) -> list[Cards]:
    """Sort hands by how near they are to the mean, in their suits' lengths and their ranks."""
    held = (hands[:, None] >> np.arange(len(PACK))) & 1
    held = held.reshape(len(hands), len(SUITS), len(RANKS))
    profiles = np.hstack([np.sort(held.sum(axis=2)), held.sum(axis=1)])
    distances = np.square(len(hands) * profiles - profiles.sum(axis=0)).sum(axis=1)
    return [cards_in(hand) for hand in hands[np.argsort(distances, kind="stable")].tolist()]


class Candidates:
    """Finds hands that might illustrate a row, among `count` random ones."""

    def __init__(self, exchange: Exchange, count: int = SAMPLED_HANDS) -> None:
        hands, buckets = random_hands(count)
        self._exchange = exchange
        self._pool = functools.cache(
            lambda bucket: _typical_first(hands[buckets == bucket][:_POOL])
        )

    def of(self, row: Row) -> Iterator[Cards]:
        """The hands of a row's bucket, the best examples first.

        First come those in which a player throws what the blueprint does and rates best, then those
        in which he at least throws what it does, and then the rest. Each group starts with the most
        typical.
        """
        agreed, others = [], []
        for hand in self._pool(row.bucket):
            thrown = players_discard(row, hand)
            if thrown != blueprints_discard(self._exchange, row, hand):
                others.append(hand)
            elif _is_rated_best(self._exchange, row.elder_took, mask_of(hand), mask_of(thrown)):
                yield hand
            else:
                agreed.append(hand)
        yield from agreed + others


@kernel
def _is_rated_best(exchange: Exchange, elder_took: int, hand: int, thrown: int) -> bool:
    """Whether the blueprint's model rates no plan's discard of as many cards higher."""
    worth = exchange.worth[min(elder_took, 1)]
    for plan in range(len(PLANS)):
        if cards_taken(plan, elder_took) == size(thrown):
            rival = discard_for(exchange, plan, hand, elder_took)
            if feature_sum(worth, hand, rival) > feature_sum(worth, hand, thrown):
                return False
    return True


def digest_for_examples(exchange: Exchange) -> str:
    """A hash of all that the rows and their discards depend on, to tell when examples are stale."""
    numbers = b"".join(array.astype("<f4").tobytes() for array in exchange)
    return hashlib.sha256(numbers + crib_text(crib()).encode()).hexdigest()


def checked_examples(exchange: Exchange, rows: list[Row]) -> dict[Row, Example]:
    """The shipped examples of some rows, or none if they are for another blueprint or crib."""
    header, arrays = read_archive(SHIPPED_EXAMPLES)
    with checking_contents(SHIPPED_EXAMPLES):
        if header["digest"] != digest_for_examples(exchange):
            return {}
        hands, doubtful = arrays["hands"], arrays["doubtful"]
        return {
            row: Example(cards_in(int(hands[row.place])), bool(doubtful[row.place]))
            for row in rows
            if hands[row.place]
        }


def examples_for(exchange: Exchange, rows: list[Row]) -> dict[Row, Example]:
    """Each row, with its example."""
    if checked := checked_examples(exchange, rows):
        return checked
    candidates = Candidates(exchange)
    return {row: Example(next(candidates.of(row)), doubtful=False) for row in rows}
