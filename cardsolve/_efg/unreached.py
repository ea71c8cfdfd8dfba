"""Choose sensibly where a player's own play never leads. An equilibrium need not.

An average strategy is left there with whatever its first iterations did. It also keeps a trace of
the action that led there, so a rare action that CFR has given up counts as never taken, as long as
exact best responses find that to do no real harm.
"""

import numpy as np

from cardsolve._efg.form import Pair, by_player
from cardsolve._efg.grading import bounds, plan_of
from cardsolve._efg.locking import Locked
from cardsolve._efg.values import BySet, improved
from cardsolve._engine.arrays import Floats
from cardsolve._engine.loop import Certified

_TRACES = 1e-2, 1e-4, 1e-6  # The probabilities that may count as a trace, in the order tried.
_ROUNDS = 8  # What is best after one player's slip may hang on the other's answer to a later one.


def _unreached(game: Locked, policy: Pair, latest: Pair, trace: float, player: int) -> BySet:
    tree, mix = game.whole.form.trees[player], policy[player]
    plan = plan_of(tree, np.where((mix <= trace) & (latest[player] <= 0), 0.0, mix))
    unreached: BySet = game.free[player] & (plan[tree.parent] == 0)
    return unreached


def _mended(game: Locked, policy: Pair, latest: Pair, trace: float) -> Floats:
    free = [_unreached(game, policy, latest, trace, player) for player in (0, 1)]
    for _ in range(_ROUNDS):
        before = policy
        policy = improved(game.whole, policy, 0, free[0]), policy[1]
        policy = policy[0], improved(game.whole, policy, 1, free[1])
        if all(map(np.array_equal, before, policy)):
            break
    return game.reduce(policy)


def mend(game: Locked, found: Certified, latest: Floats, allowed: float | None) -> Certified:
    """A policy for the rest of a game, with the better action wherever its own play never leads.

    `latest` is 0 for each action that the solver has given up. Traces are passed over only if the
    exploitability stays within `allowed`, and never if that is None.
    """
    policy, given_up = game.expand(found.policy), game.expand(latest)
    for trace in () if allowed is None else _TRACES:
        mended = _mended(game, policy, given_up, trace)
        graded = Certified(mended, *bounds(game.rest, by_player(game.rest, mended)))
        if allowed is not None and graded.exploitability <= allowed:
            return graded
    return found._replace(policy=_mended(game, policy, given_up, 0.0))  # No plan changes.
