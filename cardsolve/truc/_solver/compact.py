"""Policies that stay in the reduced game's rows, for rounds whose real tree is too large to unfold.

At 0-0 Truco has some 250 million rows, and general sweeps over them take longer than solving.
So its policy keeps the real game's rows only in the first trick. Each leaf has the reduced game's,
with its last bets settled, and is turned into the real game's when somebody asks about it. The
tuned walk values the leaves, in single precision, for any payoffs. Its best response may still take
every action of the tree, for the reduced game leaves out only what a best response never needs.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardsolve._cfr.arrays import WIDTH, BySequence, Floats
from cardsolve._cfr.loop import Certified
from cardsolve._cfr.treeplex import sweep_best_response, sweep_values
from cardsolve._core.workers import Workers
from cardsolve.truc._solver.decisions import EXPLOIT, FOLLOW, STORE
from cardsolve.truc._solver.layout import trunk_payoffs
from cardsolve.truc._solver.leaves import Leaves
from cardsolve.truc._solver.policy import round_off
from cardsolve.truc._solver.reduced import Settled, expand, state_table
from cardsolve.truc._solver.settings import CERTAIN, Policy
from cardsolve.truc._tree.graph import LEVELS
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Part, PublicTree, Subtree, unfold
from cardsolve.truc._tree.sweeps import RealisationPlan, sweep

# Bounds are widened by this, which is several times the error of single precision in any test.
_ROUNDING_ERROR = 2e-7


def store_leaves(
    leaves: Leaves,
    sums: BySequence,
    plans: Sequence[RealisationPlan],
    least: float,
    policy: Policy,
    workers: Workers,
) -> None:
    """Round the average strategy of each leaf into a `policy` whose trunk has given the `plans`."""

    def store(block: int) -> None:
        weights = sums[leaves.rows[block]].copy()
        for seat in (0, 1):
            leaves.walk(block, seat, STORE, plans[1 - seat].of(block), weights, least=least)
        weights += 0.5
        policy[leaves.rows[block]] = weights

    workers.map(store, leaves.rows)


class CompactPolicy:
    """Both seats' strategies over a compact tree, to be valued.

    Args:
        solved_for: The payoffs that the strategies were found for.
        payoffs: Those to value them by, if they are others.
    """

    def __init__(
        self, solved_for: Payoffs, tree: PublicTree, policy: Policy, payoffs: Payoffs | None = None
    ) -> None:
        self._payoffs, self._tree, self._policy = payoffs or solved_for, tree, policy
        states = state_table(self._payoffs).copy()
        states["last"]["bets_winners"] = state_table(solved_for)["last"]["bets_winners"]
        self._leaves = Leaves(tree, states)

    def leaf_values(self, block: int, seat: int, reach: Floats, responding: bool) -> Floats:
        """The seat's counterfactual values on entering a leaf, measured from a void round's."""
        if not reach.any():
            return np.zeros(reach.shape)
        weights = self._policy[self._leaves.rows[block]].astype(np.float32)
        mode = EXPLOIT if responding else FOLLOW
        return self._leaves.walk(block, seat, mode, reach, weights).astype(np.float64)

    def values(self, seat: int, responding: bool, workers: Workers, against: Any = 1.0) -> Floats:
        """The same for the seat's rows in the first block, `against` a range at the root."""
        tree, payoffs, found = self._tree, self._payoffs, []
        opponent = RealisationPlan(tree, 1 - seat, self._policy, root_range=against)

        def back_up(part: Part, values: Floats) -> None:
            if responding:
                sweep_best_response(part.treeplex, values)
            else:
                sweep_values(part.treeplex, self._policy[part.rows], values)
            if part.block == 0:
                found.append(values[:, 0].copy())

        def leaf_values(block: int) -> Floats:
            return self.leaf_values(block, seat, opponent.of(block), responding)

        sweep(opponent, [trunk_payoffs(payoffs, tree)[seat]], back_up, workers, leaf_values)
        return found[0]

    def _value(self, seat: int, responding: bool, workers: Workers) -> float:
        """The non-dealer's value of a whole round, by one seat's values."""
        orderings = self._tree.orderings[seat]
        earned = math.fsum(self.values(seat, responding, workers)[: len(orderings)] * orderings)
        if responding:
            earned += _ROUNDING_ERROR * max(self._payoffs.won.values())
        return self._payoffs.void + (-earned if seat else earned)

    def guarantee(self, seat: int, workers: Workers) -> float:
        """The non-dealer's value when `seat` keeps to the policy and the other best responds."""
        bound, payoffs = self._value(1 - seat, True, workers), self._payoffs
        return min(max(bound, min(payoffs.lost.values())), max(payoffs.won.values()))

    def certify(self, workers: Workers) -> Certified:
        """Find the policy's value, and its bounds."""
        lower, upper = (self.guarantee(seat, workers) for seat in (0, 1))
        value = min(max(self._value(0, False, workers), lower), upper)
        return Certified(self._policy, value, lower, upper)


def _real_rows(payoffs: Payoffs, subtree: Subtree, stored: BySequence) -> list[Policy]:
    """By seat, a block's stored weights over its rows in the real game."""
    weights = stored.astype(np.float32)
    real = expand(payoffs, subtree, Settled(weights, weights, 1, np.float32(CERTAIN)))
    return [round_off(subtree.seats[seat], real[seat]) for seat in (0, 1)]


def real_leaf(payoffs: Payoffs, state: int, by_seat: Sequence[Policy]) -> list[Policy]:
    """Turn one leaf's weights, in file order, into those of the real game."""
    subtree = unfold(payoffs.graph, state, LEVELS - 1)
    stored = np.zeros((sum(map(len, by_seat)), WIDTH), np.uint16)
    stored[:, 0] = np.concatenate(by_seat)
    real = zip(_real_rows(payoffs, subtree, stored), subtree.seats, strict=True)
    return [weights[sequences.entries :, 0].copy() for weights, sequences in real]


def real_policy(payoffs: Payoffs, compact: PublicTree, policy: Policy) -> Policy:
    """Turn a whole round's policy into one over its real tree, which has the same blocks."""
    tree = payoffs.tree
    real = np.zeros((tree.row_count, WIDTH), np.uint16)
    real[: tree.trunk_rows] = policy[: tree.trunk_rows]

    def expand_block(block: int) -> None:
        (subtree, _, rows), (first, second) = tree.blocks[block], compact.blocks[block].rows
        stored = policy[first.start : second.stop]
        real[rows[0]], real[rows[1]] = _real_rows(payoffs, subtree, stored)

    with Workers() as workers:
        workers.map(expand_block, tree.leaves)
    return real
