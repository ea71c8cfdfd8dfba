"""Solve the abstracted exchange and declarations, and measure self-play."""

import functools
import math
import operator
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np

from cardsolve._core import cache
from cardsolve._core.checks import positive, whole_number
from cardsolve._core.memory import check_memory
from cardsolve._core.public import public
from cardsolve._core.workers import check_executor, thread_count
from cardsolve._efg.cfr import Regrets
from cardsolve._efg.form import SequenceForm, by_player
from cardsolve._efg.grading import bounds
from cardsolve._engine import updates
from cardsolve._engine.arrays import Floats
from cardsolve._engine.loop import Stop, converge
from cardsolve.piquet._model.abstraction import (
    EXCHANGE_BUCKETS,
    PLANS,
    TERMS,
    Exchange,
    Habits,
    never_sinking,
)
from cardsolve.piquet._model.blueprint import Blueprint, Bounds
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import SEATS
from cardsolve.piquet._rules.rules import ELDERS_SHARE
from cardsolve.piquet._training import exchange_game, fit, self_play, sinking_game
from cardsolve.piquet._training.stages import Stages

SOLVER_VERSION = 1
_MOST_SOLVING_EFFORT = 10


class _Sample(NamedTuple):
    """The hands or deals of one stage, at an effort of 1."""

    deals: int
    in_a_job: int


_FIT_ROUNDS = _Sample(20_000, 1000), _Sample(40_000, 1000), _Sample(160_000, 1000)
_EXCHANGE = _Sample(1_500_000, 3000)
_KEPT = _Sample(200_000, 10_000)
_SINKING_ROUNDS = *[_Sample(50_000, 100)] * 3, _Sample(160_000, 100)
_SCORES = _Sample(200_000, 1000)
_BYTES = 4e8, 1e9  # A rough peak of memory: at any effort, and more for each unit of it.
_ACCURACY = 1e-4  # Points a deal.


def _equilibrium(game: SequenceForm) -> Floats:
    rule = updates.named("dcfr")
    return converge(Regrets(game, rule), rule, Stop(_ACCURACY), "CFR", time.perf_counter())[0]


def _graded(game: SequenceForm, policy: Any) -> tuple[float, float, float]:
    """The value and bounds of a policy as it is stored."""
    return bounds(game, by_player(game, policy.ravel()))


class _Solver:
    def __init__(self, stages: Stages, effort: float, seed: int) -> None:
        self._stages, self._effort, self._seed = stages, effort, seed

    def _sampled(
        self, name: str, job: Any, work: _Sample, combine: Callable[[Any, Any], Any] = operator.add
    ) -> tuple[Any, int]:
        """What a job that takes a number of deals and seeds makes in all, and the deals used."""
        deals = math.ceil(work.deals * self._effort)
        count = math.ceil(deals / work.in_a_job)
        seeds = [(self._seed, *name.encode(), number) for number in range(count)]
        each = functools.partial(job, deals // count)
        return self._stages.combined(name, each, seeds, combine), deals // count * count

    def _fitted(self, name: str, job: Any, fitter: Any, exchange: Exchange, work: _Sample) -> Any:
        """Terms for both seats, fitted to the rows that a job makes."""

        def terms(seat: int, stage: str) -> Any:
            rows = functools.partial(job, exchange, seat)
            return self._stages.once(
                stage, lambda: fitter(self._sampled(stage, rows, work, combine=_joined)[0])
            )

        return np.stack([terms(seat, f"{who}'s {name}") for seat, who in enumerate(SEATS)])

    def exchange(self) -> tuple[Exchange, Bounds]:
        mix = np.zeros((ELDERS_SHARE + 1, EXCHANGE_BUCKETS, len(PLANS)), np.float32)
        mix[..., 0] = 1
        exchange = Exchange(np.zeros((2, TERMS), np.float32), mix)
        for number, work in enumerate(_FIT_ROUNDS, 1):
            name = f"discards, round {number}"
            worth = self._fitted(name, fit.trials, fit.fitted_worth, exchange, work)
            exchange = exchange._replace(worth=worth)

        def solve() -> Floats:
            job = functools.partial(exchange_game.sampled_payoffs, exchange)
            sums, deals = self._sampled("The exchange", job, _EXCHANGE)
            game = exchange_game.sequence_form(sums / deals)
            solved = exchange_game.mix_of(game, _equilibrium(game))
            return np.concatenate([[*_graded(game, solved), deals], solved.ravel()])

        (value, lower, upper, deals), solved = np.split(
            self._stages.once("The exchange", solve), [4]
        )
        exchange = exchange._replace(mix=solved.reshape(mix.shape).astype(np.float32))
        return exchange, Bounds(float(value), float(lower), float(upper), int(deals))

    def blueprint(self) -> Blueprint:
        exchange, exchange_bounds = self.exchange()
        keeping = self._fitted("habits", self_play.kept_hands, fit.fitted_odds, exchange, _KEPT)

        # What a sinking gains depends on whether it is expected. So, as in fictitious play, the
        # players in each round expect the mean of the earlier rounds' tables. The last table then
        # sinks only where that pays against an opponent who allows for it.
        tables = [never_sinking()]
        for number, work in enumerate(_SINKING_ROUNDS, 1):
            habits = Habits(keeping, tables[-1], np.mean(tables, axis=0))
            job = functools.partial(sinking_game.sampled_payoffs, exchange, habits)
            sums, deals = self._sampled(f"The declarations, round {number}", job, work)
            game = sinking_game.sequence_form(sums, deals)
            tables.append(sinking_game.table_of(sums, _equilibrium(game)))
        habits = habits._replace(sinking=tables[-1])
        uncharged = sinking_game.sequence_form(sums, deals, charged=False)
        job = functools.partial(self_play.score_counts, exchange, habits)
        return Blueprint(
            exchange,
            habits,
            {
                "met": sinking_game.deals_met(sums),
                "scores": self._sampled("Self-play", job, _SCORES)[0],
            },
            {
                "exchange": exchange_bounds,
                "declarations": Bounds(*_graded(game, habits.sinking), deals),
                "uncharged": Bounds(*_graded(uncharged, habits.sinking), deals),
            },
        )


def _joined(first: Any, second: Any) -> Any:
    return np.concatenate([first, second])


@public
def solve(
    *,
    effort: float = 1.0,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
) -> Blueprint:
    """Solve the exchange and the declarations. The defaults are those of the shipped blueprint.

    Progress is kept in the cache, so a solve that is stopped resumes where it was.

    Args:
        effort: Scales every sample. At 1 the solve takes about half an hour of one core.
        seed: For the deals.
        threads: How many to use here. By default, one a core.
        executor: Runs the jobs instead, such as a process pool or a Dask client's executor.

    Returns:
        The new blueprint.

    Raises:
        InputError: If `effort` is not above 0 and at most 10.
        CardsolveError: If there is not the memory for it.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.solve(effort=0.001).bounds["exchange"].deals
        1500
    """
    effort, count = positive("effort", effort, _MOST_SOLVING_EFFORT), thread_count(threads)
    check_executor(executor)
    seed = whole_number("seed", seed, 0, 2**63)
    path = cache.folder() / f"piquet-{SOLVER_VERSION}-solve-{effort!r}-{seed}.zip"
    check_memory("solving Piquet", _BYTES[0] + _BYTES[1] * effort)
    if executor is None:
        tablebase()  # Here its progress can be shown.
    with ExitStack() as stack:
        stack.enter_context(cache.exclusive(path))
        stages = Stages(path, executor or stack.enter_context(ThreadPoolExecutor(count)))
        stack.callback(stages.save)
        return _Solver(stages, effort, seed).blueprint()
