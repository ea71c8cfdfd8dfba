"""How often each seat bets and bluffs in a solved round."""

from typing import NamedTuple

import numpy as np

from cardsolve._core.public import public
from cardsolve.truc._advice.row_labels import bluffs
from cardsolve.truc._advice.solution import Solution, checked_solution
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS
from cardsolve.truc._tree.graph import BETS, RAISE, RERAISE


@public
class Betting(NamedTuple):
    """One seat's bets in one trick. Each figure is the expected number in a round.

    Attributes:
        seat: "non-dealer" or "dealer".
        trick: 1, 2 or 3.
        turns: The turns at which it could bet, or in Truco raise in reply.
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
        for (part, analysis), is_bluff in zip(
            analysed.parts(seat), bluffs(tree, seat), strict=True
        ):
            sequences = part.sequences
            taken = analysis.reach * sequences.probabilities(analysis.weights)
            bets = np.where(np.isin(sequences.edge, BETS)[:, None], taken, 0)
            turns = np.where(np.isin(sequences.edge, (RAISE, RERAISE))[:, None], analysis.reach, 0)
            for total, rows in zip(totals, (turns, bets, np.where(is_bluff, bets, 0)), strict=True):
                total += np.bincount(tree.graph.tricks[sequences.state], rows.sum(1), HAND_SIZE + 1)
        found += [Betting(SEATS[seat], t + 1, *totals[:, t].tolist()) for t in range(HAND_SIZE)]
    return found
