"""What the cards alone say of every row of a round's tree: the hand as dealt, and the bluffs.

A bet is for value if the bettor's hand, played face up, would beat more than half of the hands that
the unseen cards could make. Any other bet is a bluff. So a bluff is the same under every strategy.

Each function yields an array for each block in turn, by one seat's row and by lane.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH
from cardsolve.truc._rules.hands import VALUE_ABOVE, orderings, wins_face_up
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._tree.graph import CONCEDE, RAISE, RESTE
from cardsolve.truc._tree.public_tree import PublicTree, entry_rows
from cardsolve.truc._tree.sweeps import terminal_values


def dealt_hands(tree: PublicTree, seat: int) -> Iterator[NDArray[np.int16]]:
    """The number of the hand that the seat was dealt. Each row inherits it from its parent."""
    in_trunk = np.zeros((tree.trunk_rows, WIDTH), np.int16)
    for part in tree.parts[seat]:
        if part.block == 0:
            entering = np.indices((part.sequences.entries, WIDTH), np.int16)[0]
        else:
            entering = in_trunk.take(tree.links(part.block, seat))
        dealt = entering[entry_rows(part.treeplex)]
        if part.block in tree.trunk:
            in_trunk[part.rows] = dealt
        yield dealt


def bluffs(tree: PublicTree, seat: int) -> Iterator[NDArray[np.bool_]]:
    """Whether the row's action is a bet, and a bluff.

    A bet has one terminal with each opposing hand, at which that hand concedes. So if every hand
    concedes, and the payoff is the face-up result less a half, a bluff is a bet that earns nothing.
    """
    graph = tree.graph
    margin = np.zeros(len(graph.winner))
    for state, situation in enumerate(graph.situations):
        if situation.conceder == 1 - seat:
            wins = wins_face_up(situation, seat)
            margin[graph.outcomes(state)] = wins.ravel() - VALUE_ABOVE
    paid = margin[tree.outcomes]
    dealt = np.zeros((HAND_SIZE + 1, graph.tables.hand_count[-1]))  # By cards held and hand.
    for size, count in enumerate(graph.tables.hand_count):
        dealt[size, :count] = orderings(graph.ranks, size)

    for number, block in enumerate(tree.blocks):
        own, other = block.subtree.seats[seat], block.subtree.seats[1 - seat]
        every_hand = dealt[graph.tables.held[other.state, 1 - seat], other.hand]
        plan = np.repeat(np.where(other.edge == CONCEDE, every_hand, 0)[:, None], WIDTH, axis=1)
        earned = np.empty((own.row_count, WIDTH))
        terminal_values(tree.flat, number, seat, paid, plan, earned)
        yield np.isin(own.edge, (RAISE, RESTE))[:, None] & (earned <= 0)
