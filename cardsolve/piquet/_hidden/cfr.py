"""CFR on a `Game`, with exact best responses.

The *mover* plays the first card, and his range is known. The opponent's is only believed, and a
strategy that relied on it would invite him to come with other hands. So each of his hands also has
a *gate*. There it may enter with more weight, or take what it was promised when the mover last
played. At equilibrium little is gained by entering, so the new strategy is about as safe as the old
(Burch, Johanson and Bowling 2014).
"""

import hashlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats, Ints, Treeplex
from cardsolve._engine.jit import as_helper, kernel
from cardsolve._engine.lanes import cursor
from cardsolve._engine.loop import Certified
from cardsolve._engine.treeplex import (
    Learner,
    accumulate,
    follow,
    learn,
    mixture,
    probability,
    realise,
    respond,
    update,
)
from cardsolve._engine.updates import NEGATIVE, POSITIVE, WEIGHT
from cardsolve.piquet._hidden.game import Game
from cardsolve.piquet._rules.cards import ELDER, YOUNGER

# The usual card starts with this regret. It is then played alone until another gains more than
# rounding does, so cards that are merely equal are not mixed in.
_HEAD_START = 1e-12
_OUT, _IN = range(2)


class Entry(NamedTuple):
    """How the opponent's hands come to a game.

    Attributes:
        least: The weight with which each comes in any case.
        extra: The weight that it may add.
        promised: What that weight gets him if it stays out.
    """

    least: Floats
    extra: Floats
    promised: Floats


class _Side(NamedTuple):
    """One seat's decisions, and its arrays over rows."""

    tree: Treeplex
    regrets: Floats
    sums: Floats
    plan: Floats
    values: Floats


@kernel
def _earn(terms: NDArray[Any], seat: int, opposing_plan: Floats, values: Floats) -> None:
    """Fill in what each of a seat's rows earns."""
    values[:] = 0
    sign = 1.0 if seat == ELDER else -1.0
    for at in range(len(terms)):
        rows = terms[at]["rows"]
        values[rows[seat]] += sign * terms[at]["gain"] * opposing_plan[rows[1 - seat]]


_earn_within, _realise_within = as_helper(_earn), as_helper(realise)


@kernel
def _iterate(
    terms: NDArray[Any],
    sides: tuple[_Side, _Side],
    mover: int,
    entry: Entry,
    gates: Floats,
    choices: Floats,
    schedule: Floats,
) -> None:
    """`gates` has each hand's regrets of staying out and entering. `choices` is room for two."""
    for step in range(len(schedule)):
        positive, negative = schedule[step, POSITIVE], schedule[step, NEGATIVE]
        for seat in mover, 1 - mover:
            own = sides[seat]
            accumulate(cursor(own.sums), cursor(own.plan), len(own.plan), schedule[step, WEIGHT])
            _earn_within(terms, seat, sides[1 - seat].plan, own.values)
            regrets = cursor(own.regrets)
            learn(own.tree, Learner(regrets, regrets, positive, negative), cursor(own.values))
            for hand in range(0 if seat == mover else len(entry.least)):
                gate = cursor(gates) + 2 * hand
                choices[_OUT], choices[_IN] = entry.promised[hand], own.values[hand]
                update(Learner(gate, gate, positive, negative), 0, 2, cursor(choices), 1)
                entering = probability(gate[_IN], mixture(gate, 2))
                own.plan[hand] = entry.least[hand] + entry.extra[hand] * entering
            _realise_within(own.tree, own.regrets, own.plan, 0.0, 0.0)


class Regrets:
    """The engine that the solve loop runs. Its bounds are Elder's, for each time that he is there.

    Args:
        game: What is solved.
        mover: The seat that plays its first card.
        chances: Of his hands.
        entry: Of the opponent's.
    """

    def __init__(self, game: Game, mover: int, chances: Floats, entry: Entry) -> None:
        self.game, self.mover, self.chances, self._entry = game, mover, chances, entry
        self._sides = self._side(ELDER), self._side(YOUNGER)
        self._gates = np.tile([_HEAD_START, 0.0], len(entry.least))
        self._weight = np.zeros(1)

    def _side(self, seat: int) -> _Side:
        tree = self.game.trees[seat]
        regrets, sums, values = np.zeros((3, tree.first[-1]))
        regrets[self.game.usual[seat]] = _HEAD_START
        weights = self.chances if seat == self.mover else self._entry.least
        return _Side(tree, regrets, sums, self.plan(seat, weights, regrets), values)

    def average(self, seat: int) -> Floats:
        """A seat's average strategy, as weights by row."""
        return self._sides[seat].sums

    def entering(self) -> Floats:
        """The average weight of each of the opponent's hands."""
        return np.asarray(self.average(1 - self.mover)[: len(self._entry.least)] / self._weight)

    def plan(self, seat: int, hands: Floats, strategy: Floats) -> Floats:
        """The plan of a seat whose hands have these weights."""
        plan = np.empty(len(strategy))
        plan[: len(hands)] = hands
        realise(self.game.trees[seat], strategy, plan, 0.0, 0.0)
        return plan

    def values(self, seat: int, opposing_plan: Floats, span: slice, best: bool) -> Floats:
        """By row, what some terms bring a seat at `best`, or else by its average strategy."""
        side, values = self._sides[seat], np.empty(len(self.average(seat)))
        _earn(self.game.terms[span], seat, opposing_plan, values)
        if best:
            respond(side.tree, values)
        else:
            follow(side.tree, side.sums, values)
        return values

    def best_strategy(self, seat: int, values: Floats, forced: int | Ints) -> Floats:
        """Weights that take the row of highest value at each set, but `forced` rows at theirs."""
        first, values = self.game.trees[seat].first.astype(np.int64), values.copy()
        values[forced] = np.inf
        highest = np.repeat(np.maximum.reduceat(values, first[:-1]), np.diff(first))
        return np.concatenate([np.ones(first[0]), values[first[0] :] == highest])

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        sides, entry, choices = self._sides, self._entry, np.empty(2)
        _iterate(self.game.terms, sides, self.mover, entry, self._gates, choices, schedule)
        for weight in schedule[:, WEIGHT].tolist():  # One by one, so batches change no bit.
            self._weight += weight

    def _opponents_values(self, best: bool) -> Floats:
        plan = self.plan(self.mover, self.chances, self.average(self.mover))
        return self.values(1 - self.mover, plan, slice(None), best)[: len(self._entry.least)]

    def _bounds(self) -> tuple[float, float]:
        """The opponent's, without what he takes for staying out on average."""
        (least, extra, promised), entering = self._entry, self.entering()
        answers = self.values(self.mover, self.average(1 - self.mover), slice(None), best=True)
        lower = -(answers[: len(self.chances)] * self.chances).sum() / self._weight[0]
        best = self._opponents_values(best=True)
        upper = least * best + extra * np.maximum(best, promised)
        upper -= (least + extra - entering) * promised
        return float(lower / entering.sum()), float(upper.sum() / entering.sum())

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
        return {"gates": self._gates, "weight": self._weight} | {
            f"{name}-{seat}": getattr(side, name)
            for seat, side in enumerate(self._sides)
            for name in ("regrets", "sums", "plan")
        }

    def fingerprint(self) -> str:
        """What tells this game from any other."""
        digest = hashlib.sha256()
        for part in self.game.terms, *self.game.trees[0], *self.game.trees[1], *self._entry:
            digest.update(part.tobytes())
        return f"piquet {digest.hexdigest()} {hashlib.sha256(self.chances.tobytes()).hexdigest()}"
