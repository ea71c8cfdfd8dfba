"""What each action is worth under a policy, and the actions that are worth the most.

Where the opponent's play never leads, he is supposed to have come by the fewest slips.
"""

import numpy as np
from numpy.typing import NDArray

from cardsolve._efg.form import Pair, WholeGame, end_to_end
from cardsolve._efg.grading import plan_of
from cardsolve._engine.arrays import Floats, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve._engine.treeplex import rows_of

BySet = NDArray[np.bool_]

_SLIP = 1e-30  # The chance of one. It is too small to show in any value beside a real chance.
_LEAST_REACH = 1e-210  # After so many slips, more of them would underflow.
_TIE = 1e-12  # Values that differ by this share of their size are equal.


@kernel
def _sweep(tree: Treeplex, mix: Floats, free: BySet, values: Floats) -> None:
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
        values[tree.parent[at]] += value


def _with_slips(game: WholeGame, player: int, mix: Floats) -> Floats:
    return plan_of(game.form.trees[player], mix, _SLIP, _LEAST_REACH)


def _earned(game: WholeGame, player: int, opposing: Floats) -> Floats:
    """What each of a player's rows earns before he decides again, against an opposing strategy."""
    plan = _with_slips(game, 1 - player, opposing)
    earned: Floats = -(plan @ game.form.payoffs) if player else game.form.payoffs @ plan
    return earned


def improved(game: WholeGame, policy: Pair, player: int, free: BySet) -> Floats:
    """A player's probabilities, once he best responds to the policy at his `free` sets."""
    mix = policy[player].copy()
    _sweep(game.form.trees[player], mix, free, _earned(game, player, policy[1 - player]))
    return mix


def pure_response(game: WholeGame, player: int, opposing: Floats) -> Floats:
    """A player's best response to a strategy, with one action at each set."""
    tree = game.form.trees[player]
    mix = np.zeros(tree.first[-1])
    mix[0] = mix[tree.first[:-1]] = 1
    _sweep(tree, mix, np.ones(len(tree.parent), bool), _earned(game, player, opposing))
    return mix


def _reach_and_values(game: WholeGame, policy: Pair, player: int) -> Pair:
    tree, mix = game.form.trees[player], policy[player]
    chances = game.chances.T if player else game.chances

    def swept(values: Floats) -> Floats:
        values = np.atleast_1d(values)  # SciPy makes a number of a single row.
        _sweep(tree, mix, np.zeros(len(tree.parent), bool), values)
        return values

    # In a game that always pays 1, a row earns the chance that the others lead to its set.
    others = swept(chances @ plan_of(game.form.trees[1 - player], policy[1 - player]))
    own = np.insert(np.repeat(plan_of(tree, mix)[tree.parent], np.diff(tree.first)), 0, 1.0)
    with_slips = swept(chances @ _with_slips(game, 1 - player, policy[1 - player]))
    earned = swept(_earned(game, player, policy[1 - player]))
    values = np.divide(earned, with_slips, out=np.zeros(len(mix)), where=with_slips > 0)
    offset = game.total - game.form.offset if player else game.form.offset
    return np.minimum(own * others, 1.0), values + offset


def reach_and_values(game: WholeGame, policy: Pair) -> Pair:
    """For each action of the policy: the chance of its set, and its player's payoff after it."""
    reach, values = zip(*(_reach_and_values(game, policy, each) for each in (0, 1)), strict=True)
    return end_to_end(reach), end_to_end(values)
