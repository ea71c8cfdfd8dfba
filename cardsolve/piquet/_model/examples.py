"""A typical hand for each row of the exchange's table.

Checking examples against the advice takes minutes, so that is done beforehand, for the shipped
blueprint. Any other blueprint gets the first candidate of each row.
"""

import functools
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cardsolve._core.files import FilePath, checking_contents, read_archive, write_archive
from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.bits import size
from cardsolve.piquet._crib.crib import crib, crib_text
from cardsolve.piquet._model.abstraction import PLANS, Exchange
from cardsolve.piquet._model.plans import cards_taken, discard_for, worth_of
from cardsolve.piquet._model.rows import (
    SAMPLED_HANDS,
    Row,
    blueprints_discard,
    players_discard,
    random_hands,
)
from cardsolve.piquet._rules.cards import PACK, RANKS, SUITS, Cards, cards_in, mask_of

SHIPPED = Path(__file__).parents[1] / "data" / "examples.zip"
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
        """The most typical first, of those in which a player throws what the blueprint does and
        rates best. Then those in which he at least throws what it does, and then the rest.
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
    """Whether no plan's discard of as many cards is worth more, by the blueprint's terms."""
    worth = exchange.worth[min(elder_took, 1)]
    for plan in range(len(PLANS)):
        if cards_taken(plan, elder_took) == size(thrown):
            rival = discard_for(exchange, plan, hand, elder_took)
            if worth_of(worth, hand, rival) > worth_of(worth, hand, thrown):
                return False
    return True


def _digest(exchange: Exchange) -> str:
    """A hash of all that the rows and their discards depend on."""
    numbers = b"".join(array.astype("<f4").tobytes() for array in exchange)
    return hashlib.sha256(numbers + crib_text(crib()).encode()).hexdigest()


def write_examples(path: FilePath, exchange: Exchange, examples: dict[Row, Example]) -> None:
    """Store a blueprint's examples, in arrays that have the shape of its mix."""
    hands, doubtful = np.zeros((2, *exchange.mix.shape), np.int64)
    for row, example in examples.items():
        hands[row.place], doubtful[row.place] = mask_of(example.hand), example.doubtful
    write_archive(path, {"digest": _digest(exchange)}, {"hands": hands, "doubtful": doubtful})


def checked_examples(exchange: Exchange, rows: list[Row]) -> dict[Row, Example]:
    """The shipped examples of some rows, or none if they are for another blueprint or crib."""
    header, arrays = read_archive(SHIPPED)
    with checking_contents(SHIPPED):
        if header["digest"] != _digest(exchange):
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
