"""The exact value of a policy, and of best responses to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._core.display import Block, facts, shown
from cardsolve._core.public import public
from cardsolve._efg.form import SequenceForm, by_player
from cardsolve._engine.arrays import Floats, Treeplex
from cardsolve._engine.loop import Certified
from cardsolve._engine.solution import value_lines
from cardsolve._engine.treeplex import realise, respond


@public
@shown
class Grade(NamedTuple):
    """How good a policy is, in player 0's payoff. `cardsolve.grade` returns one.

    Attributes:
        value: When both players keep to the policy.
        lower: What player 0 gets if player 1 best responds.
        upper: What he gets if he best responds himself.
        exploitability: Half the distance between those two.

    Examples:
        >>> import cardsolve
        >>> rough = cardsolve.solve("kuhn_poker", exploitability=0.01)
        >>> found = cardsolve.grade("kuhn_poker", rough.policy())
        >>> found.lower <= -1 / 18 <= found.upper
        True
    """

    value: float
    lower: float
    upper: float
    exploitability: float

    def _blocks(self) -> "list[Block]":
        lines = value_lines(self.value, self.lower, self.upper, "payoff, for player 0")
        return [facts([*lines, ("Exploitability", f"{self.exploitability:.2e}")])]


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


def plan_of(tree: Treeplex, weights: Floats) -> Floats:
    """A strategy's plan."""
    plan = np.ones(len(weights))
    realise(tree, weights, plan, 0.0, 0.0)
    return plan


def bounds(game: SequenceForm, weights: Sequence[Floats]) -> tuple[float, float, float]:
    """The value, and what each player's strategy guarantees, from his weights by row."""
    plans = [plan_of(tree, each) for tree, each in zip(game.trees, weights, strict=True)]
    values = game.payoffs @ plans[1], -(plans[0] @ game.payoffs)
    value = float((plans[0] * values[0]).sum())
    for tree, each in zip(game.trees, values, strict=True):
        respond(tree, each)
    # In a game solved exactly, rounding could put the three out of order.
    lower, upper = min(value, float(-values[1][0])), max(value, float(values[0][0]))
    return game.offset + value, game.offset + lower, game.offset + upper


def stakes(game: SequenceForm, policy: Floats) -> float:
    """The mean size of the payoffs to which a policy leads."""
    first, second = map(plan_of, game.trees, by_player(game, policy))
    return float(first @ (abs(game.payoffs) @ second))


def certify(game: SequenceForm, weights: Sequence[Floats]) -> Certified:
    """Both players' probabilities end to end, with their bounds."""
    policy = [_probabilities(tree, each) for tree, each in zip(game.trees, weights, strict=True)]
    return Certified(np.concatenate(policy), *bounds(game, weights))
