"""Solve a game that has been read, by CFR or by the linear program."""

import numpy as np

from cardsolve._core.files import FilePath
from cardsolve._core.workers import Workers
from cardsolve._efg.cfr import Regrets
from cardsolve._efg.form import end_to_end
from cardsolve._efg.locking import Locked
from cardsolve._efg.unreached import mend
from cardsolve._engine.arrays import Floats
from cardsolve._engine.history import Callback, History
from cardsolve._engine.loop import Certified, Stop, conclude, converge
from cardsolve._engine.solution import Result
from cardsolve._engine.updates import Algorithm

_AS_OPENSPIEL = "cfr", "cfr+"  # Cut short, these must give the very plans that OpenSpiel's do.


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


def by_lp(game: Locked, stop: Stop, started: float, callback: Callback) -> tuple[Floats, Result]:
    """The same by the linear program, whose traces are only its rounding."""
    from cardsolve._efg.lp import solve_exactly  # SciPy's optimisers are slow to import.

    found, done = solve_exactly(game.rest, stop)
    found = mend(game, found, np.where(found.policy < 1e-12, 0, 1.0), found.exploitability)
    return found.policy, conclude(found, stop, "lp", done, History(started, callback))
