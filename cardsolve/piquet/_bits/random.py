"""Random numbers and random cards, for the kernels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.jit import helper, small
from cardsolve.piquet._bits.bits import (
    lowest_card,
    size,
)

Rng = NDArray[np.uint64]  # Shape (1,): the state of a generator, which kernels advance in place.


def new_rng(*seeds: int) -> Rng:
    """A generator whose stream depends on all the seeds."""
    sequence = np.random.SeedSequence([seed % 2**64 for seed in seeds])
    return np.asarray(sequence.generate_state(1, np.uint64), np.uint64)


@small
def scrambled(number: np.uint64) -> np.uint64:
    """A number's bits, well mixed, as in SplitMix64 (Steele, Lea and Flood 2014)."""
    mixed = (number ^ (number >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@small
def uniform(rng: Rng) -> float:
    """A number from 0 up to 1, by SplitMix64."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scrambled(rng[0]) >> np.uint64(11))) / 2.0**53


@helper
def draw_cards(cards: int, count: int, rng: Rng) -> int:
    """A random `count` of the cards, by selection sampling: each in turn, at the odds left."""
    taken, left = 0, size(cards)
    while count:
        card = lowest_card(cards)
        chosen = uniform(rng) * left < count
        taken, count = taken | (card * chosen), count - chosen
        cards, left = cards ^ card, left - 1
    return taken


@helper
def choose(weights: NDArray[Any], rng: Rng) -> int:
    """An index, with a chance in proportion to its weight. The weights sum to 1."""
    rest, last = uniform(rng), 0
    for at in range(len(weights)):
        if weights[at] > 0:
            rest, last = rest - weights[at], at
            if rest < 0:
                break
    return last
