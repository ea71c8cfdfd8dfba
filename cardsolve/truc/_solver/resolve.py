"""Solve one subgame again, behind the gadget that `_cfr/gadget.py` explains.

Values here are counterfactual, and are measured from a void round's payoff.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._cfr import updates
from cardsolve._cfr.arrays import BySequence, Floats
from cardsolve._cfr.gadget import Gadget, total_weight
from cardsolve._cfr.loop import Certified, Stop, converge_quietly
from cardsolve._cfr.treeplex import sweep_best_response
from cardsolve._core.workers import Workers
from cardsolve.truc._solver.cfr import RoundCFR
from cardsolve.truc._solver.compact import CompactPolicy
from cardsolve.truc._solver.layout import tree_for
from cardsolve.truc._solver.passes import GADGET
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, Policy
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Part, PublicTree, Root
from cardsolve.truc._tree.sweeps import RealisationPlan, sweep

_MOST_WORK = 2e9  # Rows times iterations: a few seconds.
_COMPACT_COST = 4  # One of a compact tree's rows is about so many times the work.
_DEAR = 0.05  # A compact subgame that has taken this part of the most work is not worth repeating.
_MOST_ITERATIONS = 20_000


class Subgame(NamedTuple):
    """A subgame, as the `seat` that re-solves it comes there."""

    payoffs: Payoffs
    root: Root
    seat: int
    own_range: Floats  # By hand, the seat's reach at the root.
    chances: Floats  # By its hand and the opponent's, as `pair_chances` gives them.
    compact: bool  # Whether its strategies are.

    def tree(self) -> PublicTree:
        """Unfold it."""
        return tree_for(self.payoffs, self.compact, self.root)


class SolvedSubgame(NamedTuple):
    """An equilibrium of a subgame with its gadget."""

    weights: Sequence[Policy]  # By seat, in file order.
    opposing_range: Floats  # How often each of the opponent's hands enters, up to a common factor.
    best: Floats  # The most that each of them can earn by entering.
    was_dear: bool


def opponents_best_values(game: Subgame, weights: Sequence[Policy]) -> Floats:
    """The values of the opponent's best response to a strategy, by his rows in the first block."""
    tree, opponent, payoffs = game.tree(), 1 - game.seat, game.payoffs
    found, policy = [], tree.from_file_order(weights)
    if game.compact:
        with Workers() as workers:
            compact = CompactPolicy(payoffs, tree, policy)
            return compact.values(opponent, True, workers, against=game.own_range)

    def back_up(part: Part, values: Floats) -> None:
        sweep_best_response(part.treeplex, values)
        if part.block == 0:
            found.append(values[:, 0].copy())

    paid = payoffs.by_outcome(opponent) - payoffs.for_seat(opponent, payoffs.void)
    plan = RealisationPlan(tree, game.seat, policy, 0, game.own_range)
    with Workers() as workers:
        sweep(plan, [paid[tree.outcomes]], back_up, workers)
    return found[0]


class _GadgetCFR(RoundCFR):
    """The engine for a subgame. Its bounds are the opponent's, for each time that he enters."""

    def __init__(self, game: Subgame, gadget: Gadget, tree: PublicTree, workers: Workers) -> None:
        self._game, self._opponent, self._weight = game, 1 - game.seat, 0.0
        self.done = 0  # Iterations.
        self._gadget = gadget = gadget.scaled(tree.orderings[self._opponent])
        choices = np.zeros(len(gadget.least), GADGET)
        entry_rows = tree.parts[self._opponent][0].rows.start + np.arange(len(choices))
        choices["seat"], choices["opt_out"] = self._opponent, gadget.opt_out
        choices["value_row"] = choices["plan_row"] = entry_rows
        choices["least"], choices["most"] = gadget.least, gadget.most
        super().__init__(game.payoffs, updates.named(DEFAULT_ALGORITHM), workers, tree, [choices])
        self._own_plan = game.own_range * tree.orderings[game.seat]
        self._entry_rows(self._space.plan, game.seat)[:] = self._own_plan
        self._entry_rows(self._space.plan, self._opponent)[:] = gadget.least

    def run(self, schedule: Floats) -> None:
        super().run(schedule)
        self._weight = total_weight(self._weight, schedule)
        self.done += len(schedule)

    def entering(self) -> Floats:
        """The average plan of the opponent's entry rows."""
        sums = self._entry_rows(self._space.sums, self._opponent).astype(np.float64)
        return np.clip(sums / self._weight, self._gadget.least, self._gadget.most)

    def _average_plan(self) -> BySequence:
        plan = self._space.plan.copy()
        self._entry_rows(plan, self._opponent)[:] = self.entering()
        return plan

    def bounds(self) -> tuple[float, float]:
        entering, plan = self.entering(), self._entry_rows(self._space.plan, self._opponent)
        current, plan[:] = plan.copy(), entering
        answered = math.fsum(self.best_values(self._game.seat) * self._own_plan)
        plan[:] = current
        lower = math.fsum(self._gadget.earned_outside(entering)) - answered
        upper = math.fsum(self._gadget.best_response(self.best_values(self._opponent)))
        reach = math.fsum((self._game.chances * entering).sum(axis=1) * self._own_plan)
        return lower / reach, upper / reach

    def certify(self) -> Certified:
        """Make the policy. Its bounds are those of the average, from before it was rounded."""
        lower, upper = self.bounds()
        least = min(upper - lower, 1e-3)
        policy = self.finished(self.average, least)
        return Certified(policy, (lower + upper) / 2, lower, upper)


def solve_subgame(game: Subgame, gadget: Gadget, accuracy: float) -> SolvedSubgame:
    """Solve to an exploitability of `accuracy` for each time that the opponent enters."""
    tree, opponent = game.tree(), 1 - game.seat
    most = _MOST_WORK / tree.row_count / (_COMPACT_COST if game.compact else 1)
    stop = Stop(accuracy, min(_MOST_ITERATIONS, int(most)))
    with Workers() as workers, np.errstate(under="ignore"):
        engine = _GadgetCFR(game, gadget, tree, workers)
        policy = converge_quietly(engine, updates.named(DEFAULT_ALGORITHM), stop).policy
        entering = engine.entering() / tree.orderings[opponent]
        weights, best = tree.to_file_order(policy), engine.best_values(opponent)
        return SolvedSubgame(weights, entering, best, game.compact and engine.done > _DEAR * most)
