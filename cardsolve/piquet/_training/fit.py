"""Fit the two linear models of a discard to real deals: its worth, and its log odds.

Worth is fitted by ridge regression. Only differences between discards from one hand matter, so each
hand's mean is taken out. Each round tries the discards that the last one thought promising, against
an opponent who discards by it.

The odds are fitted by conditional logit, to the hands that the blueprint keeps in self-play.
"""

import functools

import numpy as np
import scipy.optimize
import scipy.sparse
import scipy.sparse.linalg
import scipy.special
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import kernel
from cardsolve.piquet._blueprint.abstraction import (
    ACTIVE_FEATURES,
    FEATURES,
    SPLITS,
    Exchange,
)
from cardsolve.piquet._blueprint.exchange import (
    Discarder,
    deal_out,
    estimate_draws,
    feature_sum,
    features_of,
    new_deals,
)
from cardsolve.piquet._blueprint.rollouts import random_world
from cardsolve.piquet._masks import (
    PACK_MASK,
    Rng,
    draw_cards,
    first_subset,
    new_rng,
    next_subset,
    size,
    uniform,
)
from cardsolve.piquet._open.stakes import Stakes, point_stakes
from cardsolve.piquet._open.tablebase import Tablebase, tablebase
from cardsolve.piquet._rules.forms import ELDERS_SHARE, HAND_SIZE, TALON_SIZE

_TRIED, _DEALS = 12, 24  # For each hand.
_SPREAD = 1.5  # Points: a discard is e times less likely to be tried for each so many it loses.
_RIDGE, _ODDS_RIDGE = 30.0, 20.0  # Chosen penalties: a weight needs about so many uses to count.
_SHARED = 5.0  # How much freer a parameter is when many splits of a suit share it.

_ALTERNATIVES = 16  # The hands in one choice of the logit, with the true one.
_AT_RANDOM = 0.03  # The share of discards made at random, to allow for other opponents.


@kernel
def _try_discards(
    table: Tablebase,
    stakes: Stakes,
    exchange: Exchange,
    seat: int,
    rng: Rng,
    workspace: tuple[Ints, Floats, Ints, NDArray[np.float32]],
    rows: NDArray[np.int16],
) -> None:
    """Fill in the `rows` that `trials` returns. One exchange in five takes a card fewer."""
    discards, marks, deals, values = workspace
    for row in range(len(rows)):
        hand = draw_cards(PACK_MASK, HAND_SIZE, rng)
        took = (ELDERS_SHARE - (uniform(rng) < 0.2)) * seat
        count = (TALON_SIZE - took if seat else ELDERS_SHARE) - (uniform(rng) < 0.2)
        marks[:] = -np.inf
        thrown = first_subset(hand, count)
        while thrown >= 0:  # The best few after Gumbel noise are a sample without replacement.
            noise = -_SPREAD * np.log(-np.log(uniform(rng) + 1e-300))
            mark, least = feature_sum(exchange.worth[seat], hand, thrown) + noise, 0
            for at in range(_TRIED):
                least = at if marks[at] < marks[least] else least
            if mark > marks[least]:
                marks[least], discards[least] = mark, thrown
            thrown = next_subset(thrown, hand)
        turn = Discarder(hand, took, 0, 0, 0)  # Numba fills in no default.
        deal_out(exchange, turn, 1 << count, rng, deals)
        estimate_draws(table, stakes, turn, discards, deals, values)
        for at in range(_TRIED):
            for deal in range(_DEALS):
                rows[row, at, ACTIVE_FEATURES] += values[deal, at]
            for column, feature in enumerate(features_of(hand ^ discards[at], discards[at])):
                rows[row, at, column] = feature


def trials(exchange: Exchange, seat: int, hands: int, seeds: tuple[int, ...]) -> NDArray[np.int16]:
    """For some discards from each of some random hands: their features, then their total payoff."""
    rows = np.zeros((hands, _TRIED, ACTIVE_FEATURES + 1), np.int16)
    values = np.zeros((_DEALS, _TRIED), np.float32)
    workspace = np.zeros(_TRIED, np.int64), np.zeros(_TRIED), new_deals(_DEALS), values
    _try_discards(tablebase(), point_stakes(), exchange, seat, new_rng(*seeds), workspace, rows)
    return rows


@kernel
def _list_alternatives(exchange: Exchange, seat: int, rng: Rng, rows: NDArray[np.int16]) -> None:
    """Fill in the `rows` that `kept_hands` returns."""
    row = 0
    while row < len(rows):
        world = random_world(exchange, rng)
        hand = world.hands[seat]
        cards = world.unseen[1 - seat] | hand
        if size(cards ^ hand) == world.took[seat]:  # The cards outside it are his discards.
            for at in range(_ALTERNATIVES):
                if at or uniform(rng) < _AT_RANDOM:
                    hand = draw_cards(cards, HAND_SIZE, rng)
                for column, feature in enumerate(features_of(hand, cards ^ hand)):
                    rows[row, at, column] = feature
            row += 1


def kept_hands(
    exchange: Exchange, seat: int, deals: int, seeds: tuple[int, ...]
) -> NDArray[np.int16]:
    """By deal, the features of a seat's final hand, then of others that it might have had."""
    rows = np.zeros((deals, _ALTERNATIVES, ACTIVE_FEATURES), np.int16)
    _list_alternatives(exchange, seat, new_rng(*seeds), rows)
    return rows


@functools.cache
def _sharing() -> scipy.sparse.csr_array:
    """The matrix that makes the features' weights from the fitted parameters.

    Most splits of a suit are rare. So each one's weight is its own parameter, plus those that it
    shares with splits that keep the same cards, that throw the same cards, and that have its
    lengths.
    """
    digits = np.arange(SPLITS)[:, None] // 3 ** np.arange(8) % 3
    kept, thrown = digits == 1, digits == 2
    bytes_of = 1 << np.arange(8)
    groups = kept @ bytes_of, kept.sum(1) * 9 + thrown.sum(1), thrown @ bytes_of
    suit = scipy.sparse.hstack(
        [scipy.sparse.identity(SPLITS)]
        + [
            scipy.sparse.csr_array((np.full(SPLITS, _SHARED), (np.arange(SPLITS), group)))
            for group in groups
        ]
    )
    rest = _SHARED * scipy.sparse.identity(FEATURES - 2 * SPLITS)
    return scipy.sparse.csr_array(scipy.sparse.block_diag([suit, suit, rest]))


def _design(features: NDArray[np.int16]) -> tuple[scipy.sparse.csr_array, Floats]:
    """The design matrix, with a row for each discard, and how often each parameter is used."""
    starts = np.arange(0, features.size + 1, ACTIVE_FEATURES)
    design = scipy.sparse.csr_array(
        (np.ones(features.size), features.ravel(), starts), (len(starts) - 1, FEATURES)
    )
    return design, _sharing().power(2).T @ np.bincount(features.ravel(), minlength=FEATURES)


def fitted_odds(features: NDArray[np.int16]) -> NDArray[np.float32]:
    """Each feature's log odds, by conditional logit. Each row has the true hand first."""
    (design, uses), sharing = _design(features), _sharing()
    scale = 1 / np.sqrt(uses / features.shape[1] + _ODDS_RIDGE)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        parameters = scaled * scale
        marks = (design @ (sharing @ parameters)).reshape(features.shape[:2])
        logs = scipy.special.log_softmax(marks, axis=1)
        errors = np.exp(logs) - np.eye(1, features.shape[1])
        slope = sharing.T @ (design.T @ errors.ravel()) + _ODDS_RIDGE * parameters
        return _ODDS_RIDGE * (parameters**2).sum() / 2 - logs[:, 0].sum(), slope * scale

    found = scipy.optimize.minimize(
        loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 60}
    )
    return np.asarray(sharing @ (found.x * scale), np.float32)


def fitted_worth(rows: NDArray[np.int16]) -> NDArray[np.float32]:
    """Each feature's worth in points, from what `trials` gave."""
    (design, uses), sharing, means = _design(rows[..., :-1]), _sharing(), rows[..., -1] / _DEALS

    def back(values: Floats) -> Floats:
        by_hand = values.reshape(means.shape)
        centred = by_hand - by_hand.mean(axis=1, keepdims=True)
        return np.asarray(sharing.T @ (design.T @ centred.ravel()))

    def normal(parameters: Floats) -> Floats:
        return back(design @ (sharing @ parameters)) + _RIDGE * parameters

    shape = (sharing.shape[1],) * 2
    parameters, _ = scipy.sparse.linalg.cg(
        scipy.sparse.linalg.LinearOperator(shape, normal, dtype=np.float64),
        back(means),
        maxiter=60,
        M=scipy.sparse.diags(1 / (uses + _RIDGE)),
    )
    return np.asarray(sharing @ parameters, np.float32)
