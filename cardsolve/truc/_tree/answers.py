"""What the cards alone say to a player who must answer a bet.

If no hand that the opponent may hold is a RISK, he can force the round, and must not concede. If
none gives HOPE, the opponent can force it before he could bluff, and he must not accept.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve.truc._rules.rules import Situation
from cardsolve.truc._tree.face_up import cards_only, forces
from cardsolve.truc._tree.payoffs import Payoffs, needs_at

RISK, HOPE = 1, 2


@functools.cache
def _by_the_cards(cards: Situation, ranks: int, bet_left: bool) -> NDArray[np.int8]:
    risk = ~forces(cards, ranks, 1 - cards.due, False)
    hope = ~forces(cards, ranks, cards.due, bet_left)
    return (risk * RISK + hope * HOPE).astype(np.int8).ravel()


@remember(8)
def reasons_to_answer(payoffs: Payoffs) -> NDArray[np.int8]:
    """By cell of each concession, the RISK and HOPE that the pair of hands gives the conceder."""
    graph = payoffs.graph
    needs = payoffs.score and needs_at(payoffs.score, payoffs.rules)
    reasons, starts = np.zeros(len(graph.winner), np.int8), graph.tables.cell.tolist()
    for state, situation in enumerate(graph.situations):
        if situation.conceder is None:
            continue
        cells = slice(starts[state], starts[state + 1])
        if needs and situation.stake >= needs[situation.due]:
            reasons[cells] = HOPE  # To concede is to lose the game.
        else:
            bet_left = situation.ceiling is None or situation.offered < situation.ceiling
            reasons[cells] = _by_the_cards(cards_only(situation), graph.ranks, bet_left)
    return reasons
