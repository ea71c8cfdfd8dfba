"""Sweeps over one player's decisions in sequence form (von Stengel 1996).

Those decisions make a tree of simplexes, or *treeplex*. Each action at each information set ends a
sequence, and is one *row* of an array.

Arrays over rows have shape (rows,) for one game, or (rows, 8) for eight games of the same shape.

- *weights* give a strategy: actions are taken in proportion to the positive weights, or evenly if
  there are none. Regrets, summed strategies and stored policies are all weights.
- A *plan*, or realisation plan, holds the chance that the player's own choices lead to each row.
- *values* start as what each row earns before the player decides again, weighted by chance and the
  opponent's plan. A sweep upwards adds what follows, which makes them counterfactual values.

The helpers work on one information set of `count` actions, through cursors at its first row. The
values of its actions may lie `stride` rows apart.
"""

from typing import Any, NamedTuple

import numpy as np

from cardsolve._engine.arrays import Rows, Treeplex
from cardsolve._engine.jit import kernel, small
from cardsolve._engine.lanes import Cursor, Lanes, cursor, if_positive, maximum, same

# Discounting drives a negative regret towards the slow denormal range; this holds it off.
_LEAST_REGRET = 1e-30
# Deep in a tree, weights shrink with their reach until 1 / total overflows. So little counts as
# none. In single precision this is 0.
_LEAST_TOTAL = 1e-300


class Learner(NamedTuple):
    """What a CFR update reads and writes."""

    regrets: Cursor
    weights: Cursor  # The strategy in play: `regrets` itself, unless the algorithm is predictive.
    positive: Any  # What is kept of a positive regret.
    negative: Any


@small
def rows_of(tree: Treeplex, at: int) -> tuple[Any, Any]:
    """The first row of an information set, and how many it has."""
    first = np.int64(tree.first[at])
    return first, np.int64(tree.first[at + 1]) - first


@small
def mixture(weights: Cursor, count: int) -> tuple[Lanes, Lanes]:
    """What `probability` needs to know of an information set."""
    total = maximum(weights[0], 0.0)
    for action in range(1, count):
        total += maximum(weights[action], 0.0)
    enough = total - _LEAST_TOTAL
    return if_positive(enough, 0.0, 1.0), 1.0 / if_positive(enough, total, count)


@small
def probability(weight: Lanes, mix: tuple[Lanes, Lanes]) -> Lanes:
    """The chance of taking an action of this weight."""
    even, scale = mix
    return maximum(weight, even) * scale


@small
def expectation(weights: Cursor, count: int, values: Cursor, stride: int) -> Lanes:
    """The value of an information set under the strategy."""
    mix = mixture(weights, count)
    value = probability(weights[0], mix) * values[0]
    for action in range(1, count):
        value += probability(weights[action], mix) * values[action * stride]
    return value


@small
def highest(count: int, values: Cursor, stride: int) -> Lanes:
    """The value of an information set's best action."""
    best = values[0]
    for action in range(1, count):
        best = maximum(values[action * stride], best)
    return best


@small
def update(learner: Learner, first: int, count: int, values: Cursor, stride: int) -> Lanes:
    """The CFR update: add each action's regret and discount. Return the set's value before it."""
    regrets, weights = learner.regrets + first, learner.weights + first
    value = expectation(weights, count, values, stride)
    for action in range(count):
        gain = values[action * stride] - value
        regret = regrets[action] + gain
        regret = if_positive(
            regret, regret * learner.positive, regret * learner.negative - _LEAST_REGRET
        )
        regrets[action] = regret
        if not same(learner.weights, learner.regrets):
            weights[action] = regret + gain
    return value


@small
def _pass_on(weights: Cursor, count: int, reach: Lanes, tremble: float, plan: Cursor) -> None:
    mix = mixture(weights, count)
    for action in range(count):
        plan[action] = reach * (probability(weights[action], mix) + tremble)


@kernel
def realise(tree: Treeplex, strategy: Rows, out: Rows, tremble: float, floor: float) -> None:
    """Fill in the plan `out` below its root rows.

    Every action gets `tremble` more probability, and every set a reach of at least `floor`.
    """
    weights, plan = cursor(strategy), cursor(out)
    for at in range(len(tree.parent)):
        first, count = rows_of(tree, at)
        reach = maximum(plan[tree.parent[at]], floor)
        if count == 1:  # Most sets are this small, and a constant count unrolls the loops.
            _pass_on(weights + first, 1, reach, tremble, plan + first)
        elif count == 2:
            _pass_on(weights + first, 2, reach, tremble, plan + first)
        else:
            _pass_on(weights + first, count, reach, tremble, plan + first)


@small
def accumulate(sums: Cursor, plan: Cursor, rows: int, weight: float) -> None:
    """Add a plan to the running sums that give the average strategy."""
    for row in range(rows):
        sums[row] += weight * plan[row]


@small
def learn(tree: Treeplex, learner: Learner, values: Cursor) -> None:
    """Sweep `values` upwards, updating the regrets at each information set."""
    for at in range(len(tree.parent) - 1, -1, -1):
        first, count = rows_of(tree, at)
        if count == 1:
            value = values[first]
        elif count == 2:
            value = update(learner, first, 2, values + first, 1)
        else:
            value = update(learner, first, count, values + first, 1)
        values[tree.parent[at]] += value


@kernel
def follow(tree: Treeplex, strategy: Rows, earned: Rows) -> None:
    """Sweep the values `earned` upwards for a player who keeps to a strategy."""
    weights, values = cursor(strategy), cursor(earned)
    for at in range(len(tree.parent) - 1, -1, -1):
        first, count = rows_of(tree, at)
        values[tree.parent[at]] += expectation(weights + first, count, values + first, 1)


@kernel
def respond(tree: Treeplex, earned: Rows) -> None:
    """Sweep the values `earned` upwards for a player who takes the best action at each set."""
    values = cursor(earned)
    for at in range(len(tree.parent) - 1, -1, -1):
        first, count = rows_of(tree, at)
        values[tree.parent[at]] += highest(count, values + first, 1)
