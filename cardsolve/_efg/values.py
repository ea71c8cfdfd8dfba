"""What each action is worth under a policy, and the actions that are worth the most.

Where the opponent's play never leads, he is supposed to have come by the fewest slips. Deep in a
tree his reach is then too small for a float. So each information set has a *scale*, a power of two
near that reach, and its counterfactual values are kept in that unit.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._efg.form import Pair, WholeGame, end_to_end
from cardsolve._efg.grading import plan_of
from cardsolve._engine.arrays import Floats, Ints, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve._engine.treeplex import follow, rows_of

BySet = NDArray[np.bool_]
_Exponents = NDArray[np.int32]

_SLIP = 1e-30  # The chance of one. It is too small to show in any value beside a real chance.
_LEAST_SCALE = -(2**30)
_TIE = 1e-12  # Values that differ by this share of their size are equal.


@kernel
def _plan_with_slips(tree: Treeplex, mix: Floats, mantissas: Floats, exponents: _Exponents) -> None:
    """Fill in a plan below row 0, as `math.frexp` splits each of its numbers."""
    for at in range(len(tree.parent)):
        first, count = rows_of(tree, at)
        parent = tree.parent[at]
        for row in range(first, first + count):
            mantissas[row], exponent = math.frexp(mantissas[parent] * (mix[row] + _SLIP))
            exponents[row] = exponents[parent] + exponent


@kernel
def _share_scales(tree: Treeplex, scales: _Exponents) -> None:
    """Give all the rows of each set the largest scale that is at it or below it."""
    for at in range(len(tree.parent) - 1, -1, -1):
        first, count = rows_of(tree, at)
        largest = scales[first]
        for row in range(first, first + count):
            largest = max(largest, scales[row])
        for row in range(first, first + count):
            scales[row] = largest
        scales[tree.parent[at]] = max(scales[tree.parent[at]], largest)


@kernel
def _sweep(tree: Treeplex, mix: Floats, free: BySet, values: Floats, scales: _Exponents) -> None:
    """Sweep `values` upwards. At a `free` set whose mix is not best, take the first best action."""
    for at in range(len(tree.parent) - 1, -1, -1):
        first, count = rows_of(tree, at)
        value, best = 0.0, first
        for row in range(first, first + count):
            value += mix[row] * values[row]
            if values[row] - values[best] > _TIE * abs(values[best]):
                best = row
        if free[at] and values[best] - value > _TIE * abs(value):
            value = values[best]
            for row in range(first, first + count):
                mix[row] = row == best
        parent = tree.parent[at]
        values[parent] += math.ldexp(value, scales[first] - scales[parent])


class _Facing:
    """One player's counterfactual values against an opposing strategy."""

    def __init__(self, game: WholeGame, player: int, opposing: Floats) -> None:
        self._tree, self._player = game.form.trees[player], player
        self._mantissas, self._exponents = np.ones(len(opposing)), np.zeros(len(opposing), np.int32)
        _plan_with_slips(game.form.trees[1 - player], opposing, self._mantissas, self._exponents)
        rows, opposing_rows, _ = self._entries(game.chances)
        self._scales = np.full(self._tree.first[-1], _LEAST_SCALE, np.int32)
        np.maximum.at(self._scales, rows, self._exponents[opposing_rows])
        _share_scales(self._tree, self._scales)

    def _entries(self, matrix: Any) -> tuple[Ints, Ints, Floats]:
        """His rows, his opponent's rows and the numbers, wherever a matrix is not 0."""
        listed = matrix.tocoo()
        kept = listed.data != 0
        own, opposing = listed.coords[self._player], listed.coords[1 - self._player]
        return own[kept], opposing[kept], listed.data[kept]

    def values(self, payoffs: Any, mix: Floats, free: BySet) -> Floats:
        """What each row earns of some payoffs, in its scale. `mix` is improved at `free` sets."""
        rows, opposing, amounts = self._entries(payoffs)
        reach = np.ldexp(self._mantissas[opposing], self._exponents[opposing] - self._scales[rows])
        values = np.bincount(rows, amounts * reach, len(mix)).astype(np.float64)
        _sweep(self._tree, mix, free, values, self._scales)
        return values


def _payoffs_to(game: WholeGame, player: int) -> Any:
    return -game.form.payoffs if player else game.form.payoffs


def improved(game: WholeGame, policy: Pair, player: int, free: BySet) -> Floats:
    """A player's probabilities, once he best responds to the policy at his `free` sets."""
    mix = policy[player].copy()
    if free.any():
        _Facing(game, player, policy[1 - player]).values(_payoffs_to(game, player), mix, free)
    return mix


def pure_response(game: WholeGame, player: int, opposing: Floats) -> Floats:
    """A player's best response to a strategy, with one action at each set."""
    tree = game.form.trees[player]
    mix = np.zeros(tree.first[-1])
    mix[0] = mix[tree.first[:-1]] = 1
    everywhere = np.ones(len(tree.parent), bool)
    _Facing(game, player, opposing).values(_payoffs_to(game, player), mix, everywhere)
    return mix


def _reach_and_values(game: WholeGame, policy: Pair, player: int) -> Pair:
    tree, mix = game.form.trees[player], policy[player]
    chances, nowhere = game.chances.T if player else game.chances, np.zeros(len(tree.parent), bool)

    # In a game that always pays 1, a row earns the chance that the others lead to its set.
    others = np.atleast_1d(chances @ plan_of(game.form.trees[1 - player], policy[1 - player]))
    follow(tree, mix, others)
    own = np.insert(np.repeat(plan_of(tree, mix)[tree.parent], np.diff(tree.first)), 0, 1.0)

    facing = _Facing(game, player, policy[1 - player])
    weight = facing.values(game.chances, mix, nowhere)
    earned = facing.values(_payoffs_to(game, player), mix, nowhere)
    values = np.divide(earned, weight, out=np.zeros(len(mix)), where=weight > 0)
    offset = game.total - game.form.offset if player else game.form.offset
    return np.minimum(own * others, 1.0), values + offset


def reach_and_values(game: WholeGame, policy: Pair) -> Pair:
    """For each action of the policy: the chance of its set, and its player's payoff after it."""
    reach, values = zip(*(_reach_and_values(game, policy, each) for each in (0, 1)), strict=True)
    return end_to_end(reach), end_to_end(values)
