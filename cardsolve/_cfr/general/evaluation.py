"""Evaluate a policy exactly: its value, best responses to it, and what each action is worth.

An action should have a value even where the opponent's strategy never leads. So for those values he
is taken to *tremble*, and play every action with a tiny probability (Selten 1975): he is supposed
to have come by the fewest mistakes. Deep in a tree his reach is then too small for a float. So each
information set has a *scale*, a power of two near that reach, and its counterfactual values are
kept in that unit.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints, Treeplex
from cardsolve._cfr.general.blocks import BlockMatrix
from cardsolve._cfr.general.sequence_form import (
    LabelledGame,
    Pair,
    SequenceForm,
    by_player,
    flatten,
    for_each_action,
)
from cardsolve._cfr.jit import kernel
from cardsolve._cfr.loop import Certified
from cardsolve._cfr.solution import value_lines
from cardsolve._cfr.treeplex import sequences_at, sweep_best_response, sweep_plan, sweep_values
from cardsolve._core.display import Block, facts, shown
from cardsolve._core.public import public

InfosetMask = NDArray[np.bool_]  # Some of one player's information sets.
_Exponents = NDArray[np.int32]

_TREMBLE = 1e-30  # Too small to show in any value beside a real probability.
_LEAST_SCALE = -(2**30)
_BAND = 256  # Reaches whose exponents lie within so much can go through one matrix product.
_TIE = 1e-12  # Values that differ by this share of their size are equal.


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


# The value of a policy, and its bounds


def realisation_plan(tree: Treeplex, weights: Floats) -> Floats:
    """The plan of the strategy that some weights give."""
    plan = np.ones(len(weights))
    sweep_plan(tree, weights, plan, 0.0, 0.0)
    return plan


def bounds(game: SequenceForm, weights: Sequence[Floats]) -> tuple[float, float, float]:
    """Player 0's payoff under both players' weights: as is, and with either one best responding."""
    plans = [realisation_plan(tree, own) for tree, own in zip(game.trees, weights, strict=True)]
    values = game.payoffs @ plans[1], -(plans[0] @ game.payoffs)
    value = float((plans[0] * values[0]).sum())
    for tree, own in zip(game.trees, values, strict=True):
        sweep_best_response(tree, own)
    # In a game solved exactly, rounding could put the three out of order.
    lower, upper = min(value, float(-values[1][0])), max(value, float(values[0][0]))
    return game.offset + value, game.offset + lower, game.offset + upper


def _normalised(tree: Treeplex, weights: Floats) -> Floats:
    """The probability of each action by regret matching, without the empty sequence."""
    starts, counts = tree.first[:-1].astype(np.int64) - 1, np.diff(tree.first)
    weights = np.maximum(weights[1:], 0)
    if not len(weights):
        return weights
    uniform = np.repeat(np.add.reduceat(weights, starts) == 0, counts)
    weights[uniform] = 1
    weights /= np.repeat(np.add.reduceat(weights, starts), counts)
    return weights


def certify(game: SequenceForm, weights: Sequence[Floats]) -> Certified:
    """The flat policy that both players' weights give, with its bounds."""
    policy = [_normalised(tree, own) for tree, own in zip(game.trees, weights, strict=True)]
    return Certified(np.concatenate(policy), *bounds(game, weights))


def mean_stake(game: SequenceForm, flat: Floats) -> float:
    """The expected absolute payoff under a policy, which is the scale to judge its accuracy by."""
    first, second = map(realisation_plan, game.trees, by_player(game, flat))
    return float(first @ (abs(game.sparse().payoffs) @ second))


# Counterfactual values, against an opponent who trembles


@kernel
def _trembling_plan(
    tree: Treeplex, strategy: Floats, mantissas: Floats, exponents: _Exponents
) -> None:
    """Fill in the plan of a strategy with trembles, each number split as by `math.frexp`."""
    for infoset in range(len(tree.parent)):
        first, count = sequences_at(tree, infoset)
        parent = tree.parent[infoset]
        for sequence in range(first, first + count):
            reach = mantissas[parent] * (strategy[sequence] + _TREMBLE)
            mantissas[sequence], exponent = math.frexp(reach)
            exponents[sequence] = exponents[parent] + exponent


@kernel
def _sweep_scales(tree: Treeplex, scales: _Exponents) -> None:
    """Give all the sequences of each information set the largest scale at it or below it."""
    for infoset in range(len(tree.parent) - 1, -1, -1):
        first, count = sequences_at(tree, infoset)
        largest = scales[first]
        for sequence in range(first, first + count):
            largest = max(largest, scales[sequence])
        for sequence in range(first, first + count):
            scales[sequence] = largest
        parent = tree.parent[infoset]
        scales[parent] = max(scales[parent], largest)


@kernel
def _sweep_scaled_values(
    tree: Treeplex, strategy: Floats, responding: InfosetMask, values: Floats, scales: _Exponents
) -> None:
    """Sweep `values` upwards, and make `strategy` a best response at the `responding` sets.

    One that is already best at a set is left as it is. Otherwise it takes the first best action.
    """
    for infoset in range(len(tree.parent) - 1, -1, -1):
        first, count = sequences_at(tree, infoset)
        value, best = 0.0, first
        for sequence in range(first, first + count):
            value += strategy[sequence] * values[sequence]
            if values[sequence] - values[best] > _TIE * abs(values[best]):
                best = sequence
        if responding[infoset] and values[best] - value > _TIE * abs(value):
            value = values[best]
            for sequence in range(first, first + count):
                strategy[sequence] = sequence == best
        parent = tree.parent[infoset]
        values[parent] += math.ldexp(value, scales[first] - scales[parent])


class _Counterfactuals:
    """One player's counterfactual values against an opposing strategy with trembles."""

    def __init__(self, game: LabelledGame, player: int, opposing: Floats) -> None:
        self._tree, self._player = game.form.trees[player], player
        self._mantissas, self._exponents = np.ones(len(opposing)), np.zeros(len(opposing), np.int32)
        _trembling_plan(game.form.trees[1 - player], opposing, self._mantissas, self._exponents)
        own, _, exponents = self._terms(game.chances)
        self._scales = np.full(self._tree.first[-1], _LEAST_SCALE, np.int32)
        np.maximum.at(self._scales, own, exponents)
        _sweep_scales(self._tree, self._scales)

    def _terms(self, matrix: Any) -> tuple[Ints, Floats, _Exponents]:
        """A matrix times the opponent's plan, as terms other than 0 that are yet to be added.

        Each has one of the player's sequences, an amount, and a power of two to multiply that by.
        """
        if isinstance(matrix, BlockMatrix):
            return self._terms_by_band(matrix if self._player == 0 else matrix.T)
        listed = matrix.tocoo()
        kept = listed.data != 0
        own, others = listed.coords[self._player][kept], listed.coords[1 - self._player][kept]
        return own, listed.data[kept] * self._mantissas[others], self._exponents[others]

    def _terms_by_band(self, matrix: BlockMatrix) -> tuple[Ints, Floats, _Exponents]:
        """Its entries are too many to list, so reaches of a like size are multiplied together."""
        bands = np.maximum(-self._exponents, 0) // _BAND * -_BAND
        plan, terms = np.ldexp(self._mantissas, self._exponents - bands), []
        for band in np.unique(bands):
            amounts = matrix @ np.where(bands == band, plan, 0.0)
            own = np.flatnonzero(amounts)
            terms.append((own, amounts[own], np.full(len(own), band)))
        sequences, amounts, exponents = map(np.concatenate, zip(*terms, strict=True))
        return sequences, amounts, exponents

    def values(self, payoffs: Any, strategy: Floats, responding: InfosetMask) -> Floats:
        """Each sequence's value, in its scale. `strategy` is changed at the `responding` sets."""
        own, amounts, exponents = self._terms(payoffs)
        scaled = np.ldexp(amounts, exponents - self._scales[own])
        values = np.bincount(own, scaled, len(strategy)).astype(np.float64)
        _sweep_scaled_values(self._tree, strategy, responding, values, self._scales)
        return values


def best_response_at(
    game: LabelledGame, policy: Pair, player: int, responding: InfosetMask
) -> Floats:
    """A player's strategy, once he best responds to the other's at some information sets."""
    strategy = policy[player].copy()
    if responding.any():
        counterfactuals = _Counterfactuals(game, player, policy[1 - player])
        counterfactuals.values(game.form.payoffs_to(player), strategy, responding)
    return strategy


def pure_best_response(game: LabelledGame, player: int, opposing: Floats) -> Floats:
    """A player's best response to a strategy, with one action at each information set."""
    tree = game.form.trees[player]
    first_actions = np.zeros(tree.first[-1])
    first_actions[0] = first_actions[tree.first[:-1]] = 1
    policy = (first_actions, opposing) if player == 0 else (opposing, first_actions)
    return best_response_at(game, policy, player, np.ones(len(tree.parent), bool))


def _reach(game: LabelledGame, policy: Pair, player: int) -> Floats:
    """By a player's sequence, the probability that play comes to its information set."""
    tree, opposing_tree = game.form.trees[player], game.form.trees[1 - player]
    chances = game.chances if player == 0 else game.chances.T
    # In a game that always pays 1, a counterfactual value is the reach of chance and the opponent.
    others = np.atleast_1d(chances @ realisation_plan(opposing_tree, policy[1 - player]))
    sweep_values(tree, policy[player], others)
    own = for_each_action(tree, realisation_plan(tree, policy[player])[tree.parent], 1.0)
    reach: Floats = np.minimum(own * others, 1.0)
    return reach


def _action_values(game: LabelledGame, policy: Pair, player: int) -> Floats:
    """By a player's sequence, his expected payoff if he is at its set and takes its action."""
    strategy, nowhere = policy[player], np.zeros(len(game.form.trees[player].parent), bool)
    counterfactuals = _Counterfactuals(game, player, policy[1 - player])
    reach = counterfactuals.values(game.chances, strategy, nowhere)
    earned = counterfactuals.values(game.form.payoffs_to(player), strategy, nowhere)
    values: Floats = np.divide(earned, reach, out=np.zeros(len(strategy)), where=reach > 0)
    return values + (game.form.offset if player == 0 else game.total - game.form.offset)


def reach_and_values(game: LabelledGame, policy: Pair) -> tuple[Floats, Floats]:
    """The `reach` and `value` columns of a policy's table, in the order of a flat policy."""
    reach = _reach(game, policy, 0), _reach(game, policy, 1)
    values = _action_values(game, policy, 0), _action_values(game, policy, 1)
    return flatten(reach), flatten(values)
