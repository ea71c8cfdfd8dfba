"""Fit the terms of a discard to real deals: to what it is worth, and to how likely it is.

Worth is by ridge regression. Only differences between discards from one hand matter, so each hand's
mean is taken out. Each round tries the discards that the last one thought promising, against an
opponent who discards by it.
"""

import functools

import numpy as np
import scipy.optimize
import scipy.sparse
import scipy.sparse.linalg
import scipy.special
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.bits import PACK_MASK, first_subset, next_subset
from cardsolve.piquet._bits.random import Rng, draw_cards, new_rng, uniform
from cardsolve.piquet._model.abstraction import SPLITS, TERMS, TERMS_IN_A_HAND, Exchange
from cardsolve.piquet._model.draws import Discarder, deal_out, estimate_draws, new_deals
from cardsolve.piquet._model.plans import terms_of, worth_of
from cardsolve.piquet._open.index import Tablebase
from cardsolve.piquet._open.stakes import Stakes, point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import HAND_SIZE, TALON_SIZE
from cardsolve.piquet._rules.rules import ELDERS_SHARE

_TRIED, _DEALS = 12, 24  # For each hand.
_SPREAD = 1.5  # Points: a discard is e times less likely to be tried for each so many it loses.
_RIDGE, _ODDS_RIDGE = 30.0, 20.0  # Chosen penalties: a term needs about so many uses to count.
_SHARED = 5.0  # How much freer a term is when many ways to split a suit share it.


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
    discards, marks, deals, values = workspace
    for row in range(len(rows)):
        hand = draw_cards(PACK_MASK, HAND_SIZE, rng)
        took = (ELDERS_SHARE - (uniform(rng) < 0.2)) * seat
        count = (TALON_SIZE - took if seat else ELDERS_SHARE) - (uniform(rng) < 0.2)
        marks[:] = -np.inf
        thrown = first_subset(hand, count)
        while thrown >= 0:  # The best few after Gumbel noise are a sample without replacement.
            noise = -_SPREAD * np.log(-np.log(uniform(rng) + 1e-300))
            mark, least = worth_of(exchange.worth[seat], hand, thrown) + noise, 0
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
                rows[row, at, TERMS_IN_A_HAND] += values[deal, at]
            for column, term in enumerate(terms_of(hand ^ discards[at], discards[at])):
                rows[row, at, column] = term


def trials(exchange: Exchange, seat: int, hands: int, seeds: tuple[int, ...]) -> NDArray[np.int16]:
    """For some discards from each of some random hands: their terms, then their summed payoff."""
    rows = np.zeros((hands, _TRIED, TERMS_IN_A_HAND + 1), np.int16)
    values = np.zeros((_DEALS, _TRIED), np.float32)
    workspace = np.zeros(_TRIED, np.int64), np.zeros(_TRIED), new_deals(_DEALS), values
    _try_discards(tablebase(), point_stakes(), exchange, seat, new_rng(*seeds), workspace, rows)
    return rows


@functools.cache
def _sharing() -> scipy.sparse.csr_array:
    """Terms from parameters. A suit's term adds its own to those of its holding and its lengths."""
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
    rest = _SHARED * scipy.sparse.identity(TERMS - 2 * SPLITS)
    return scipy.sparse.csr_array(scipy.sparse.block_diag([suit, suit, rest]))


def _design(terms: NDArray[np.int16]) -> tuple[scipy.sparse.csr_array, Floats]:
    """A row of terms for each discard, and how often each parameter is used."""
    starts = np.arange(0, terms.size + 1, TERMS_IN_A_HAND)
    design = scipy.sparse.csr_array(
        (np.ones(terms.size), terms.ravel(), starts), (len(starts) - 1, TERMS)
    )
    return design, _sharing().power(2).T @ np.bincount(terms.ravel(), minlength=TERMS)


def fitted_odds(terms: NDArray[np.int16]) -> NDArray[np.float32]:
    """The log odds of each term, by conditional logit. Each row has the true hand first."""
    (design, uses), sharing = _design(terms), _sharing()
    scale = 1 / np.sqrt(uses / terms.shape[1] + _ODDS_RIDGE)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        parameters = scaled * scale
        marks = (design @ (sharing @ parameters)).reshape(terms.shape[:2])
        logs = scipy.special.log_softmax(marks, axis=1)
        errors = np.exp(logs) - np.eye(1, terms.shape[1])
        slope = sharing.T @ (design.T @ errors.ravel()) + _ODDS_RIDGE * parameters
        return _ODDS_RIDGE * (parameters**2).sum() / 2 - logs[:, 0].sum(), slope * scale

    found = scipy.optimize.minimize(
        loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 60}
    )
    return np.asarray(sharing @ (found.x * scale), np.float32)


def fitted_worth(rows: NDArray[np.int16]) -> NDArray[np.float32]:
    """The worth of each term in points, from what `trials` gave."""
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
