"""Public states: both ranges, their Bayesian update by a card, and their buckets for a search."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve.piquet._blueprint.beliefs import Range
from cardsolve.piquet._hidden.subgame import Root, legal_cards, position_after
from cardsolve.piquet._open.position import OpenPosition

NO_OPT_OUT = np.inf  # The opt-out value of a hand that has none yet, and so cannot opt out.
LEFT_OUT = -1  # The bucket of a hand that is not in a sample.

Each = TypeVar("Each")


class PublicRange(NamedTuple):
    """One seat's range as both players can work it out, with what re-solving needs to know of it.

    Attributes:
        masks: What is left of each hand, with this trick's lead if it is his.
        chances: Given all that he has played.
        prior: The chances as they would be if his choice of cards said nothing.
        opt_out: The most that each hand could get against the opponent's strategy, as that stood
            when the opponent last played. These are the opt-out values in the opponent's next
            solve.
        reach: The chance of the cards that he has played since then, or some least value.
    """

    masks: Ints
    chances: Floats
    prior: Floats
    opt_out: Floats
    reach: float

    @classmethod
    def of(cls, hands: Range) -> "PublicRange":
        """A range before any card has been played from it."""
        return cls(*hands, hands.chances, np.full(len(hands.masks), NO_OPT_OUT), 1.0)

    @property
    def hands(self) -> Range:
        """The hands and their chances."""
        return Range(self.masks, self.chances)

    def can_play(self, card: int, led: int) -> NDArray[np.bool_]:
        """Which of the hands may play a card."""
        return np.asarray(legal_cards(self.masks, led) & card != 0)

    def after_card(
        self, card: int, led: int, likelihoods: Floats, least_reach: float
    ) -> "PublicRange":
        """The range once he has played a card, which each hand does with some likelihood."""
        holders = self.can_play(card, led)
        chances, prior = (self.chances * likelihoods)[holders], self.prior[holders]
        chance = float(chances.sum())
        return PublicRange(
            self.masks[holders],
            chances / chance,
            prior / prior.sum(),
            self.opt_out[holders],
            max(self.reach * chance, least_reach),
        )


class PublicState(NamedTuple):
    """All that is public at one card of the play.

    The fields are as in a `Root`. `searched` says whether the opt-out values came from a search.
    """

    positions: tuple[OpenPosition, ...]
    showing: Ints
    led: int
    ranges: tuple[PublicRange, PublicRange]
    searched: bool = False

    @property
    def root(self) -> Root:
        """The root of the subgame that has every hand."""
        elder, younger = self.ranges
        return Root(self.positions, self.showing, self.led, (elder.hands, younger.hands))

    def without_opt_outs(self) -> "PublicState":
        """The same ranges, as if there had been no earlier solve."""
        elder, younger = (
            PublicRange.of(each.hands)._replace(prior=each.prior) for each in self.ranges
        )
        return self._replace(ranges=(elder, younger), searched=False)

    def after(self, card: int, ranges: tuple[PublicRange, PublicRange]) -> "PublicState":
        """The state after a card, from ranges that have allowed for it."""
        at, led, gone = position_after(self.positions[0], self.led, card)
        elder, younger = (each._replace(masks=each.masks & ~gone) for each in ranges)
        return PublicState((at,), np.zeros(len(younger.masks), np.int64), led, (elder, younger))


def by_seat(seat: int, own: Each, other: Each) -> tuple[Each, Each]:
    """Elder's and Younger's, from a seat's own and the other's."""
    return (other, own) if seat else (own, other)


class Buckets(NamedTuple):
    """The hands that stand for a range in one solve.

    Attributes:
        range: One hand for each bucket, with the weight of them all.
        showing: By bucket, as in a `Root`.
        places: By each hand of the whole range, its bucket, or LEFT_OUT.
        drawn: By bucket, its chance if it was sampled at random, and 0 if it was sure to be kept.
    """

    range: PublicRange
    showing: Ints
    places: Ints
    drawn: Floats

    def spread(self, figures: Floats, otherwise: float) -> Floats:
        """Turn figures by bucket into figures by hand. A hand that is left out gets `otherwise`."""
        return np.append(figures, otherwise)[self.places]


def unbucketed(hands: PublicRange, showing: Ints) -> Buckets:
    """A bucket for every hand."""
    return Buckets(hands, showing, np.arange(len(showing)), np.zeros(len(showing)))


def bucketed(hands: PublicRange, showing: Ints, alike: Ints) -> Buckets:
    """One bucket for all the hands that show the same, and have the same mask in `alike`."""
    keys, places = np.unique((showing << 32) | alike, return_inverse=True)
    may_opt = hands.opt_out != NO_OPT_OUT

    def total(weights: Floats) -> Floats:
        return np.bincount(places, weights).astype(np.float64)

    chances, prior, opting = map(total, (hands.chances, hands.prior, hands.prior * may_opt))
    opt_out = total(hands.prior * np.where(may_opt, hands.opt_out, 0))
    means = np.full(len(keys), NO_OPT_OUT)
    np.divide(opt_out, opting, out=means, where=opting > 0)
    masks, showing = keys & 0xFFFFFFFF, keys >> 32
    merged = PublicRange(masks, chances, prior, means, hands.reach)
    return Buckets(merged, showing, places, np.zeros(len(keys)))


def subsampled(buckets: Buckets, most: int, keep: int | None = None) -> Buckets:
    """At most so many buckets: the likely ones, and a systematic sample of the others.

    `keep` is the place in the whole range of one more hand that must not be left out.
    """
    masks, chances, prior, opt_out, reach = buckets.range
    if len(masks) <= most:
        return buckets
    order = np.argsort(-chances, kind="stable")
    # A hand is likely if it would be drawn for certain, once those before it have their places.
    tails = np.cumsum(chances[order][::-1])[::-1]
    likely = int((chances[order[: most - 1]] * np.arange(most, 1, -1) >= tails[: most - 1]).sum())
    rest = order[likely:]
    places, shares = Range(masks[rest], chances[rest] / tails[likely]).sampled(most - likely)
    weights = chances.copy()
    weights[rest] = 0
    weights[rest[places]] = shares * tails[likely]
    if keep is not None and not weights[own := buckets.places[keep]]:
        weights[own] = chances[own]

    kept = np.flatnonzero(weights)
    weights = weights[kept] / weights.sum()
    prior = prior[kept] * weights / chances[kept]
    new_places = np.full(len(masks), LEFT_OUT)
    new_places[kept] = np.arange(len(kept))
    return Buckets(
        PublicRange(masks[kept], weights, prior / prior.sum(), opt_out[kept], reach),
        buckets.showing[kept],
        new_places[buckets.places],
        weights * np.isin(kept, rest),
    )
