"""Make a range small enough to search."""

from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._hidden.ranges import NO_PROMISE, Range
from cardsolve.piquet._model.inference import Hands

SET_ASIDE = -1


class Sample(NamedTuple):
    """The hands that stand for a range in one solve.

    Attributes:
        range: Those hands.
        showing: For each of them, as in a `Spot`.
        places: By each hand of the whole range, the one that stands for it, or SET_ASIDE.
        drawn: For each of the sample's hands, its chance if it was drawn by lot, and else 0.
    """

    range: Range
    showing: Ints
    places: Ints
    drawn: Floats

    def spread(self, figures: Floats, otherwise: float) -> Floats:
        """Figures of the sample's hands, for each hand of the whole range."""
        return np.append(figures, otherwise)[self.places]


def whole(hands: Range, showing: Ints) -> Sample:
    """Every hand stands for itself."""
    return Sample(hands, showing, np.arange(len(showing)), np.zeros(len(showing)))


def pooled(hands: Range, showing: Ints, alike: Ints) -> Sample:
    """One hand for all that show the same, and have the same mask in `alike`."""
    keys, places = np.unique((showing << 32) | alike, return_inverse=True)
    bound = hands.promised != NO_PROMISE

    def total(weights: Floats) -> Floats:
        return np.bincount(places, weights).astype(np.float64)

    chances, unread, bound_weights = map(total, (hands.chances, hands.unread, hands.unread * bound))
    promised = total(hands.unread * np.where(bound, hands.promised, 0))
    means = np.full(len(keys), NO_PROMISE)
    np.divide(promised, bound_weights, out=means, where=bound_weights > 0)
    masks, showing = keys & 0xFFFFFFFF, keys >> 32
    return Sample(Range(masks, chances, unread, means, hands.trust), showing, places, 0 * chances)


def thinned(sample: Sample, most: int, keep: int | None = None) -> Sample:
    """At most so many of its hands: the likely ones, and a systematic sample of the others.

    `keep` is the place in the whole range of one more hand that must not be set aside.
    """
    masks, chances, unread, promised, trust = sample.range
    if len(masks) <= most:
        return sample
    order = np.argsort(-chances, kind="stable")
    # A hand is likely if it would be drawn for certain, once those before it have their places.
    tails = np.cumsum(chances[order][::-1])[::-1]
    likely = int((chances[order[: most - 1]] * np.arange(most, 1, -1) >= tails[: most - 1]).sum())
    rest = order[likely:]
    places, shares = Hands(masks[rest], chances[rest] / tails[likely]).thinned(most - likely)
    weights = chances.copy()
    weights[rest] = 0
    weights[rest[places]] = shares * tails[likely]
    if keep is not None and not weights[own := sample.places[keep]]:
        weights[own] = chances[own]

    kept = np.flatnonzero(weights)
    weights = weights[kept] / weights.sum()
    unread = unread[kept] * weights / chances[kept]
    new_places = np.full(len(masks), SET_ASIDE)
    new_places[kept] = np.arange(len(kept))
    return Sample(
        Range(masks[kept], weights, unread / unread.sum(), promised[kept], trust),
        sample.showing[kept],
        new_places[sample.places],
        weights * np.isin(kept, rest),
    )
