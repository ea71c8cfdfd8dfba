"""The value and the reach of every row of a solved round at once, for tables and studies."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, BySequence, Floats, Treeplex
from cardsolve._cfr.jit import kernel
from cardsolve._cfr.simd import if_positive, maximum, pointer, zero
from cardsolve._cfr.treeplex import infoset_value, sequences_at
from cardsolve._core import progress
from cardsolve._core.memo import memoise, weak_method
from cardsolve._core.workers import Workers
from cardsolve.truc._advice.adviser import Adviser
from cardsolve.truc._advice.first_trick import nodes_of
from cardsolve.truc._advice.strategy import PAYOFF
from cardsolve.truc._advice.valuation import RARE, TREMBLE, usual_opposing_reach
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._solver.policy import DominatedActions, certify
from cardsolve.truc._solver.settings import CERTAIN, TIE, Policy
from cardsolve.truc._tree.dominance import with_restes
from cardsolve.truc._tree.graph import index_of
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Part, PublicTree
from cardsolve.truc._tree.sweeps import RealisationPlan, paid_against, sweep


class Analysis(NamedTuple):
    """Arrays over one seat's rows in one block."""

    weights: Policy  # The policy, but the best action wherever the seat's own reach is 0.
    value: NDArray[np.float32]  # Not a number where the position is impossible.
    reach: NDArray[np.float32]  # The chance of the row's position.
    guess: NDArray[np.bool_]  # Whether the opponent has slipped, so that the value is a guess.


@kernel
def _back_up_reach(
    treeplex: Treeplex, own_plan: BySequence, opposing_reach: BySequence, out: BySequence
) -> None:
    """Back up the opposing reach, and multiply it by the seat's own for each row's position."""
    plan, opposing, reach = pointer(own_plan), pointer(opposing_reach), pointer(out)
    for at in range(len(treeplex.parent) - 1, -1, -1):
        (first, count), parent = sequences_at(treeplex, at), treeplex.parent[at]
        both = plan[parent] * opposing[first]
        for row in range(first, first + count):
            reach[row] = if_positive(both - TREMBLE, both, 0.0)
        opposing[parent] += opposing[first]


@kernel
def _back_up_values(
    treeplex: Treeplex,
    stored: Policy,
    own_plan: BySequence,
    undominated: BySequence,
    counterfactual: BySequence,
    opposing_reach: BySequence,
    out: Analysis,
) -> None:
    """Back up the values of the advised actions. The opposing reach must be backed up already."""
    policy, plan, allowed = pointer(stored), pointer(own_plan), pointer(undominated)
    values, opposing = pointer(counterfactual), pointer(opposing_reach)
    advised, value = pointer(out.weights), pointer(out.value)
    for at in range(len(treeplex.parent) - 1, -1, -1):
        (first, count), parent = sequences_at(treeplex, at), treeplex.parent[at]
        weight, reached = opposing[first], plan[parent]
        best = zero(values) - np.inf
        for row in range(first, first + count):
            best = if_positive(allowed[row], maximum(values[row], best), best)
        unchosen = zero(values) + CERTAIN
        for row in range(first, first + count):
            margin = if_positive(allowed[row], values[row] - best + TIE * weight, 0.0)
            chosen = if_positive(margin, unchosen, 0.0)
            unchosen -= chosen
            advised[row] = if_positive(reached, policy[row], chosen)
            value[row] = values[row] / weight
        values[parent] += infoset_value(advised + first, count, values + first, 1)
    for row in range(treeplex.first[0]):
        value[row] = values[row] / opposing[row]


def reach_of(tree: PublicTree, policy: Policy, seat: int) -> list[NDArray[np.float32]]:
    """By block, the `Analysis.reach` of one seat's rows."""
    own, opponent = (
        RealisationPlan(tree, seat, policy),
        RealisationPlan(tree, 1 - seat, policy, TREMBLE),
    )
    found = [np.zeros((part.sequences.row_count, WIDTH), np.float32) for part in tree.parts[seat]]

    def back_up(part: Part, opposing_reach: Floats) -> None:
        _back_up_reach(part.treeplex, own.of(part.block), opposing_reach, found[part.block])

    with Workers() as workers:
        sweep(opponent, [np.ones(len(tree.outcomes))], back_up, workers)
    return found


def _analyse(payoffs: Payoffs, policy: Policy, seat: int) -> list[Analysis]:
    """By block, the analysis of one seat's rows."""
    tree, dominated = payoffs.tree, DominatedActions(payoffs, payoffs.tree)
    own, opponent = (
        RealisationPlan(tree, seat, policy),
        RealisationPlan(tree, 1 - seat, policy, TREMBLE),
    )
    usual = np.array([usual_opposing_reach(tree.ranks, shown) for shown in range(HAND_SIZE + 1)])
    guess_below = (RARE * usual)[HAND_SIZE - tree.graph.tables.held[:, 1 - seat]]  # By state.
    found: dict[int, Analysis] = {}

    def back_up(part: Part, values: Floats, opposing_reach: Floats) -> None:
        weights, plan = policy[part.rows], own.of(part.block)
        allowed = np.ones(weights.shape, np.float32)
        dominated.clear(part.block, seat, allowed)
        value, reach = np.zeros_like(allowed), np.zeros_like(allowed)
        _back_up_reach(part.treeplex, plan, opposing_reach, reach)
        guess = opposing_reach < guess_below[part.sequences.state, None]
        found[part.block] = out = Analysis(np.zeros_like(weights), value, reach, guess)
        _back_up_values(part.treeplex, weights, plan, allowed, values, opposing_reach, out)

    paid = paid_against(payoffs, opponent)
    with Workers() as workers:
        sweep(opponent, [paid, np.ones_like(paid)], back_up, workers)
    return [found[block] for block in range(len(tree.blocks))]


class AnalysedPolicy:
    """A round's stored policy over its whole tree, with an analysis that is made on first need."""

    def __init__(self, payoffs: Payoffs, policy: Policy) -> None:
        self.payoffs, self.tree, self._policy = payoffs, payoffs.tree, policy
        self.index = index_of(payoffs.rules, payoffs.score)
        self._by_seat = memoise(1)(weak_method(self._analyse))

    def analysis(self, seat: int) -> list[Analysis]:
        """By block, the analysis of the seat's rows."""
        return self._by_seat()[seat]

    def parts(self, seat: int) -> Iterator[tuple[Part, Analysis]]:
        """The seat's part of each block, with its analysis."""
        return zip(self.tree.parts[seat], self.analysis(seat), strict=True)

    def weights(self) -> Policy:
        """Both seats' `Analysis.weights`, as one array."""
        return self._weights_in(self._by_seat())

    def exploitability(self) -> float:
        """That of its `weights`, by exact best responses."""
        with Workers() as workers:
            return certify(self.payoffs, self.weights(), workers).exploitability

    def _weights_in(self, by_seat: list[list[Analysis]]) -> Policy:
        policy = np.zeros_like(self._policy)
        for parts, analyses in zip(self.tree.parts, by_seat, strict=True):
            for part, analysis in zip(parts, analyses, strict=True):
                policy[part.rows] = analysis.weights
        return policy

    def _analyse(self) -> list[list[Analysis]]:
        return [_analyse(self.payoffs, self._policy, seat) for seat in (0, 1)]


class AdvisedPolicy(AnalysedPolicy):
    """The same for the *advised policy*, which tables hold.

    Through the first trick, that policy is the advice. It then keeps to the strategy that the
    advice came from: the stored one, or that of a subgame which was solved again.
    """

    def __init__(self, adviser: Adviser, policy: Policy) -> None:
        super().__init__(adviser.payoffs, policy)
        self._adviser = adviser

    def _analyse(self) -> list[list[Analysis]]:
        by_seat = super()._analyse()
        for seat, analyses in enumerate(by_seat):
            self._put_first_trick(analyses, seat)
            self._put_later_tricks(analyses, seat)
        advised = self._weights_in(by_seat)
        for seat, analyses in enumerate(by_seat):
            for analysis, reach in zip(analyses, reach_of(self.tree, advised, seat), strict=True):
                analysis.reach[:] = reach
        return by_seat

    def _put_first_trick(self, analyses: list[Analysis], seat: int) -> None:
        resolver = self._adviser.resolver
        nodes = [node for node in nodes_of(self.tree.graph) if node.seat == seat]
        for done, node in enumerate(nodes, 1):
            play = with_restes(self.payoffs, node.play)
            weights, values, _ = resolver.pruned(resolver.active(play, seat).strategy, play)
            block, lane, start = self.tree.locate(seat, self.index.locate(node.play).start)
            rows = slice(start, start + node.rows)
            analyses[block].weights[rows, lane], analyses[block].value[rows, lane] = weights, values
            fraction = (seat + done / len(nodes)) / 2
            progress.report("Answering slips in the first trick", fraction, "")

    def _put_later_tricks(self, analyses: list[Analysis], seat: int) -> None:
        for block in self.tree.leaves:
            for lane, branch in enumerate(self.tree.blocks[block].branches):
                play = with_restes(self.payoffs, branch.history)
                strategy = self._adviser.resolver.active(play[:-1], seat).strategy
                if strategy is not self._adviser.stored or play != branch.history:
                    weights, _, values = strategy.valuation(play, seat, PAYOFF).rows
                    analyses[block].weights[:, lane], analyses[block].value[:, lane] = (
                        weights,
                        values,
                    )
