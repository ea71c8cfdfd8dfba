"""The values with which a seat enters each leaf of a compact strategy, by the tuned walk.

They are what `valuation.py` would find, leaf by leaf, in a hundred times as long.
"""

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._core.workers import Workers
from cardsolve.truc._advice.valuation import TREMBLE
from cardsolve.truc._rules.hands import pair_chances
from cardsolve.truc._rules.rules import NON_DEALER, Play
from cardsolve.truc._solver.compact import CompactPolicy
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import PublicTree
from cardsolve.truc._tree.sweeps import RealisationPlan

# Single precision cannot hold a tremble beside the likeliest opposing hand, so every hand gets this
# part of that one's reach. It decides the values only where the seat's cards rule the others out.
_LEAST_BELIEF = 1e-5


def _paying_for_the_round(payoffs: Payoffs, seat: int) -> Payoffs:
    """Payoffs by which `seat` gets 1 more for taking the round than for any other end."""
    won, lost = (1.0, 0.0) if seat == NON_DEALER else (0.0, -1.0)
    stakes = payoffs.won
    return payoffs._replace(won=dict.fromkeys(stakes, won), lost=dict.fromkeys(stakes, lost), void=0.0)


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
    compact = CompactPolicy(payoffs, tree, policy, paid)
    own = RealisationPlan(tree, seat, policy, 0, ranges[0])
    opponent = RealisationPlan(tree, 1 - seat, policy, TREMBLE, ranges[1])

    def entries(block: int) -> dict[Play, Floats]:
        branches, believed = tree.blocks[block].branches, opponent.of(block)
        chances = np.stack([pair_chances(tree.copies, each.played, 2) for each in branches], axis=2)
        lanes, possible = slice(len(branches)), chances.any(axis=0)
        exact, floored = believed[:, lanes] * possible, np.zeros(believed.shape)
        with np.errstate(all="ignore"):
            floored[:, lanes] = np.where(possible, exact / exact.max(axis=0) + _LEAST_BELIEF, 0)
            floored = np.nan_to_num(floored)
            values = compact.leaf_values(block, seat, floored, responding=False)
            if not round_chance:  # A hand that never comes here makes the best of it.
                best = compact.leaf_values(block, seat, floored, responding=True)
                values = np.where(own.of(block) > 0, values, best)
            reach = (chances * exact).sum(axis=1)
            expected = values[:, lanes] / (chances * floored[:, lanes]).sum(axis=1) + void
            found = np.stack([np.where(reach > 0, expected * reach, 0), reach])
        return {branch.history: found[:, :, lane] for lane, branch in enumerate(branches)}

    with Workers() as workers:
        by_block = workers.map(entries, tree.leaves)
    return {history: entry for block in by_block for history, entry in block.items()}
