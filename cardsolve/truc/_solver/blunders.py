"""Actions that no belief about the opponent can justify.

CFR stops learning at a position once the opponent stops going there, and may leave anything behind.
A policy is therefore cleared of these:

- conceding with a hand that can force the round against every hand the opponent may hold;
- conceding the game;
- accepting when every such hand can force the round before one could bluff.

A raise that puts the whole game at stake is also folded into the reste that it amounts to.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.jit import kernel
from cardsolve._engine.lanes import cursor, if_positive, zero
from cardsolve._engine.treeplex import Rows
from cardsolve.truc._rules.rules import Situation
from cardsolve.truc._tree.face_up import cards_only, forces
from cardsolve.truc._tree.forest import FlatForest
from cardsolve.truc._tree.graph import ACCEPT, CONCEDE, RAISE, RESTE, Graph
from cardsolve.truc._tree.payoffs import Payoffs, needs_at

# What a pair of hands gives the player who answers a bet: a reason to concede, a reason to accept.
_RISK, _HOPE = 1, 2
# How a row is treated.
_FREE, _CONCESSION, _SAME_AS_NEXT = range(3)


@functools.cache
def _reasons(cards: Situation, ranks: int, bet_left: bool) -> NDArray[np.int8]:
    """By cell, the reasons of the player who answers a bet made before the next card."""
    risk = ~forces(cards, ranks, 1 - cards.due, False)
    hope = ~forces(cards, ranks, cards.due, bet_left)
    return (risk * _RISK + hope * _HOPE).astype(np.int8).ravel()


@functools.lru_cache(maxsize=3)
def _treatments(graph: Graph) -> NDArray[np.int8]:
    """By state and edge, how a row is treated."""
    child = graph.tables.child
    treatment = np.full(child.shape, _FREE, np.int8)
    treatment[:, CONCEDE] = _CONCESSION
    for state in np.flatnonzero(child[:, RESTE] >= 0):
        if child[child[state, RAISE], ACCEPT] == child[child[state, RESTE], ACCEPT]:
            treatment[state, RAISE] = _SAME_AS_NEXT
    return treatment


@kernel
def _clear(
    forest: FlatForest,
    block: int,
    seat: int,
    treatments: NDArray[np.int8],
    reasons: NDArray[np.int8],
    strategy: Rows,
) -> None:
    weights = cursor(strategy)
    span = forest.spans[block, seat]
    starts, chance = forest.starts[span.start :], cursor(forest.chance) + span.chance
    for row in range(len(treatments)):
        if treatments[row] == _SAME_AS_NEXT:
            weights[row + 1] += weights[row]
            weights[row] = 0.0
        elif treatments[row] == _CONCESSION:
            risk = hope = zero(chance)
            for meeting in range(starts[row], starts[row + 1]):
                possible = chance[forest.pool[meeting]]
                risk += possible * (reasons[meeting] & _RISK)
                hope += possible * (reasons[meeting] & _HOPE)
            accept, concede = weights[row - 1], weights[row]
            weights[row - 1] = if_positive(hope, if_positive(risk, accept, 1.0), 0.0)
            weights[row] = if_positive(risk, if_positive(hope, concede, 1.0), 0.0)


class Blunders:
    """Finds the blunders of one round."""

    def __init__(self, payoffs: Payoffs) -> None:
        self._forest = payoffs.forest
        graph = self._forest.graph
        needs = payoffs.score and needs_at(payoffs.score, payoffs.rules)
        reasons = np.zeros(len(graph.winner), np.int8)
        for state, situation in enumerate(graph.situations):
            if situation.conceder is None:
                continue
            cells = slice(*graph.tables.cell[state : state + 2])
            if needs and situation.stake >= needs[situation.due]:
                reasons[cells] = _HOPE
            else:
                bet_left = situation.ceiling is None or situation.offered < situation.ceiling
                reasons[cells] = _reasons(cards_only(situation), graph.ranks, bet_left)
        self._reasons = reasons[self._forest.cells]

    def clear(self, block: int, seat: int, weights: Rows) -> None:
        """Zero the blunders among one seat's weights in a block."""
        shape = self._forest.blocks[block].shape
        side = shape.sides[seat]
        treatments = _treatments(self._forest.graph)[shape.state[side.node], side.edge]
        treatments[: side.entries] = _FREE
        _clear(self._forest.arrays, block, seat, treatments, self._reasons, weights)
