"""How often each seat bets and bluffs in a solved round.

A bet is for value if the bettor's hand, played face up, would beat more than half of the hands that
the unseen cards could make. Any other bet is a bluff. This rests on the cards alone, so it means
the same under every strategy.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH
from cardsolve._core.public import public
from cardsolve.truc._advice.solution import Solution, checked_solution
from cardsolve.truc._rules.hands import VALUE_ABOVE, orderings, wins_face_up
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS
from cardsolve.truc._tree.graph import CONCEDE, RAISE, RESTE
from cardsolve.truc._tree.public_tree import PublicTree
from cardsolve.truc._tree.sweeps import terminal_values


@public
class Betting(NamedTuple):
    """One seat's bets in one trick. Each figure is the expected number in a round.

    Attributes:
        seat: "non-dealer" or "dealer".
        trick: 1, 2 or 3.
        turns: The turns at which it could bet.
        bets: Those at which it does.
        bluffs: The bets made with a hand that beats at most half of all hands face up.

    Examples:
        >>> from cardsolve import truc
        >>> first = truc.betting(truc.solution_at((10, 8)))[0]
        >>> first.seat, first.trick, round(first.turns, 2)
        ('non-dealer', 1, 1.0)
    """

    seat: str
    trick: int
    turns: float
    bets: float
    bluffs: float


@public
def betting(solution: Solution) -> list[Betting]:
    """Count how often each seat bets and bluffs, when both keep to the policy.

    Args:
        solution: A solved round.

    Returns:
        A row for each seat and trick.

    Raises:
        InputError: If `solution` is not a solved round.

    Examples:
        >>> from cardsolve import truc
        >>> rows = truc.betting(truc.solution_at((10, 8)))
        >>> round(sum(row.bluffs for row in rows if row.seat == "dealer"), 2)
        0.3
    """
    analysed = checked_solution(solution)._advised
    tree, found = analysed.tree, []
    for seat in (0, 1):
        totals = np.zeros((3, HAND_SIZE + 1))
        for (part, analysis), bluffs in zip(analysed.parts(seat), _bluffs(tree, seat), strict=True):
            sequences = part.sequences
            taken = analysis.reach * sequences.probabilities(analysis.weights)
            bets = np.where(np.isin(sequences.edge, (RAISE, RESTE))[:, None], taken, 0)
            turns = np.where((sequences.edge == RAISE)[:, None], analysis.reach, 0)
            for total, rows in zip(totals, (turns, bets, np.where(bluffs, bets, 0)), strict=True):
                total += np.bincount(tree.graph.tricks[sequences.state], rows.sum(1), HAND_SIZE + 1)
        found += [Betting(SEATS[seat], t + 1, *totals[:, t].tolist()) for t in range(HAND_SIZE)]
    return found


def _bluffs(tree: PublicTree, seat: int) -> Iterator[NDArray[np.bool_]]:
    """Block by block, whether each of the seat's rows would be a bluff, if it is a bet.

    A bet has one terminal with each opposing hand, at which that hand concedes. So if every hand
    concedes, and the payoff is the face-up result less a half, a bluff is a bet that earns nothing.
    """
    graph = tree.graph
    margin = np.zeros(len(graph.winner))
    for state, situation in enumerate(graph.situations):
        if situation.conceder == 1 - seat:
            wins = wins_face_up(situation, graph.ranks, seat)
            margin[graph.outcomes(state)] = wins.ravel() - VALUE_ABOVE
    paid = margin[tree.outcomes]
    dealt = np.zeros((HAND_SIZE + 1, graph.tables.hand_count[-1]))  # By cards held and hand.
    for size, count in enumerate(graph.tables.hand_count):
        dealt[size, :count] = orderings(graph.ranks, size)

    for number, block in enumerate(tree.blocks):
        other = block.subtree.seats[1 - seat]
        every_hand = dealt[graph.tables.held[other.state, 1 - seat], other.hand]
        plan = np.repeat(np.where(other.edge == CONCEDE, every_hand, 0)[:, None], WIDTH, axis=1)
        earned = np.empty((block.subtree.seats[seat].row_count, WIDTH))
        terminal_values(tree.flat, number, seat, paid, plan, earned)
        yield earned <= 0
