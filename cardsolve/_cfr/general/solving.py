"""Solve a game that has been read: by CFR, by the linear program, or by one and then the other.

Either way the policy is then *refined*. An equilibrium may do anything at an information set that
the player's own strategy never reaches, and CFR's average is left there with whatever its first
iterations did. People read those lines of a table too, so each gets its best action instead.
"""

import contextlib
import time
from dataclasses import dataclass, replace

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.general.cfr import SequenceFormCFR
from cardsolve._cfr.general.evaluation import (
    InfosetMask,
    best_response_at,
    bounds,
    mean_stake,
    realisation_plan,
)
from cardsolve._cfr.general.locks import LockedGame
from cardsolve._cfr.general.sequence_form import Pair, by_player, flatten
from cardsolve._cfr.general.size import check_deal_by_deal, fits_deal_by_deal
from cardsolve._cfr.loop import Callback, Certified, History, Stop, asks_to_stop, conclude, converge
from cardsolve._cfr.solution import Result, Snapshot
from cardsolve._cfr.updates import Algorithm
from cardsolve._core.errors import CardsolveError
from cardsolve._core.filesystem import FilePath
from cardsolve._core.workers import Workers

Solved = tuple[Floats, Result]  # A flat policy for the reduced game, and what is known of it.

_THRESHOLDS = 1e-2, 1e-4, 1e-6  # Below which a probability may count as 0, in the order tried.
_MOST_ROUNDS = 8  # One player's best action off the path may hang on the other's, further off it.
_LP_ROUNDING = 1e-12  # A smaller probability from the linear program is 0.
_AS_OPENSPIEL = "cfr", "cfr+"  # Cut short, these must give the very plans that OpenSpiel's do.

# After a fair trial, CFR has failed if it would need too many iterations at a rate of 1 / T.
_FAIR_TRIAL, _TOO_MANY = 5_000, 100_000
_LOOSE = 1e-3  # The distance between the bounds, as a share of the mean stake.
_MOST_LP_SEQUENCES = 500_000


# Refining


def _unreached(game: LockedGame, player: int, strategy: Floats) -> InfosetMask:
    """The free information sets that a player's own strategy never reaches."""
    tree = game.whole.form.trees[player]
    unreached: InfosetMask = realisation_plan(tree, strategy)[tree.parent] == 0
    return unreached & game.free[player]


def _refined_at(game: LockedGame, policy: Pair, support: Pair, threshold: float) -> Floats:
    """Best respond at unreached sets. A rare action outside the support counts as never taken."""
    unreached = []
    for player, strategy in enumerate(policy):
        negligible = (strategy <= threshold) & (support[player] <= 0)
        unreached.append(_unreached(game, player, np.where(negligible, 0.0, strategy)))
    for _ in range(_MOST_ROUNDS):
        before = policy
        policy = best_response_at(game.whole, policy, 0, unreached[0]), policy[1]
        policy = policy[0], best_response_at(game.whole, policy, 1, unreached[1])
        if all(map(np.array_equal, before, policy)):
            break
    return game.reduce(policy)


def _refined(
    game: LockedGame, found: Certified, support: Floats, allowed: float | None
) -> Certified:
    """A policy with the best action wherever the player's own strategy never leads.

    An average strategy keeps a small probability of every action that CFR ever tried, and so
    reaches everything. `support` is 0 for the actions that the solver has since given up. A rare
    one of those counts as never taken, if the exploitability then stays within `allowed`. With
    None, no action does, and so no plan changes.
    """
    policy, whole_support = game.expand(found.policy), game.expand(support)
    if allowed is not None:
        for threshold in _THRESHOLDS:
            flat = _refined_at(game, policy, whole_support, threshold)
            refined = Certified(flat, *bounds(game.reduced, by_player(game.reduced, flat)))
            if refined.exploitability <= allowed:
                return refined
    return found._replace(policy=_refined_at(game, policy, whole_support, 0.0))


class _RefiningCFR(SequenceFormCFR):
    """CFR whose certified policy is refined."""

    def __init__(
        self, game: LockedGame, algorithm: Algorithm, target: float, workers: Workers
    ) -> None:
        super().__init__(game.reduced, algorithm, workers)
        self._locked, self._algorithm, self._target = game, algorithm, target

    def certify(self) -> Certified:
        found = super().certify()
        if found.exploitability <= self._target:
            allowed = min(self._target, 2 * found.exploitability)
        elif self._algorithm.name in _AS_OPENSPIEL:
            allowed = None
        else:
            allowed = 1.05 * found.exploitability
        return _refined(self._locked, found, flatten(self.current_plans()), allowed)


# Solving


@dataclass(frozen=True)
class Solver:
    """One call of `cardsolve.solve`, with its arguments checked, and the ways to carry it out."""

    game: LockedGame
    stop: Stop
    started: float  # From `time.perf_counter`.
    threads: int
    callback: Callback
    max_nodes: int

    def by_cfr(self, algorithm: Algorithm, checkpoint: FilePath | None = None) -> Solved:
        """Run CFR until it stops."""
        with Workers(self.threads) as workers:
            engine = _RefiningCFR(self.game, algorithm, self.stop.exploitability, workers)
            return converge(
                engine, algorithm, self.stop, "Solving", self.started, checkpoint, self.callback
            )

    def by_lp(self) -> Solved:
        """Solve the linear program."""
        from cardsolve._cfr.general.lp import warn_if_inexact

        entries = self.game.reduced.payoffs.nnz
        check_deal_by_deal("the linear program", entries, self.max_nodes, "Solve it by CFR")
        found, iterations = _run_lp(self.game, self.stop)
        warn_if_inexact(self.game.reduced, found.policy)
        return self._concluded(found, iterations)

    def by_cfr_or_lp(self, algorithm: Algorithm, target_is_scaled: bool) -> Solved:
        """Run CFR, and fall back on the linear program if CFR converges too slowly.

        A default target that was scaled up to large payoffs may also prove too loose, when good
        play avoids those payoffs.
        """
        fallback = _Fallback(self)
        policy, result = replace(self, callback=fallback.watch).by_cfr(algorithm)
        gap = result.upper - result.lower
        may_be_loose = target_is_scaled and fallback.may_try
        if may_be_loose and gap > _LOOSE * mean_stake(self.game.reduced, policy):
            fallback.try_once()
        return self._concluded(*fallback.found) if fallback.found else (policy, result)

    def _concluded(self, found: Certified, iterations: int) -> Solved:
        history = History(self.started, self.callback)
        return found.policy, conclude(found, self.stop, "lp", iterations, history)


def _run_lp(game: LockedGame, stop: Stop) -> tuple[Certified, int]:
    """The linear program's policy, refined, and the number of its iterations."""
    from cardsolve._cfr.general.lp import solve_exactly  # SciPy's optimisers are slow to import.

    found, iterations = solve_exactly(game.reduced, stop)
    support = np.where(found.policy < _LP_ROUNDING, 0, 1.0)
    return _refined(game, found, support, found.exploitability), iterations


class _Fallback:
    """The linear program, held back until CFR is seen to fail.

    Attributes:
        may_try: Whether the game is small enough for it, and it is yet to be tried.
        found: What `_run_lp` gave, once it has been tried and has reached the target.
    """

    def __init__(self, solver: Solver) -> None:
        self._solver, payoffs = solver, solver.game.reduced.payoffs
        fits = fits_deal_by_deal(payoffs.nnz, solver.max_nodes)
        self.may_try = fits and sum(payoffs.shape) <= _MOST_LP_SEQUENCES
        self.found: tuple[Certified, int] | None = None

    def watch(self, at: Snapshot) -> bool:
        """CFR's callback. It stops CFR if the user's does, or once CFR is no longer needed."""
        if asks_to_stop(self._solver.callback, at):
            self.may_try = False
            return True
        is_slow = at.iteration * at.exploitability > _TOO_MANY * self._solver.stop.exploitability
        if at.iteration >= _FAIR_TRIAL and is_slow:
            self.try_once()
        return self.found is not None

    def try_once(self) -> None:
        """Solve the linear program, in the time that is left."""
        if not self.may_try:
            return
        self.may_try, stop = False, self._solver.stop
        if stop.seconds:
            left = self._solver.started + stop.seconds - time.perf_counter()
            stop = replace(stop, seconds=max(0.0, left))
        with contextlib.suppress(CardsolveError):  # CFR then goes on.
            found, iterations = _run_lp(self._solver.game, stop)
            if found.exploitability <= stop.exploitability:
                self.found = found, iterations
