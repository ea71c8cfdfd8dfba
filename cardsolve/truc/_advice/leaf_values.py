"""The values with which a seat enters each leaf of a compact strategy, by the tuned walk.

They are what `valuation.py` would find, leaf by leaf, in a hundred times as long.
"""

import numpy as np

from cardsolve._cfr.arrays import WIDTH, Floats
from cardsolve._core.workers import Workers
from cardsolve.truc._advice.valuation import TREMBLE
from cardsolve.truc._rules.hands import pair_chances
from cardsolve.truc._rules.rules import NON_DEALER, Play
from cardsolve.truc._solver.compact import CompactPolicy
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import PublicTree
from cardsolve.truc._tree.sweeps import RealisationPlan

# The walk takes what a hand's own cards rule out away from a total, in single precision. If less
# than this part of the opponent's range is left, that is mostly error, so any hand is supposed.
_LEAST_LEFT = 1e-4


def _paying_for_the_round(payoffs: Payoffs, seat: int) -> Payoffs:
    """Payoffs by which `seat` gets 1 more for taking the round than for any other end."""
    won, lost = (1.0, 0.0) if seat == NON_DEALER else (0.0, -1.0)
    stakes = payoffs.won
    return payoffs._replace(
        won=dict.fromkeys(stakes, won), lost=dict.fromkeys(stakes, lost), void=0.0
    )


def leaf_entries(
    payoffs: Payoffs,
    tree: PublicTree,
    policy: Policy,
    seat: int,
    ranges: tuple[Floats, Floats],
    round_chance: bool,
) -> dict[Play, Floats]:
    """By the actions from the tree's root to each leaf, its `Valuation.entry`.

    `ranges` are the seat's own at the root, and what it believes of its opponent's.
    """
    paid = _paying_for_the_round(payoffs, seat) if round_chance else payoffs
    void = 0.0 if round_chance else payoffs.for_seat(seat, payoffs.void)
    ends = paid.by_result(seat)[:, list(paid.won)]
    extremes = (0, 1) if round_chance else (ends.min(), ends.max())
    compact = CompactPolicy(payoffs, tree, policy, paid)
    own = RealisationPlan(tree, seat, policy, 0, ranges[0])
    opponent = RealisationPlan(tree, 1 - seat, policy, TREMBLE, ranges[1])

    def entries(block: int) -> dict[Play, Floats]:
        branches = tree.blocks[block].branches
        chances = np.zeros((*pair_chances(tree.copies, (0, 1), 2).shape, WIDTH))
        for lane, branch in enumerate(branches):
            chances[:, :, lane] = pair_chances(tree.copies, branch.played, 2)
        possible = np.where(chances.any(axis=0), 1.0, 0.0)

        def expected_against(plan: Floats) -> Floats:
            values = compact.leaf_values(block, seat, plan, responding=False)
            if not round_chance:  # A hand that never comes here makes the best of it.
                best = compact.leaf_values(block, seat, plan, responding=True)
                values = np.where(own.of(block) > 0, values, best)
            expected: Floats = values / (chances * plan).sum(axis=1) + void
            return expected.clip(*extremes)

        with np.errstate(all="ignore"):
            believed = opponent.of(block) * possible
            reach, most = (chances * believed).sum(axis=1), believed.max(axis=0)
            expected = expected_against(np.where(believed > 1e-12 * most, believed / most, 0))
            if (blocked := reach < _LEAST_LEFT * chances.max(axis=1) * most).any():
                expected = np.where(blocked, expected_against(possible), expected)
            found = np.stack([np.where(reach > 0, expected * reach, 0), reach])
        return {branch.history: found[:, :, lane] for lane, branch in enumerate(branches)}

    with Workers() as workers:
        by_block = workers.map(entries, tree.leaves)
    return {history: entry for block in by_block for history, entry in block.items()}
