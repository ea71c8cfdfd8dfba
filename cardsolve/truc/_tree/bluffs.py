"""Which bets are bluffs, over a whole forest.

A bet is for value if the bettor's hand, played face up, would beat more than half of the hands that
the unseen cards could make. Any other bet is a bluff. This rests on the cards alone, so it means
the same under every strategy.
"""

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import WIDTH
from cardsolve.truc._rules.hands import orderings
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._tree.face_up import VALUE_ABOVE, cards_only, forces
from cardsolve.truc._tree.forest import Forest
from cardsolve.truc._tree.graph import CONCEDE, RAISE, RESTE
from cardsolve.truc._tree.sweep import collect


class Bluffs:
    """Finds one seat's bluffs. A bet meets every opposing hand once, where that hand concedes."""

    def __init__(self, forest: Forest, seat: int) -> None:
        self._forest, self._seat = forest, seat
        graph = forest.graph
        margin = np.zeros(len(graph.winner))
        for state, situation in enumerate(graph.situations):
            if situation.conceder == 1 - seat:
                wins = forces(cards_only(situation), graph.ranks, seat, False)
                margin[slice(*graph.tables.cell[state : state + 2])] = wins.ravel() - VALUE_ABOVE
        self._margin = margin[forest.cells]
        self._orderings = np.zeros((HAND_SIZE + 1, graph.tables.hand_count[-1]))
        for size, count in enumerate(graph.tables.hand_count):
            self._orderings[size, :count] = orderings(graph.ranks, size)

    def of(self, block: int) -> NDArray[np.bool_]:
        """By row and lane, whether the action is a bluff."""
        forest, seat = self._forest, self._seat
        shape = forest.blocks[block].shape
        own, other = shape.sides[seat], shape.sides[1 - seat]
        held = forest.graph.tables.held[shape.state[other.node], 1 - seat]
        every_hand = self._orderings[held, other.hand] * (other.edge == CONCEDE)
        margin = np.empty((len(own.node), WIDTH))
        plan = np.repeat(every_hand[:, None], WIDTH, axis=1)
        collect(forest.arrays, block, seat, self._margin, plan, margin)
        return np.isin(own.edge, (RAISE, RESTE))[:, None] & (margin <= 0)
