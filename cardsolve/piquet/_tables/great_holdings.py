"""Hands with a great holding. They are too rare for a random sample to test a crib on them."""

import random
from collections.abc import Callable
from functools import partial

from cardsolve.piquet._crib.lines import HONOURS
from cardsolve.piquet._rules.cards import HAND_SIZE, PACK, RANKS, SUITS, Cards, in_order, without

Draw = Callable[[random.Random], list[str]]


def _set(size: int, ranks: str, rng: random.Random) -> list[str]:
    rank = rng.choice(ranks)
    return [rank + suit for suit in rng.sample(SUITS, size)]


def _sequence(length: int, rng: random.Random) -> list[str]:
    lowest, suit = rng.randint(0, len(RANKS) - length), rng.choice(SUITS)
    return [rank + suit for rank in RANKS[lowest : lowest + length]]


def _point(length: int, rng: random.Random) -> list[str]:
    suit = rng.choice(SUITS)
    return [rank + suit for rank in rng.sample(RANKS, length)]


def _quatorze(ranks: str = HONOURS) -> Draw:
    return partial(_set, 4, ranks)


# Each holding, with what draws each of its parts.
GREAT_HOLDINGS: dict[str, tuple[Draw, ...]] = {
    "four aces": (_quatorze("A"),),
    "four kings": (_quatorze("K"),),
    "four queens": (_quatorze("Q"),),
    "four jacks": (_quatorze("J"),),
    "four tens": (_quatorze("T"),),
    "two quatorzes": (_quatorze("AK"), _quatorze("QJT")),
    "three aces and three kings": (partial(_set, 3, "A"), partial(_set, 3, "K")),
    "a quint": (partial(_sequence, 5),),
    "a sixième": (partial(_sequence, 6),),
    "a septième": (partial(_sequence, 7),),
    "a huitième": (partial(_sequence, 8),),
    "a point of six": (partial(_point, 6),),
    "a point of seven": (partial(_point, 7),),
    "a quint and a quatorze": (partial(_sequence, 5), _quatorze()),
    "a septième and a quatorze": (partial(_sequence, 7), _quatorze()),
    "a point of six and a quatorze": (partial(_point, 6), _quatorze()),
    "a quint and a quart": (partial(_sequence, 5), partial(_sequence, 4)),
}


def hand_with(holding: str, rng: random.Random) -> Cards:
    """A hand that has one of the `GREAT_HOLDINGS`, and random cards beside it."""
    while True:
        parts = [draw(rng) for draw in GREAT_HOLDINGS[holding]]
        held = in_order({card for part in parts for card in part})
        # A set crosses a suit in one card. Any more, and two parts are really one.
        if len(held) >= sum(map(len, parts)) - 1:
            return in_order([*held, *rng.sample(without(PACK, held), HAND_SIZE - len(held))])
