"""Regret matching, and sweeps over one player's decisions in sequence form.

Those decisions make a tree of simplexes, or *treeplex*. Three kinds of array are indexed by its
sequences:

- *weights* give a behaviour strategy by regret matching: actions are taken in proportion to their
  positive weights, or uniformly if there are none. Cumulative regrets, a cumulative policy and a
  stored policy can all serve as weights.
- A *plan*, or realisation plan, holds the product of the player's own probabilities along each
  sequence.
- *values* start as what each sequence earns before the player acts again, weighted by chance and
  the opponent's plan. A sweep upwards adds what follows, which makes them counterfactual values.

The helpers work on one information set of `count` actions, through pointers to its first sequence.
The values of its actions may lie `stride` rows apart. Each takes numbers or SIMD vectors alike.

Von Stengel, "Efficient computation of behavior strategies", 1996.
Zinkevich, Johanson, Bowling and Piccione, "Regret minimization in games with incomplete
information", 2007.
"""

from typing import Any, NamedTuple

import numpy as np

from cardsolve._cfr.arrays import BySequence, Treeplex
from cardsolve._cfr.jit import inlined, kernel
from cardsolve._cfr.simd import Pointer, Vector, if_positive, maximum, pointer, same_address

# Discounting drives a negative regret towards the slow denormal range; this holds it off.
_LEAST_REGRET = 1e-30
# Deep in a tree, weights shrink with their reach until 1 / total overflows. So little counts as
# none. In single precision this is 0.
_LEAST_TOTAL = 1e-300


class Learner(NamedTuple):
    """One player's regret minimiser, as one iteration sees it.

    Attributes:
        regrets: His cumulative regrets.
        weights: His current strategy. It is `regrets` itself, unless the algorithm is predictive.
        positive: This iteration's discount factor for positive regrets.
        negative: The same for negative ones.
    """

    regrets: Pointer
    weights: Pointer
    positive: Any
    negative: Any


@inlined
def sequences_at(tree: Treeplex, infoset: int) -> tuple[Any, Any]:
    """The first sequence of an information set, and how many it has."""
    first = np.int64(tree.first[infoset])
    return first, np.int64(tree.first[infoset + 1]) - first


@inlined
def regret_matching(weights: Pointer, count: int) -> tuple[Vector, Vector]:
    """The floor and the scale with which `probability` turns a set's weights into a strategy.

    The floor is 0, or 1 if no weight is positive. That gives the uniform strategy with no branch,
    so each lane of a vector can go its own way.
    """
    total = maximum(weights[0], 0.0)
    for action in range(1, count):
        total += maximum(weights[action], 0.0)
    enough = total - _LEAST_TOTAL
    return if_positive(enough, 0.0, 1.0), 1.0 / if_positive(enough, total, count)


@inlined
def probability(weight: Vector, matching: tuple[Vector, Vector]) -> Vector:
    """The probability of an action of this weight, given its set's `regret_matching`."""
    floor, scale = matching
    return maximum(weight, floor) * scale


@inlined
def infoset_value(weights: Pointer, count: int, values: Pointer, stride: int) -> Vector:
    """The expected value of an information set under a strategy."""
    matching = regret_matching(weights, count)
    value = probability(weights[0], matching) * values[0]
    for action in range(1, count):
        value += probability(weights[action], matching) * values[action * stride]
    return value


@inlined
def infoset_best_value(count: int, values: Pointer, stride: int) -> Vector:
    """The value of an information set's best action."""
    best = values[0]
    for action in range(1, count):
        best = maximum(values[action * stride], best)
    return best


@inlined
def update_regrets(
    learner: Learner, first: int, count: int, values: Pointer, stride: int
) -> Vector:
    """The CFR update at one information set: add each action's regret, and discount the sum.

    Returns the set's value under the strategy that was played.
    """
    regrets, weights = learner.regrets + first, learner.weights + first
    value = infoset_value(weights, count, values, stride)
    for action in range(count):
        instant_regret = values[action * stride] - value
        regret = regrets[action] + instant_regret
        regret = if_positive(
            regret, regret * learner.positive, regret * learner.negative - _LEAST_REGRET
        )
        regrets[action] = regret
        if not same_address(learner.weights, learner.regrets):  # Predict the same regret again.
            weights[action] = regret + instant_regret
    return value


@inlined
def add_to_average(cumulative_policy: Pointer, plan: Pointer, count: int, weight: float) -> None:
    """Add `count` sequences of a plan to the cumulative policy, which is the average strategy."""
    for sequence in range(count):
        cumulative_policy[sequence] += weight * plan[sequence]


@inlined
def _split_reach(
    weights: Pointer, count: int, reach: Vector, tremble: float, plan: Pointer
) -> None:
    matching = regret_matching(weights, count)
    for action in range(count):
        plan[action] = reach * (probability(weights[action], matching) + tremble)


@kernel
def sweep_plan(
    tree: Treeplex, strategy: BySequence, out: BySequence, tremble: float, floor: float
) -> None:
    """Sweep downwards, filling `out` with a strategy's plan. Its roots must be filled in already.

    Every action gets `tremble` more probability, and every set a reach of at least `floor`.
    """
    weights, plan = pointer(strategy), pointer(out)
    for infoset in range(len(tree.parent)):
        first, count = sequences_at(tree, infoset)
        reach = maximum(plan[tree.parent[infoset]], floor)
        if count == 1:  # Most sets are this small, and a constant count unrolls the loops.
            _split_reach(weights + first, 1, reach, tremble, plan + first)
        elif count == 2:
            _split_reach(weights + first, 2, reach, tremble, plan + first)
        elif count == 3:
            _split_reach(weights + first, 3, reach, tremble, plan + first)
        else:
            _split_reach(weights + first, count, reach, tremble, plan + first)


@inlined
def sweep_regrets(tree: Treeplex, learner: Learner, values: Pointer) -> None:
    """Sweep `values` upwards, updating the regrets at each information set."""
    for infoset in range(len(tree.parent) - 1, -1, -1):
        first, count = sequences_at(tree, infoset)
        if count == 1:
            value = values[first]
        elif count == 2:
            value = update_regrets(learner, first, 2, values + first, 1)
        elif count == 3:
            value = update_regrets(learner, first, 3, values + first, 1)
        else:
            value = update_regrets(learner, first, count, values + first, 1)
        values[tree.parent[infoset]] += value


@kernel
def sweep_values(tree: Treeplex, strategy: BySequence, earned: BySequence) -> None:
    """Sweep the values `earned` upwards for a player who keeps to a strategy."""
    weights, values = pointer(strategy), pointer(earned)
    for infoset in range(len(tree.parent) - 1, -1, -1):
        first, count = sequences_at(tree, infoset)
        values[tree.parent[infoset]] += infoset_value(weights + first, count, values + first, 1)


@kernel
def sweep_best_response(tree: Treeplex, earned: BySequence) -> None:
    """Sweep the values `earned` upwards for a player who takes the best action at each set."""
    values = pointer(earned)
    for infoset in range(len(tree.parent) - 1, -1, -1):
        first, count = sequences_at(tree, infoset)
        values[tree.parent[infoset]] += infoset_best_value(count, values + first, 1)
