"""Sweeps over one player's decisions in sequence form.

Each action at each information set is a *row*. Arrays over rows have shape (rows,) for one game,
or (rows, 8) for eight games of the same shape.

- *weights* give a strategy: actions are taken in proportion to the positive weights, or evenly if
  there are none. Regrets, summed strategies and stored policies are all weights.
- A *plan* holds the chance that the player's own choices lead to each row.
- *values* start as what each row earns before the player decides again, weighted by chance and the
  opponent's plan. A sweep upwards adds what follows, which makes them counterfactual values.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import inline, kernel
from cardsolve._core.lanes import if_positive, load, maximum, store, zero

Rows = NDArray[Any]

# Discounting drives a negative regret towards the slow denormal range; this holds it off.
_LEAST_REGRET = 1e-30


class Treeplex(NamedTuple):
    """One player's information sets, each listed after the one that leads to it."""

    parent: NDArray[np.uint32]  # (sets,) the row of his previous action
    first: NDArray[np.uint32]  # (sets + 1,) set i has the rows from first[i] to first[i + 1]


@inline
def mixture(weights: Rows, first: int, end: int) -> tuple[Any, Any]:
    """What `probability` needs to know of the rows of one information set."""
    total = zero(weights)
    for row in range(first, end):
        total += maximum(load(weights, row), 0.0)
    even = if_positive(total, 0.0, 1.0)
    return even, 1.0 / (total + even * (end - first))


@inline
def probability(weights: Rows, row: int, mix: tuple[Any, Any]) -> Any:
    """The chance of taking the action at `row`."""
    even, scale = mix
    return maximum(load(weights, row), even) * scale


@inline
def expectation(weights: Rows, values: Rows, first: int, end: int) -> Any:
    """The value of one information set under the strategy."""
    mix = mixture(weights, first, end)
    value = zero(values)
    for row in range(first, end):
        value += probability(weights, row, mix) * load(values, row)
    return value


@kernel
def realise(tree: Treeplex, weights: Rows, plan: Rows, tremble: float, floor: float) -> None:
    """Fill in `plan` below its root rows.

    Every action gets `tremble` more probability, and every set a reach of at least `floor`.
    """
    for at in range(len(tree.parent)):
        first, end = tree.first[at], tree.first[at + 1]
        mix = mixture(weights, first, end)
        reach = maximum(load(plan, tree.parent[at]), floor)
        for row in range(first, end):
            store(plan, row, reach * (probability(weights, row, mix) + tremble))


@kernel
def accumulate(sums: Rows, plan: Rows, weight: float) -> None:
    """Add a plan to the running sums that give the average strategy."""
    for row in range(len(sums)):
        store(sums, row, load(sums, row) + weight * load(plan, row))


@kernel
def learn(
    tree: Treeplex, regrets: Rows, weights: Rows, values: Rows, positive: float, negative: float
) -> None:
    """One CFR update: sweep `values` upwards, add each action's regret, and discount.

    `weights` is the strategy in play. It is `regrets` itself unless the algorithm is predictive.
    """
    predictive = weights.ctypes.data != regrets.ctypes.data
    for at in range(len(tree.parent) - 1, -1, -1):
        first, end = tree.first[at], tree.first[at + 1]
        value = expectation(weights, values, first, end)
        for row in range(first, end):
            gain = load(values, row) - value
            regret = load(regrets, row) + gain
            regret = if_positive(regret, regret * positive, regret * negative - _LEAST_REGRET)
            store(regrets, row, regret)
            if predictive:
                store(weights, row, regret + gain)
        store(values, tree.parent[at], load(values, tree.parent[at]) + value)


@kernel
def follow(tree: Treeplex, weights: Rows, values: Rows) -> None:
    """Sweep `values` upwards for a player who keeps to a strategy."""
    for at in range(len(tree.parent) - 1, -1, -1):
        value = expectation(weights, values, tree.first[at], tree.first[at + 1])
        store(values, tree.parent[at], load(values, tree.parent[at]) + value)


@kernel
def respond(tree: Treeplex, values: Rows) -> None:
    """Sweep `values` upwards for a player who takes the best action at each information set."""
    for at in range(len(tree.parent) - 1, -1, -1):
        best = load(values, tree.first[at])
        for row in range(tree.first[at] + 1, tree.first[at + 1]):
            best = maximum(load(values, row), best)
        store(values, tree.parent[at], load(values, tree.parent[at]) + best)
