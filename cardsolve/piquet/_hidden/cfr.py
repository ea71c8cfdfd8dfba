"""CFR on a `Subgame` behind the re-solving gadget, with exact best responses.

The *mover* plays the first card, and his range is known. His opponent's hands come through the
gadget of `_cfr/gadget.py`, where each may opt out for the most that it could get when the mover
last played.
"""

import hashlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints, Treeplex
from cardsolve._cfr.gadget import Gadget, total_weight
from cardsolve._cfr.jit import as_helper, kernel
from cardsolve._cfr.loop import Certified
from cardsolve._cfr.simd import pointer
from cardsolve._cfr.treeplex import (
    Learner,
    add_to_average,
    probability,
    regret_matching,
    sweep_best_response,
    sweep_plan,
    sweep_regrets,
    sweep_values,
    update_regrets,
)
from cardsolve._cfr.updates import NEGATIVE, POSITIVE, WEIGHT
from cardsolve.piquet._hidden.subgame import Subgame
from cardsolve.piquet._rules.forms import ELDER, YOUNGER

# The default card starts with this regret. It is then played alone until another gains more than
# rounding does, so cards that are merely equal are not mixed in.
_HEAD_START = 1e-12
_OUT, _IN = range(2)


class _Side(NamedTuple):
    """One seat's information sets, and its arrays by sequence."""

    tree: Treeplex
    regrets: Floats  # Cumulative.
    sums: Floats  # The weighted sum of the plans so far.
    plan: Floats  # The current realisation plan.
    values: Floats  # Counterfactual.


@kernel
def _fill_values(payoffs: NDArray[Any], seat: int, opposing_plan: Floats, values: Floats) -> None:
    """Multiply the sparse payoff matrix by the opposing realisation plan."""
    values[:] = 0
    sign = 1.0 if seat == ELDER else -1.0
    for at in range(len(payoffs)):
        sequences = payoffs[at]["sequences"]
        values[sequences[seat]] += sign * payoffs[at]["gain"] * opposing_plan[sequences[1 - seat]]


_fill_values_within, _realise_within = as_helper(_fill_values), as_helper(sweep_plan)


@kernel
def _iterate(
    payoffs: NDArray[Any],
    sides: tuple[_Side, _Side],
    mover: int,
    gadget: Gadget,
    gadget_regrets: Floats,
    choices: Floats,
    schedule: Floats,
) -> None:
    """Do an iteration for each row of the schedule, updating the seats by turns.

    `gadget_regrets` has each opposing hand's regrets of opting out and of entering. `choices` is
    working memory for the values of those two.
    """
    for step in range(len(schedule)):
        positive, negative = schedule[step, POSITIVE], schedule[step, NEGATIVE]
        for seat in mover, 1 - mover:
            own = sides[seat]
            add_to_average(
                pointer(own.sums), pointer(own.plan), len(own.plan), schedule[step, WEIGHT]
            )
            _fill_values_within(payoffs, seat, sides[1 - seat].plan, own.values)
            regrets = pointer(own.regrets)
            sweep_regrets(
                own.tree, Learner(regrets, regrets, positive, negative), pointer(own.values)
            )
            for hand in range(0 if seat == mover else len(gadget.least)):
                pair = pointer(gadget_regrets) + 2 * hand
                choices[_OUT], choices[_IN] = gadget.opt_out[hand], own.values[hand]
                update_regrets(Learner(pair, pair, positive, negative), 0, 2, pointer(choices), 1)
                entering = probability(pair[_IN], regret_matching(pair, 2))
                own.plan[hand] = gadget.least[hand] + gadget.extra[hand] * entering
            _realise_within(own.tree, own.regrets, own.plan, 0.0, 0.0)


class SubgameCFR:
    """The engine that the solve loop runs. Its bounds are Elder's, given that the root is reached.

    Args:
        game: What is solved.
        mover: The seat that plays its first card.
        chances: His range.
        gadget: How the opponent's hands come to the game.
    """

    def __init__(self, game: Subgame, mover: int, chances: Floats, gadget: Gadget) -> None:
        self.game, self.mover, self.chances, self._gadget = game, mover, chances, gadget
        self._sides = self._side(ELDER), self._side(YOUNGER)
        self._gadget_regrets = np.tile([_HEAD_START, 0.0], len(gadget.least))
        self._weight = np.zeros(1)

    def _side(self, seat: int) -> _Side:
        tree = self.game.trees[seat]
        regrets, sums, values = np.zeros((3, tree.first[-1]))
        regrets[self.game.default[seat]] = _HEAD_START
        weights = self.chances if seat == self.mover else self._gadget.least
        return _Side(tree, regrets, sums, self.plan(seat, weights, regrets), values)

    def average(self, seat: int) -> Floats:
        """A seat's average strategy, as weights by sequence."""
        return self._sides[seat].sums

    def entering(self) -> Floats:
        """The average weight with which each of the opponent's hands enters."""
        return np.asarray(self.average(1 - self.mover)[: len(self._gadget.least)] / self._weight)

    def plan(self, seat: int, hands: Floats, strategy: Floats) -> Floats:
        """The realisation plan of a strategy, for a seat whose hands have these weights."""
        plan = np.empty(len(strategy))
        plan[: len(hands)] = hands
        sweep_plan(self.game.trees[seat], strategy, plan, 0.0, 0.0)
        return plan

    def values(self, seat: int, opposing_plan: Floats, span: slice, best: bool) -> Floats:
        """A seat's counterfactual values by sequence, from one span of the payoffs.

        Later cards are a best response if `best`, and else those of its average strategy.
        """
        side, values = self._sides[seat], np.empty(len(self.average(seat)))
        _fill_values(self.game.payoffs[span], seat, opposing_plan, values)
        if best:
            sweep_best_response(side.tree, values)
        else:
            sweep_values(side.tree, side.sums, values)
        return values

    def best_strategy(self, seat: int, values: Floats, forced: int | Ints) -> Floats:
        """Weights that take the best action at each information set, or a `forced` sequence."""
        first, values = self.game.trees[seat].first.astype(np.int64), values.copy()
        values[forced] = np.inf
        highest = np.repeat(np.maximum.reduceat(values, first[:-1]), np.diff(first))
        return np.concatenate([np.ones(first[0]), values[first[0] :] == highest])

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        payoffs, gadget, regrets = self.game.payoffs, self._gadget, self._gadget_regrets
        _iterate(payoffs, self._sides, self.mover, gadget, regrets, np.empty(2), schedule)
        self._weight[0] = total_weight(self._weight[0], schedule)

    def _opponents_values(self, best: bool) -> Floats:
        plan = self.plan(self.mover, self.chances, self.average(self.mover))
        return self.values(1 - self.mover, plan, slice(None), best)[: len(self._gadget.least)]

    def _bounds(self) -> tuple[float, float]:
        """Bounds on the opponent's value, less what his average strategy earns by opting out."""
        gadget, entering = self._gadget, self.entering()
        answers = self.values(self.mover, self.average(1 - self.mover), slice(None), best=True)
        lower = -(answers[: len(self.chances)] * self.chances).sum() / self._weight[0]
        best = gadget.best_response(self._opponents_values(best=True))
        upper = (best - gadget.earned_outside(entering)).sum()
        return float(lower / entering.sum()), float(upper / entering.sum())

    def estimate(self) -> float:
        """The exploitability of the average strategy."""
        lower, upper = self._bounds()
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """The mover's average strategy, graded."""
        lower, upper = self._bounds()
        value = float(np.average(self._opponents_values(best=False), weights=self.entering()))
        figures = (-value, -upper, -lower) if self.mover == ELDER else (value, lower, upper)
        return Certified(self.average(self.mover), *figures)

    def memory(self) -> dict[str, Floats]:
        """The arrays that carry over between iterations."""
        return {"gadget_regrets": self._gadget_regrets, "weight": self._weight} | {
            f"{name}-{seat}": getattr(side, name)
            for seat, side in enumerate(self._sides)
            for name in ("regrets", "sums", "plan")
        }

    def fingerprint(self) -> str:
        """What tells this game from any other."""
        digest = hashlib.sha256()
        for part in self.game.payoffs, *self.game.trees[0], *self.game.trees[1], *self._gadget:
            digest.update(part.tobytes())
        return f"piquet {digest.hexdigest()} {hashlib.sha256(self.chances.tobytes()).hexdigest()}"
