"""The re-solving gadget, which lets a subgame be solved again without becoming exploitable.

The player who re-solves knows his own range at the root of the subgame, but can only guess his
opponent's, and a strategy that relied on the guess would invite other hands. So the gadget gives
each opposing hand a choice before the root: *enter* the subgame, or *opt out* and take the
counterfactual value that it could already get. At equilibrium no hand gains by entering, so the
new strategy is as safe as the old.

Here a hand also enters with some least weight whatever it chooses. Of the safe strategies, that
picks the one that does best against the guessed range.

An engine learns each hand's choice by regret matching, like any other decision with two actions,
and the hand's weight in the subgame is then `least + extra * (the probability of entering)`.

Burch, Johanson and Bowling, "Solving imperfect information games using decomposition", AAAI 2014.
"""

from typing import NamedTuple, Self

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.updates import WEIGHT


class Gadget(NamedTuple):
    """How the opponent's hands come to a subgame. Every array is by opposing hand.

    Attributes:
        least: The weight with which a hand enters whatever it chooses.
        extra: The weight that it may add by choosing to enter.
        most: Their sum.
        opt_out: What each unit of the extra weight earns if it stays out.
    """

    least: Floats
    extra: Floats
    most: Floats
    opt_out: Floats

    @classmethod
    def between(cls, least: Floats, most: Floats, opt_out: Floats) -> Self:
        """The gadget in which each hand's weight lies between two limits."""
        return cls(least, most - least, most, opt_out)

    @classmethod
    def adding(cls, least: Floats, extra: Floats, opt_out: Floats) -> Self:
        """The gadget in which each hand may add some weight to its least."""
        return cls(least, extra, least + extra, opt_out)

    def scaled(self, factors: Floats) -> Self:
        """The same gadget, with each hand's weights multiplied by a factor."""
        return self.between(self.least * factors, self.most * factors, self.opt_out)

    def best_response(self, best_inside: Floats) -> Floats:
        """The most that each hand can earn in the gadget, from the most that it can in the subgame.

        The sum is an upper bound on the opponent's value.
        """
        return self.least * best_inside + self.extra * np.maximum(best_inside, self.opt_out)

    def earned_outside(self, entering: Floats) -> Floats:
        """What each hand earns by opting out, if it enters with these weights.

        The sum, less what a best response to the entering hands takes from them in the subgame, is
        a lower bound on the opponent's value.
        """
        return (self.most - entering) * self.opt_out


def total_weight(so_far: float, schedule: Floats) -> float:
    """The weight of all the iterations in an average strategy, once a schedule has been run.

    The opponent's cumulative entering weights, divided by this, are his average range.
    """
    for weight in schedule[:, WEIGHT].tolist():  # One by one, so that batching changes no bit.
        so_far += weight
    return so_far
