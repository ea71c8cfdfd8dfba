"""What each action means for a partie, beside its payment: the chances, and the points.

Before the play they come from the counts of sampled deals. A solve gives only a card's payment
against each opposing hand, so there the counts are estimated. Of those that the deal can still end
on, the two are taken that pay just more and just less, and lie nearest to the open-hand result.
They are mixed so as to give that payment, so the chances always agree with the value beside them.
"""

import functools
import math
from collections.abc import Mapping

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve.piquet._advice.options import PARTIE_CHANCES, Prospects
from cardsolve.piquet._advice.pimc import Averaging, ByHand
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._blueprint.beliefs import sampling_error
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._blueprint.equity import Counts, chances_after, counting_stakes, stakes_at
from cardsolve.piquet._hidden.resolving import positions_against
from cardsolve.piquet._open.position import (
    OpenPosition,
    after_trick_won_by,
    count_at_the_end,
)
from cardsolve.piquet._open.stakes import point_at
from cardsolve.piquet._rules.forms import ELDER, YOUNGER
from cardsolve.piquet._rules.standing import Standing
from cardsolve.piquet._rules.two_hand import View

_ROUNDING = 0.01  # Payments that differ by less are the same.
_A_WIN = 200  # The least that winning a partie pays over losing it.


def figures_after(counts: Counts, standing: Standing, seat: int, blueprint: Blueprint) -> Floats:
    """By deal: a seat's three chances, and the points that it is ahead in the deal."""
    ahead = (counts.elder - counts.younger) * (1 if seat == ELDER else -1)
    return np.column_stack([chances_after(counts, standing, seat, blueprint), ahead])


def prospect_of(figures: Floats, weights: Floats, drawn: Floats) -> dict[str, float]:
    """The mean of some `figures_after`, with errors. `drawn` is as in `ByHand`."""
    means = np.einsum("d,df->f", weights, figures)
    *errors, points_error = sampling_error(drawn[:, None], figures - means)
    chances = dict(zip(PARTIE_CHANCES, means[:-1].clip(0, 1).tolist(), strict=True))
    return chances | {
        "chance_stderr": float(max(errors)),
        "points": float(means[-1]),
        "points_stderr": float(points_error),
    }


def sampled_prospects(
    payoffs: Mapping[str, Floats], standing: Standing, seat: int, blueprint: Blueprint
) -> Prospects:
    """Each action's prospects, from its payoffs in random deals under the `counting_stakes`."""
    prospects = {}
    for action, packed in payoffs.items():
        figures = figures_after(Counts.unpacked(packed), standing, seat, blueprint)
        evenly = np.full(len(packed), 1 / len(packed))
        prospects[action] = prospect_of(figures, evenly, evenly)
    return prospects


@functools.lru_cache(256)
def possible_counts(at: OpenPosition, tricks: int) -> Counts:
    """Every pair of counts that a position can end on, whoever wins each of its tricks."""
    ends = {at}
    for _ in range(tricks):
        ends = {after_trick_won_by(each, winner) for each in ends for winner in (ELDER, YOUNGER)}
    return Counts(*np.array(sorted({count_at_the_end(end) for end in ends})).T)


def _interpolated(
    paid: Floats, usual: Counts, ends: Counts, pays: Floats, figures: Floats
) -> Floats:
    """By hand, interpolate the `figures` of two of the `ends`, so that they pay what it is `paid`.

    Each end `pays` so much. The two are those nearest to the hand's `usual` counts, on either side.
    """
    distances = abs(ends.elder - usual.elder[:, None]) + abs(ends.younger - usual.younger[:, None])
    paid = paid.clip(pays.min(), pays.max())
    excess = pays - paid[:, None]

    def nearest(allowed: np.ndarray) -> Ints:
        return np.asarray(np.where(allowed, distances, np.inf).argmin(axis=1))

    above, below = nearest(excess > -_ROUNDING), nearest(excess < _ROUNDING)
    share = ((paid - pays[below]) / np.maximum(pays[above] - pays[below], _ROUNDING)).clip(0, 1)
    return np.asarray(figures[below] + share[:, None] * (figures[above] - figures[below]))


def card_prospects(
    view: View, standing: Standing, by_hand: ByHand, settings: Settings
) -> Prospects:
    """Each card's prospects, from its payments against each opposing hand."""
    (masks, chances), actions = by_hand.hands, list(by_hand.values)
    stakes, sign = stakes_at(standing, settings.blueprint), 1 if view.seat == ELDER else -1
    usual = Averaging(view, actions, settings).looked_up(masks, counting_stakes())
    figures = np.empty((len(actions), len(masks), 4))
    positions, places = positions_against(view, masks)
    for place, position in enumerate(positions):
        ends, rows = possible_counts(position, len(view.hand)), places == place
        after = figures_after(ends, standing, view.seat, settings.blueprint)
        pays = stakes.payoffs[ends].astype(np.float64)
        for column, paid in enumerate(by_hand.values.values()):
            counts = Counts.unpacked(usual[rows, column])
            figures[column, rows] = _interpolated(sign * paid[rows], counts, ends, pays, after)
    prospects = {}
    for action, each in zip(actions, figures, strict=True):
        prospects[action] = prospect = prospect_of(each, chances, by_hand.drawn)
        for name, worth in ("chance_stderr", _A_WIN), ("points_stderr", point_at(stakes)):
            prospect[name] = math.hypot(prospect[name], by_hand.errors[action] / worth)
    return prospects
