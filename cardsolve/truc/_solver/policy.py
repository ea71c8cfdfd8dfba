"""The policy that users get: CFR's average, cleared of dominated actions, rounded and certified.

CFR stops learning at a node once the opponent stops going there, and may leave anything behind. So
every action that `_tree/dominance.py` rules out is removed.
"""

import itertools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, BySequence, Treeplex
from cardsolve._cfr.jit import kernel
from cardsolve._cfr.loop import Certified
from cardsolve._cfr.simd import if_positive, pointer, zero
from cardsolve._cfr.treeplex import infoset_best_value, probability, regret_matching, sequences_at
from cardsolve._core.workers import Workers
from cardsolve.truc._rules.rules import DEALER
from cardsolve.truc._solver.settings import CERTAIN, ROUGH, Policy
from cardsolve.truc._tree.dominance import (
    DOMINATED,
    MAY_LOSE,
    MAY_WIN,
    SAME_AS_RESTE,
    UNDOMINATED,
    dominated_bets,
    prospects_of_accepting,
    rows_as_reste,
    with_restes,
)
from cardsolve.truc._tree.graph import CONCEDE, RERAISE
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import FlatTree, PublicTree, Sequences
from cardsolve.truc._tree.sweeps import RealisationPlan, expected_values, guarantee

ByBlock = Callable[[int], tuple[BySequence, BySequence]]  # It gives each seat's weights in a block.

# Beside the verdicts of `dominated_bets`, these mark a row that concedes. After the second, the
# next row raises.
_CONCESSION, _CONCESSION_OR_RAISE = -1, -2


@kernel
def _clear(
    tree: FlatTree,
    block: int,
    seat: int,
    verdicts: NDArray[np.int8],
    prospects: NDArray[np.int8],
    strategy: BySequence,
) -> None:
    weights = pointer(strategy)
    span = tree.spans[block, seat]
    starts, chance = tree.starts[span.start :], pointer(tree.chance) + span.chance
    for row in range(len(verdicts)):
        if verdicts[row] == SAME_AS_RESTE:
            weights[row + 1] += weights[row]
            weights[row] = 0.0
        elif verdicts[row] == DOMINATED:
            weights[row] = 0.0
        elif verdicts[row] in (_CONCESSION, _CONCESSION_OR_RAISE):
            may_lose = may_win = zero(chance)
            for terminal in range(starts[row], starts[row + 1]):
                possible = chance[tree.both_hands[terminal]]
                may_lose += possible * (prospects[terminal] & MAY_LOSE)
                may_win += possible * (prospects[terminal] & MAY_WIN)
            accept, concede = weights[row - 1], weights[row]
            both = zero(weights) + 1.0
            if verdicts[row] == _CONCESSION_OR_RAISE and verdicts[row + 1] == UNDOMINATED:
                both = if_positive(weights[row + 1], accept + concede, both)
            weights[row - 1] = if_positive(may_win, if_positive(may_lose, accept, both), 0.0)
            weights[row] = if_positive(may_lose, if_positive(may_win, concede, both), 0.0)


class DominatedActions:
    """The dominated actions in one tree."""

    def __init__(self, payoffs: Payoffs, tree: PublicTree) -> None:
        self._tree, self._prospects = tree, prospects_of_accepting(payoffs).take(tree.outcomes)
        self._verdicts = dominated_bets(payoffs).copy()
        may_raise = payoffs.graph.tables.child[:, RERAISE] >= 0
        self._verdicts[:, CONCEDE] = np.where(may_raise, _CONCESSION_OR_RAISE, _CONCESSION)

    def clear(self, block: int, seat: int, weights: BySequence) -> None:
        """Zero them among one seat's weights in a block."""
        sequences = self._tree.parts[seat][block].sequences
        verdicts = self._verdicts[sequences.state, sequences.edge]
        verdicts[: sequences.entries] = UNDOMINATED
        _clear(self._tree.flat, block, seat, verdicts, self._prospects, weights)


@kernel
def _round_off(treeplex: Treeplex, strategy: BySequence, least: float, out: Policy) -> None:
    """Store each probability in 16 bits, dropping those below `least`."""
    weights, policy = pointer(strategy), pointer(out)
    for at in range(len(treeplex.parent)):
        first, count = sequences_at(treeplex, at)
        mix = regret_matching(weights + first, count)
        for row in range(first, first + count):
            chance = probability(weights[row], mix)
            weights[row] = if_positive(chance - least, chance, 0.0)
        scale = CERTAIN / infoset_best_value(count, weights + first, 1)
        for row in range(first, first + count):
            policy[row] = weights[row] * scale + 0.5


@kernel
def _coarsen(treeplex: Treeplex, own_plan: BySequence, out: Policy) -> None:
    """Keep only a rough mix where the seat's own play never leads, so that files pack small."""
    plan, policy = pointer(own_plan), pointer(out)
    for at in range(len(treeplex.parent)):
        for row in range(treeplex.first[at], treeplex.first[at + 1]):
            rough = policy[row] * (ROUGH / CERTAIN) + 0.5
            policy[row] = if_positive(plan[treeplex.parent[at]], policy[row], rough)


def finish(
    payoffs: Payoffs, tree: PublicTree, average: ByBlock, least: float, workers: Workers
) -> Policy:
    """Clear a strategy of dominated actions and of probabilities below `least`, and round it.

    The arrays that `average` gives are overwritten. A compact tree's leaves are left empty.
    """
    dominated = DominatedActions(payoffs, tree)
    policy = np.zeros((tree.row_count, WIDTH), np.uint16)

    def round_block(block: int) -> None:
        for seat, weights in enumerate(average(block)):
            part = tree.parts[seat][block]
            dominated.clear(block, seat, weights)
            _round_off(part.treeplex, weights, least, policy[part.rows])

    def finish_block(block: int) -> None:
        if block in tree.leaves:
            round_block(block)
        for seat, plan in enumerate(plans):
            part = tree.parts[seat][block]
            _coarsen(part.treeplex, plan.of(block), policy[part.rows])

    for block in tree.trunk:
        round_block(block)
    plans = [RealisationPlan(tree, seat, policy) for seat in (0, 1)]
    workers.map(finish_block, tree.trunk if tree.compact else range(len(tree.blocks)))
    return policy


def round_off(sequences: Sequences, weights: BySequence) -> Policy:
    """One seat's weights in a block, in 16 bits, with nothing cleared."""
    policy = np.zeros(weights.shape, np.uint16)
    _round_off(sequences.treeplex, weights.astype(np.float32), 0.0, policy)
    return policy


def rounded(tree: PublicTree, weights: BySequence) -> Policy:
    """`round_off` for a whole tree."""
    policy = np.zeros(weights.shape, np.uint16)
    for part in itertools.chain(*tree.parts):
        policy[part.rows] = round_off(part.sequences, weights[part.rows])
    return policy


def certify(payoffs: Payoffs, policy: Policy, workers: Workers) -> Certified:
    """Find a policy's value, and its bounds against best responses that may take every action."""
    lower, upper = (guarantee(payoffs, seat, policy, workers) for seat in (0, 1))
    dealer = RealisationPlan(payoffs.tree, DEALER, policy)
    value = math.fsum(expected_values(payoffs, dealer, policy, workers))
    # In a round solved exactly, rounding could put the three out of order.
    lower, value, upper = sorted((lower, value, upper))
    return Certified(policy, value, lower, upper)


def merge_raises_into_restes(payoffs: Payoffs, average: ByBlock) -> ByBlock:
    """Make the play after each reste the mean of itself and the play after an equivalent raise.

    Where the two bets are the same, a policy always says reste, and goes on as CFR does after a
    reste. That loses nothing while CFR treats the two lines alike, as it nearly always does. But
    rounding can set them apart, so that a hand plays one card after the raise and another after the
    reste, and only both together are sound. Adding their realisation plans mends that.
    """
    tree = payoffs.tree
    weights = np.zeros((tree.row_count, WIDTH), np.float32)
    for number, block in enumerate(tree.blocks):
        weights[block.rows[0]], weights[block.rows[1]] = average(number)

    merged = np.zeros(weights.shape)
    for seat in (0, 1):
        plans = RealisationPlan(tree, seat, weights)
        for number, (subtree, branches, _) in enumerate(tree.blocks):
            plan = plans.of(number)
            to_rows = rows_as_reste(tree.graph, subtree, subtree.seats[seat].node)
            for lane, branch in enumerate(branches):
                to_block, to_lane = tree.lane_of[with_restes(payoffs, branch.history)]
                total = merged[tree.blocks[to_block].rows[seat], to_lane]
                total += np.bincount(to_rows, plan[:, lane], len(total))

    with np.errstate(under="ignore"):
        for _, sequences, rows in itertools.chain(*tree.parts):
            reached = sequences.over_sets(np.add, merged[rows]) > 0
            weights[rows] = np.where(reached, sequences.probabilities(merged[rows]), weights[rows])

    def in_block(number: int) -> tuple[BySequence, BySequence]:
        first, second = tree.blocks[number].rows
        return weights[first], weights[second]

    return in_block


# In a whole game's file, a probability has _FINE steps. After the first trick, it has only _COARSE
# on a line that the hand takes less often than _LIKELY, and a line that it never takes is left out.
_LIKELY, _FINE, _COARSE = 0.003, 255, 15


@kernel
def _quantise(treeplex: Treeplex, own_plan: BySequence, out: Policy) -> None:
    plan, policy = pointer(own_plan), pointer(out)
    for at in range(len(treeplex.parent)):
        reach = plan[treeplex.parent[at]]
        steps = if_positive(reach - _LIKELY, _FINE, if_positive(reach, _COARSE, 0.0))
        for row in range(treeplex.first[at], treeplex.first[at + 1]):
            policy[row] = policy[row] * steps / CERTAIN + 0.5


def in_eight_bits(tree: PublicTree, weights: BySequence) -> list[NDArray[np.uint8]]:
    """Each seat's weights as a whole game's file holds them."""
    policy = rounded(tree, weights)
    for seat in (0, 1):
        plans = RealisationPlan(tree, seat, policy)
        for part in tree.parts[seat]:
            own = policy[part.rows]
            plan = np.ones(own.shape) if part.block in tree.trunk else plans.of(part.block)
            _quantise(part.treeplex, plan, own)
    return [each.astype(np.uint8) for each in tree.to_file_order(policy)]
