"""The abstracted exchange as a game in sequence form, with payoffs summed over real deals.

Elder picks a plan for his class. Younger picks one for his class and the number that Elder took.
"""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._core.jit import kernel
from cardsolve._core.treeplex import Treeplex
from cardsolve._efg.tree import SequenceForm
from cardsolve.piquet._bits import Dice, Ints, dice_for, size
from cardsolve.piquet._index import Tablebase
from cardsolve.piquet._plans import (
    CLASSES,
    PLANS,
    Exchange,
    cards_taken,
    class_of,
    discard_for,
)
from cardsolve.piquet._position import likely_count, opening, payoff
from cardsolve.piquet._search import Memo, exact_value, new_memo
from cardsolve.piquet._showdown import blanche_points, claims_in, declared
from cardsolve.piquet._stakes import Stakes, stakes_at
from cardsolve.piquet._tablebase import tablebase
from cardsolve.piquet._talon import from_talon, random_deal
from cardsolve.piquet._view import ELDERS_SHARE

_PLANS = len(PLANS)
SHAPE = 1 + CLASSES * _PLANS, 1 + ELDERS_SHARE * CLASSES * _PLANS
_UNREACHED = 1e-3


@kernel
def _play_plans(
    table: Tablebase,
    stakes: Stakes,
    memo: Memo,
    exchange: Exchange,
    dice: Dice,
    discards: Ints,
    classes: Ints,
    values: NDArray[np.int16],
) -> None:
    """For each deal, fill in both classes and Elder's points ahead by both plans."""
    for deal in range(len(values)):
        first, second, talon = random_deal(dice)
        blanche = blanche_points(first), blanche_points(second)
        classes[deal, 0], classes[deal, 1] = class_of(first), class_of(second)
        for took in range(ELDERS_SHARE + 1):
            for plan in range(_PLANS):
                discards[took, plan] = discard_for(exchange, plan, second if took else first, took)

        for plan in range(_PLANS):
            thrown = discards[0, plan]
            took = size(thrown)
            elder = first ^ thrown | from_talon(talon, 0, took)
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
                younger = second ^ his | from_talon(talon, took, size(his))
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
    classes, values = np.zeros((deals, 2), np.int64), np.zeros((deals, _PLANS, _PLANS), np.int16)
    discards = np.zeros((ELDERS_SHARE + 1, _PLANS), np.int64)
    how = tablebase(), stakes_at(None), new_memo(), exchange, dice_for(*seeds)
    _play_plans(*how, discards, classes, values)
    plans = np.arange(_PLANS)
    took = np.array([cards_taken(plan, 0) for plan in range(_PLANS)])[:, None]
    rows = 1 + classes[:, 0, None, None] * _PLANS + plans[:, None]
    columns = 1 + ((took - 1) * CLASSES + classes[:, 1, None, None]) * _PLANS + plans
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
    return SequenceForm((first, second), ({}, {}), payoffs)


def mix_of(game: SequenceForm, policy: NDArray[np.float64]) -> NDArray[np.float32]:
    """A solved policy as `Exchange.mix`.

    CFR says nothing useful about a number that Elder never takes. There Younger gets his best plan
    against an Elder who takes it with any hand. A class that no deal reached gets the first plan.
    """
    mix = policy.reshape(ELDERS_SHARE + 1, CLASSES, _PLANS).copy()
    took = np.array([cards_taken(plan, 0) for plan in range(_PLANS)])
    against_any = -game.payoffs.sum(axis=0)[1:].reshape(ELDERS_SHARE, CLASSES, _PLANS)
    for count in range(1, ELDERS_SHARE + 1):
        if mix[0][:, took == count].sum(axis=1).max() < 1 - _UNREACHED:
            mix[count] = np.eye(_PLANS)[against_any[count - 1].argmax(axis=1)]
    met = np.concatenate([np.diff(game.payoffs.indptr)[1:], against_any.ravel()])
    mix[~met.reshape(mix.shape).any(axis=2)] = np.eye(_PLANS)[0]
    return mix.astype(np.float32)
