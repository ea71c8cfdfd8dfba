"""Solve a game that has been read, by CFR or by the linear program."""

import contextlib
import time
from dataclasses import replace

import numpy as np

from cardsolve._core.checks import native
from cardsolve._core.errors import CardsolveError
from cardsolve._core.files import FilePath
from cardsolve._core.workers import Workers
from cardsolve._efg.cfr import Regrets
from cardsolve._efg.form import end_to_end
from cardsolve._efg.grading import stakes
from cardsolve._efg.locking import Locked
from cardsolve._efg.unreached import mend
from cardsolve._engine.arrays import Floats
from cardsolve._engine.history import Callback, History, Snapshot
from cardsolve._engine.loop import Certified, Stop, conclude, converge
from cardsolve._engine.solution import Result
from cardsolve._engine.updates import Algorithm

_AS_OPENSPIEL = "cfr", "cfr+"  # Cut short, these must give the very plans that OpenSpiel's do.
# After a fair trial, CFR has failed if it would need too many iterations at a rate of 1 / T.
_FAIR_TRIAL, _TOO_MANY = 5_000, 100_000
_LOOSE = 1e-3  # The distance between the bounds, as a share of the payoffs in play.
_MOST_LP_ROWS = 500_000


class _Mending(Regrets):
    """CFR whose policy also chooses sensibly where its own play never leads."""

    def __init__(self, game: Locked, algorithm: Algorithm, goal: float, workers: Workers) -> None:
        super().__init__(game.rest, algorithm, workers)
        self._locked, self._goal, self._as_openspiel = game, goal, algorithm.name in _AS_OPENSPIEL

    def certify(self) -> Certified:
        found = super().certify()
        allowed: float | None = min(self._goal, 2 * found.exploitability)
        if found.exploitability > self._goal:
            allowed = None if self._as_openspiel else 1.05 * found.exploitability
        return mend(self._locked, found, end_to_end(self.latest_plans()), allowed)


def by_cfr(
    game: Locked,
    algorithm: Algorithm,
    stop: Stop,
    started: float,
    threads: int,
    checkpoint: FilePath | None,
    callback: Callback,
) -> tuple[Floats, Result]:
    """The policy for the rest of a game, and what is known of it."""
    with Workers(threads) as workers:
        engine = _Mending(game, algorithm, stop.exploitability, workers)
        return converge(engine, algorithm, stop, "Solving", started, checkpoint, callback)


def _exactly(game: Locked, stop: Stop) -> tuple[Certified, int]:
    """The linear program's policy, whose traces are only its rounding, and its iterations."""
    from cardsolve._efg.lp import solve_exactly  # SciPy's optimisers are slow to import.

    found, done = solve_exactly(game.rest, stop)
    return mend(game, found, np.where(found.policy < 1e-12, 0, 1.0), found.exploitability), done


def by_lp(game: Locked, stop: Stop, started: float, callback: Callback) -> tuple[Floats, Result]:
    """The same by the linear program."""
    from cardsolve._efg.lp import warn_if_inexact

    found, done = _exactly(game, stop)
    warn_if_inexact(game.rest, found.policy)
    return found.policy, conclude(found, stop, "lp", done, History(started, callback))


class _Reserve:
    """The linear program, held back until CFR is seen to fail.

    Attributes:
        found: Its policy and its iterations, once it has been tried and has reached the goal.
    """

    def __init__(self, game: Locked, stop: Stop, started: float, callback: Callback) -> None:
        self._game, self._stop, self._started, self._callback = game, stop, started, callback
        self._may_try = sum(game.rest.payoffs.shape) <= _MOST_LP_ROWS
        self.found: tuple[Certified, int] | None = None

    def watch(self, at: Snapshot) -> bool:
        """CFR's callback. It stops CFR if the user's does, or once CFR is no longer needed."""
        if native(self._callback(at)) is True:
            self._may_try = False
            return True
        is_slow = at.iteration * at.exploitability > _TOO_MANY * self._stop.exploitability
        if at.iteration >= _FAIR_TRIAL and is_slow:
            self.try_once()
        return self.found is not None

    def try_once(self) -> None:
        """Solve the linear program, in the time that is left."""
        if not self._may_try:
            return
        self._may_try, seconds = False, self._stop.seconds
        left = seconds and max(0.0, self._started + seconds - time.perf_counter())
        with contextlib.suppress(CardsolveError):  # CFR then goes on.
            found, done = _exactly(self._game, replace(self._stop, seconds=left))
            if found.exploitability <= self._stop.exploitability:
                self.found = found, done


def by_cfr_or_lp(
    game: Locked,
    algorithm: Algorithm,
    stop: Stop,
    started: float,
    threads: int,
    callback: Callback,
    goal_is_scaled: bool,
) -> tuple[Floats, Result]:
    """The same by CFR, or by the linear program if CFR converges too slowly.

    A goal that is scaled up to the payoffs may also prove too loose, when most of them are huge and
    good play avoids those.
    """
    reserve = _Reserve(game, stop, started, callback)
    policy, result = by_cfr(game, algorithm, stop, started, threads, None, reserve.watch)
    if goal_is_scaled and result.upper - result.lower > _LOOSE * stakes(game.rest, policy):
        reserve.try_once()
    if reserve.found is None:
        return policy, result
    found, done = reserve.found
    return found.policy, conclude(found, stop, "lp", done, History(started, callback))
