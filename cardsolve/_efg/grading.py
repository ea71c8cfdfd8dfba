"""The exact value of a policy, and of best responses to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._efg.tree import SequenceForm
from cardsolve._engine.arrays import Floats
from cardsolve._engine.loop import Certified
from cardsolve._engine.treeplex import Treeplex, realise, respond


class Grade(NamedTuple):
    """How good a policy is, in player 0's payoff. The fields are those of a `Solution`."""

    value: float
    lower: float
    upper: float
    exploitability: float


def _probabilities(tree: Treeplex, weights: Floats) -> Floats:
    """The probability of each action, leaving out row 0."""
    starts, counts = tree.first[:-1].astype(np.int64) - 1, np.diff(tree.first)
    weights = np.maximum(weights[1:], 0)
    if not len(weights):
        return weights
    unreached = np.repeat(np.add.reduceat(weights, starts) == 0, counts)
    weights[unreached] = 1
    weights /= np.repeat(np.add.reduceat(weights, starts), counts)
    return weights


def bounds(game: SequenceForm, weights: Sequence[Floats]) -> tuple[float, float, float]:
    """The value, and what each player's strategy guarantees, from his weights by row."""
    plans = [np.ones(len(each)) for each in weights]
    for tree, each, plan in zip(game.trees, weights, plans, strict=True):
        realise(tree, each, plan, 0.0, 0.0)
    values = game.payoffs @ plans[1], -(plans[0] @ game.payoffs)
    value = float((plans[0] * values[0]).sum())
    for tree, each in zip(game.trees, values, strict=True):
        respond(tree, each)
    # In a game solved exactly, rounding could put the three out of order.
    return value, min(value, float(-values[1][0])), max(value, float(values[0][0]))


def certify(game: SequenceForm, weights: Sequence[Floats]) -> Certified:
    """Both players' probabilities end to end, with their bounds."""
    policy = [_probabilities(tree, each) for tree, each in zip(game.trees, weights, strict=True)]
    return Certified(np.concatenate(policy), *bounds(game, weights))
