"""The abstracted exchange as a game in sequence form, with payoffs summed over real deals.

Elder picks a plan for his bucket. Younger picks one for his bucket and the number that Elder took.
"""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._efg.form import SequenceForm
from cardsolve._engine.arrays import Ints, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.bits import size
from cardsolve.piquet._bits.claims import blanche_points, claims_in, declared
from cardsolve.piquet._bits.random import Rng, new_rng
from cardsolve.piquet._bits.talon import from_talon, random_deal
from cardsolve.piquet._model.abstraction import EXCHANGE_BUCKETS, PLANS, Exchange
from cardsolve.piquet._model.plans import cards_taken, discard_for, exchange_bucket
from cardsolve.piquet._open.index import Tablebase
from cardsolve.piquet._open.open_position import likely_count, opening, payoff
from cardsolve.piquet._open.search import Memo, exact_value, new_memo
from cardsolve.piquet._open.stakes import Stakes, point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.rules import ELDERS_SHARE

_PLANS = len(PLANS)
SHAPE = 1 + EXCHANGE_BUCKETS * _PLANS, 1 + ELDERS_SHARE * EXCHANGE_BUCKETS * _PLANS
_UNREACHED = 1e-3


@kernel
def _play_plans(
    table: Tablebase,
    stakes: Stakes,
    memo: Memo,
    exchange: Exchange,
    rng: Rng,
    discards: Ints,
    buckets: Ints,
    values: NDArray[np.int16],
) -> None:
    """For each deal, fill in both buckets and Elder's points ahead by both plans."""
    for deal in range(len(values)):
        first, second, talon = random_deal(rng)
        blanche = blanche_points(first), blanche_points(second)
        buckets[deal, 0], buckets[deal, 1] = exchange_bucket(first), exchange_bucket(second)
        for took in range(ELDERS_SHARE + 1):
            for plan in range(_PLANS):
                discards[took, plan] = discard_for(exchange, plan, second if took else first, took)

        for plan in range(_PLANS):
            thrown = discards[0, plan]
            took = size(thrown)
            elder = (first ^ thrown) | from_talon(talon, 0, took)
            for reply in range(_PLANS):
                his = discards[took, reply]
                same_plan = same_reply = 0  # The first plans that throw the same cards.
                while discards[0, same_plan] != thrown:
                    same_plan += 1
                while discards[took, same_reply] != his:
                    same_reply += 1
                if same_plan < plan or same_reply < reply:
                    values[deal, plan, reply] = values[deal, same_plan, same_reply]
                    continue
                younger = (second ^ his) | from_talon(talon, took, size(his))
                at = opening(
                    elder, younger, declared(blanche, claims_in(elder), claims_in(younger))
                )
                values[deal, plan, reply] = (
                    exact_value(table, stakes, memo, at, 0)
                    if at.pique > 0
                    else payoff(stakes, likely_count(table, at))
                )


def sampled_payoffs(
    exchange: Exchange, deals: int, seeds: tuple[int, ...]
) -> scipy.sparse.csr_array:
    """Elder's points ahead, summed over random deals, by both players' rows."""
    buckets, values = np.zeros((deals, 2), np.int64), np.zeros((deals, _PLANS, _PLANS), np.int16)
    discards = np.zeros((ELDERS_SHARE + 1, _PLANS), np.int64)
    memo, rng = new_memo(), new_rng(*seeds)
    _play_plans(tablebase(), point_stakes(), memo, exchange, rng, discards, buckets, values)
    plans = np.arange(_PLANS)
    took = np.array([cards_taken(plan, 0) for plan in range(_PLANS)])[:, None]
    rows = 1 + buckets[:, 0, None, None] * _PLANS + plans[:, None]
    columns = 1 + ((took - 1) * EXCHANGE_BUCKETS + buckets[:, 1, None, None]) * _PLANS + plans
    places = tuple(np.broadcast_to(each, values.shape).ravel() for each in (rows, columns))
    return scipy.sparse.csr_array((values.ravel().astype(np.int64), places), SHAPE)


def sequence_form(payoffs: scipy.sparse.csr_array) -> SequenceForm:
    """The game with these payoffs."""
    first, second = (
        Treeplex(
            np.zeros(rows // _PLANS, np.uint32), np.arange(1, rows + 1, _PLANS, dtype=np.uint32)
        )
        for rows in SHAPE
    )
    return SequenceForm((first, second), payoffs)


def mix_of(game: SequenceForm, policy: NDArray[np.float64]) -> NDArray[np.float32]:
    """A solved policy as `Exchange.mix`.

    CFR says nothing useful about a number that Elder never takes. There Younger gets his best plan
    against an Elder who takes it with any hand. A bucket that no deal reached gets the first plan.
    """
    mix = policy.reshape(ELDERS_SHARE + 1, EXCHANGE_BUCKETS, _PLANS).copy()
    took = np.array([cards_taken(plan, 0) for plan in range(_PLANS)])
    against_any = -game.payoffs.sum(axis=0)[1:].reshape(ELDERS_SHARE, EXCHANGE_BUCKETS, _PLANS)
    for count in range(1, ELDERS_SHARE + 1):
        if mix[0][:, took == count].sum(axis=1).max() < 1 - _UNREACHED:
            mix[count] = np.eye(_PLANS)[against_any[count - 1].argmax(axis=1)]
    met = np.concatenate([np.diff(game.payoffs.indptr)[1:], against_any.ravel()])
    mix[~met.reshape(mix.shape).any(axis=2)] = np.eye(_PLANS)[0]
    return mix.astype(np.float32)
