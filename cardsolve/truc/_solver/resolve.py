"""Solve one subgame again, for the *asker*, whose range at its root is known.

After a slip the opponent's range is not known, and to assume one would invite him to slip with
another. So each of his hands chooses whether to enter the subgame, or to take what it could get
without doing so. At equilibrium no hand gains by entering, so the new strategy is as safe as the
old (Burch, Johanson and Bowling 2014). Every hand also enters with a small weight, the *floor*,
whatever it chooses. Of the safe strategies, that picks the one that best punishes a careless slip.

Values here are counterfactual, and are measured from a void round's payoff.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.workers import Workers
from cardsolve._engine import updates
from cardsolve._engine.arrays import Floats
from cardsolve._engine.loop import Certified, Stop, converge_quietly
from cardsolve._engine.treeplex import respond
from cardsolve._engine.updates import WEIGHT
from cardsolve.truc._solver.cfr import Regrets
from cardsolve.truc._solver.passes import GATE
from cardsolve.truc._solver.policy import finish, from_file_order, to_file_order
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, Policy
from cardsolve.truc._tree.forest import Forest, Root
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.sweep import Plans, sweep

_MOST_WORK = 2e9  # Rows times iterations: a few seconds.
_MOST_ITERATIONS = 20_000


class Subgame(NamedTuple):
    """A subgame, as the asker brings his hands to it."""

    payoffs: Payoffs
    root: Root
    asker: int
    shares: Floats  # How often each of his hands is there.
    chances: Floats  # By his hand and the opponent's, as `pair_chances` gives them.


class Entry(NamedTuple):
    """By hand, how often the opponent enters a subgame, and what he gets if he stays out."""

    least: Floats
    most: Floats
    staying_out: Floats


class Solved(NamedTuple):
    """An equilibrium of a subgame."""

    weights: list[Policy]  # By seat, in the order of the file format.
    entering: Floats  # How often each of the opponent's hands enters, up to a common factor.
    best: Floats  # The most that each of them can earn in it.


def _forest(payoffs: Payoffs, root: Root) -> Forest:
    whole = root.state == payoffs.graph.root
    return payoffs.forest if whole else Forest(payoffs.graph, payoffs.rules.copies, root)


def best_values(game: Subgame, weights: Sequence[Policy]) -> Floats:
    """The most that the opponent can earn against a strategy, by his rows in the first block."""
    forest, seat = _forest(game.payoffs, game.root), 1 - game.asker
    found = []

    def back_up(block: int, values: NDArray[np.float64]) -> None:
        respond(forest.blocks[block].shape.sides[seat].tree, values[0])
        if block == 0:
            found.append(values[0, :, 0].copy())

    paid = game.payoffs.by_cell(seat) - game.payoffs.for_seat(seat, game.payoffs.void)
    plans = Plans(forest, game.asker, from_file_order(forest, weights), share=game.shares)
    with Workers() as workers:
        sweep(plans, [paid[forest.cells]], back_up, workers)
    return found[0]


class _Resolver(Regrets):
    """The engine for a subgame. Its bounds are the opponent's, for each time that he enters."""

    def __init__(self, game: Subgame, entry: Entry, forest: Forest, workers: Workers) -> None:
        self._subgame, self._seat, self._weight = game, 1 - game.asker, 0.0
        dealt = forest.dealt[self._seat]
        self._entry = Entry(entry.least * dealt, entry.most * dealt, entry.staying_out)
        gates = np.zeros(len(dealt), GATE)
        gates["seat"] = self._seat
        gates["value_row"] = gates["plan_row"] = forest.blocks[0].rows[
            self._seat
        ].start + np.arange(len(dealt))
        gates["least"], gates["most"], gates["staying_out"] = self._entry
        super().__init__(game.payoffs, updates.named(DEFAULT_ALGORITHM), workers, forest, gates)
        self._asking = game.shares * forest.dealt[game.asker]
        self._entry_rows(self._game.plan, game.asker)[:] = self._asking
        self._entry_rows(self._game.plan, self._seat)[:] = self._entry.least

    def run(self, schedule: Floats) -> None:
        super().run(schedule)
        for weight in schedule[:, WEIGHT].tolist():  # One by one, so batches change no bit.
            self._weight += weight

    def entering(self) -> Floats:
        """The average plan of the opponent's entry rows."""
        sums = self._entry_rows(self._game.sums, self._seat).astype(np.float64)
        return np.clip(sums / self._weight, self._entry.least, self._entry.most)

    def bounds(self) -> tuple[float, float]:
        (least, most, staying_out), entering = self._entry, self.entering()
        plan = self._entry_rows(self._game.plan, self._seat)
        current, plan[:] = plan.copy(), entering
        answered = math.fsum(self._respond(self._subgame.asker) * self._asking)
        plan[:] = current
        best = self._respond(self._seat)
        lower = math.fsum((most - entering) * staying_out) - answered
        upper = math.fsum(least * best + (most - least) * np.maximum(best, staying_out))
        mass = math.fsum((self._subgame.chances * entering).sum(axis=1) * self._asking)
        return lower / mass, upper / mass

    def certify(self) -> Certified:
        """Make the policy. Its bounds are those of the average, from before it was rounded."""
        lower, upper = self.bounds()
        least = min(upper - lower, 1e-3)
        policy = finish(self._payoffs, self._forest, self._average, least, self._workers)
        return Certified(policy, (lower + upper) / 2, lower, upper)


def solve_subgame(game: Subgame, entry: Entry, accuracy: float) -> Solved:
    """Solve to an exploitability of `accuracy` for each time that the opponent enters."""
    forest, seat = _forest(game.payoffs, game.root), 1 - game.asker
    stop = Stop(accuracy, min(_MOST_ITERATIONS, int(_MOST_WORK / forest.row_count)))
    with Workers() as workers, np.errstate(under="ignore"):
        engine = _Resolver(game, entry, forest, workers)
        policy = converge_quietly(engine, updates.named(DEFAULT_ALGORITHM), stop).policy
        weights = [to_file_order(forest, policy, each) for each in (0, 1)]
        return Solved(weights, engine.entering() / forest.dealt[seat], engine._respond(seat))
