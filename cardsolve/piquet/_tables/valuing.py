"""The hands that the crib is fitted to, and what each of their discards loses."""

import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core import progress
from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Floats
from cardsolve.piquet._advice.exchange.halving import Trial, every_discard
from cardsolve.piquet._model.blueprint import blueprint
from cardsolve.piquet._model.draws import Discarder
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._rules.cards import HAND_SIZE, PACK, Cards, in_order, mask_of
from cardsolve.piquet._rules.rules import Rules, discard_sizes
from cardsolve.piquet._tables.great_holdings import GREAT_HOLDINGS, hand_with

# A set of a hand's cards has a bit for each of its twelve places, with the lowest card first.
WHOLE_HAND = (1 << HAND_SIZE) - 1

# The new deals in each round, and how many discards outlast it. A poor discard needs few deals.
_ROUNDS = (48, 200), (256, 30), (700, 1)
_RANDOM_TO_GREAT = 32  # So many random hands for one with each great holding.
_GREAT_WEIGHT = 0.3  # Beside a random hand. It is far more than their share of deals.


class Valued(NamedTuple):
    """Hands of one turn to discard.

    Attributes:
        elder_took: 0 for Elder's own discard.
        hands: Random ones, and then some with each great holding.
        weights: Of each in the fit.
        losses: In points, by hand and the places kept. They are NaN where that is not legal.
    """

    elder_took: int
    hands: list[Cards]
    weights: Floats
    losses: NDArray[np.float32]


def _losses(trial: Trial, hand: int, sizes: range) -> Floats:
    """What each of `every_discard` loses to the best, on the deals that both were tried on."""
    discards = every_discard(hand, sizes)
    left, sums, deals, rounds = np.arange(len(discards)), np.zeros(len(discards)), 0, []
    for more, lasting in _ROUNDS:
        sums[left] += trial.values(discards[left], more, exact=False)[0].sum(axis=0)
        deals += more
        rounds.append((left, sums / deals))
        left = left[np.argsort(-sums[left], kind="stable")[:lasting]]
    losses = np.empty(len(discards))
    for tried, means in rounds:
        losses[tried] = np.maximum(means[left[0]] - means[tried], 0)
    return losses


def valued_hands(elder_took: int, count: int, weight: float = 1.0) -> Valued:
    """Deal `count` random hands and some great ones, always the same, and value their discards."""
    rng = random.Random(f"crib {elder_took}")
    hands = [in_order(rng.sample(PACK, HAND_SIZE)) for _ in range(count)]
    hands += [hand_with(each, rng) for each in [*GREAT_HOLDINGS] * (count // _RANDOM_TO_GREAT)]
    weights = weight * np.where(np.arange(len(hands)) < count, 1, _GREAT_WEIGHT)

    exchange, stakes = blueprint()._exchange, point_stakes()
    sizes = discard_sizes(min(elder_took, 1), elder_took, Rules())
    kept = WHOLE_HAND ^ every_discard(WHOLE_HAND, sizes)
    losses = np.full((len(hands), WHOLE_HAND + 1), np.nan, np.float32)
    with Workers(1) as workers:
        for seed, hand in enumerate(map(mask_of, hands)):
            trial = Trial(exchange, stakes, Discarder(hand, elder_took, 0, 0), seed, workers)
            losses[seed, kept] = _losses(trial, hand, sizes)
            done = seed + 1
            progress.report("Valuing discards", done / len(hands), f"{done} of {len(hands)}")
    return Valued(elder_took, hands, weights, losses)
