"""The prospects of each card in a partie.

A solve gives a card's payment against each opposing hand, but not the counts that it comes from.
They are estimated: of the counts that the deal can still end on, the two are taken that pay just
enough more and less, and lie nearest to the open-hand result. They are mixed so as to give that
payment, so the chances always agree with the value beside them.
"""

import functools
import math

import numpy as np

from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._advice.cards.averaging import Averaging, ByHand
from cardsolve.piquet._advice.prospects import Prospects, figures_after, prospect_of
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._hidden.effort import point_at
from cardsolve.piquet._hidden.opening import positions_against
from cardsolve.piquet._model.outlook import stakes_at
from cardsolve.piquet._model.partie_chances import Counts, counting_stakes
from cardsolve.piquet._open.open_position import NO_PIQUE, PIQUE_MADE, OpenPosition, final_count
from cardsolve.piquet._rules.cards import ELDER, YOUNGER
from cardsolve.piquet._rules.rules import Standing
from cardsolve.piquet._rules.view import View

_ROUNDING = 0.01  # Payments that differ by less are the same.
_A_WIN = 200  # The least that winning a partie pays over losing it.


def _won_by(at: OpenPosition, winner: int) -> OpenPosition:
    pique = at.pique
    if pique > 0:
        pique = pique - 1 if winner == ELDER else NO_PIQUE
    won, steals = at.won + (winner == ELDER), at.steals + (winner != at.leader)
    return at._replace(leader=winner, won=won, steals=steals, pique=pique)


@functools.lru_cache(256)
def possible_counts(at: OpenPosition, tricks: int) -> Counts:
    """Every pair of counts that a position can end on, whoever wins each of its tricks."""
    ends = {at}
    for _ in range(tricks):
        ends = {_won_by(each, winner) for each in ends for winner in (ELDER, YOUNGER)}
    counts = {
        final_count(end, 2 * end.won + (end.leader == ELDER), end.steals, end.pique == PIQUE_MADE)
        for end in ends
    }
    return Counts(*np.array(sorted(counts)).T)


def _explained(paid: Floats, usual: Counts, ends: Counts, pays: Floats, figures: Floats) -> Floats:
    """By hand, the mix of the `figures` of two `ends`, whose `pays` make what the hand is paid."""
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
    """Those of each card, from its payments against each opposing hand."""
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
            figures[column, rows] = _explained(sign * paid[rows], counts, ends, pays, after)
    prospects = {}
    for action, each in zip(actions, figures, strict=True):
        prospects[action] = prospect = prospect_of(each, chances, by_hand.drawn)
        for name, worth in ("chance_stderr", _A_WIN), ("points_stderr", point_at(stakes)):
            prospect[name] = math.hypot(prospect[name], by_hand.errors[action] / worth)
    return prospects
