"""`solve`: make a blueprint, in stages whose results are kept in the cache."""

import functools
import math
import operator
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from cardsolve._cfr import updates
from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.general.cfr import SequenceFormCFR
from cardsolve._cfr.general.evaluation import bounds
from cardsolve._cfr.general.sequence_form import SequenceForm, by_player
from cardsolve._cfr.loop import Stop, converge
from cardsolve._core import cache
from cardsolve._core.checks import positive, whole_number
from cardsolve._core.memory import check_memory
from cardsolve._core.public import public
from cardsolve._core.workers import Jobs, check_executor, thread_count
from cardsolve._formats.archive import checking_contents, read_archive, write_archive
from cardsolve.piquet._blueprint.abstraction import (
    EXCHANGE_BUCKETS,
    FEATURES,
    PLANS,
    Exchange,
    Habits,
    never_sinking,
)
from cardsolve.piquet._blueprint.blueprint import Blueprint, Bounds
from cardsolve.piquet._blueprint.rollouts import score_counts
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.forms import ELDERS_SHARE, SEATS
from cardsolve.piquet._training import fit, games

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

_SPARSE = "-sparse"


def _read_stages(path: Path) -> dict[str, tuple[Any, int]]:
    """Each result that `Stages.save` wrote, with the number of its jobs that are done."""
    header, arrays = read_archive(path)
    results = {}
    with checking_contents(path):
        for key, array in arrays.items():
            name = key.removesuffix(_SPARSE)
            if name != key:
                array = scipy.sparse.csr_array((array[2, 1:], array[:2, 1:]), tuple(array[:2, 0]))
            results[name] = array, whole_number("its jobs", header[name], 0)
    return results


class Stages:
    """The results of a solve's stages by name, which are saved so that it can resume.

    Jobs are combined in order, so neither a stop nor the number of workers changes a result.
    """

    def __init__(self, path: Path, executor: Executor) -> None:
        self._path, self._executor = path, executor
        self._results = cache.fetch(path, _read_stages) or {}

    def save(self) -> None:
        """Write everything so far."""
        header, arrays = {}, {}
        for name, (result, header[name]) in self._results.items():
            if scipy.sparse.issparse(result):
                cells = result.tocoo()
                columns = [[*result.shape, 0]], np.stack([cells.row, cells.col, cells.data], axis=1)
                arrays[name + _SPARSE] = np.concatenate(columns).T
            else:
                arrays[name] = result
        cache.keep(self._path, lambda path: write_archive(path, header, arrays, level=0))

    def once(self, name: str, work: Callable[[], Any]) -> Any:
        """The stored result of a stage, or else what `work` gives. Partial sums are dropped."""
        if name not in self._results:
            result = work()
            self._results = {k: v for k, v in self._results.items() if k != f"{name}: jobs"}
            self._results[name] = result, 0
        return self._results[name][0]

    def combined(
        self,
        name: str,
        job: Callable[[tuple[int, ...]], Any],
        seeds: list[tuple[int, ...]],
        combine: Callable[[Any, Any], Any],
    ) -> Any:
        """Do a job for each seed, and combine their arrays."""
        key = f"{name}: jobs"

        def take(_: object, more: Any) -> None:
            total, done = self._results.get(key, (None, 0))
            self._results[key] = combine(total, more) if done else more, done + 1

        left = seeds[self._results.get(key, (None, 0))[1] :]
        jobs = Jobs(name, left, lambda seed: functools.partial(job, seed), take, self.save)
        jobs.run(self._executor)
        return self._results[key][0]


def _equilibrium(game: SequenceForm) -> Floats:
    rule = updates.named("dcfr")
    return converge(SequenceFormCFR(game, rule), rule, Stop(_ACCURACY), "CFR", time.perf_counter())[
        0
    ]


def _graded(game: SequenceForm, policy: Any) -> tuple[float, float, float]:
    """The value and bounds of a policy as it is stored."""
    return bounds(game, by_player(game, policy.ravel()))


class _Solver:
    """Runs the stages of one solve."""

    def __init__(self, stages: Stages, effort: float, seed: int) -> None:
        self._stages, self._effort, self._seed = stages, effort, seed

    def _sampled(
        self, name: str, job: Any, work: _Sample, combine: Callable[[Any, Any], Any] = operator.add
    ) -> tuple[Any, int]:
        """Run a stage's jobs, each given a number of deals and seeds.

        Return their combined result, and the number of deals used.
        """
        deals = math.ceil(work.deals * self._effort)
        count = math.ceil(deals / work.in_a_job)
        seeds = [(self._seed, *name.encode(), number) for number in range(count)]
        each = functools.partial(job, deals // count)
        return self._stages.combined(name, each, seeds, combine), deals // count * count

    def _fitted(self, name: str, job: Any, fitter: Any, exchange: Exchange, work: _Sample) -> Any:
        """A model's weights for both seats, fitted to the rows that a job makes."""

        def weights(seat: int, stage: str) -> Any:
            rows = functools.partial(job, exchange, seat)
            return self._stages.once(
                stage, lambda: fitter(self._sampled(stage, rows, work, combine=_joined)[0])
            )

        return np.stack([weights(seat, f"{who}'s {name}") for seat, who in enumerate(SEATS)])

    def exchange(self) -> tuple[Exchange, Bounds]:
        mix = np.zeros((ELDERS_SHARE + 1, EXCHANGE_BUCKETS, len(PLANS)), np.float32)
        mix[..., 0] = 1
        exchange = Exchange(np.zeros((2, FEATURES), np.float32), mix)
        for number, work in enumerate(_FIT_ROUNDS, 1):
            name = f"discards, round {number}"
            worth = self._fitted(name, fit.trials, fit.fitted_worth, exchange, work)
            exchange = exchange._replace(worth=worth)

        def solve() -> Floats:
            job = functools.partial(games.exchange_payoffs, exchange)
            sums, deals = self._sampled("The exchange", job, _EXCHANGE)
            game = games.exchange_game(sums / deals)
            solved = games.exchange_mix(game, _equilibrium(game))
            return np.concatenate([[*_graded(game, solved), deals], solved.ravel()])

        (value, lower, upper, deals), solved = np.split(
            self._stages.once("The exchange", solve), [4]
        )
        exchange = exchange._replace(mix=solved.reshape(mix.shape).astype(np.float32))
        return exchange, Bounds(float(value), float(lower), float(upper), int(deals))

    def blueprint(self) -> Blueprint:
        exchange, exchange_bounds = self.exchange()
        keeping = self._fitted("habits", fit.kept_hands, fit.fitted_odds, exchange, _KEPT)

        # What a sinking gains depends on whether it is expected. So, as in fictitious play, the
        # players in each round expect the mean of the earlier rounds' tables. The last table then
        # sinks only where that pays against an opponent who allows for it.
        tables = [never_sinking()]
        for number, work in enumerate(_SINKING_ROUNDS, 1):
            habits = Habits(keeping, tables[-1], np.mean(tables, axis=0))
            job = functools.partial(games.sinking_payoffs, exchange, habits)
            sums, deals = self._sampled(f"The declarations, round {number}", job, work)
            game = games.sinking_game(sums, deals)
            tables.append(games.sinking_table(sums, _equilibrium(game)))
        habits = habits._replace(sinking=tables[-1])
        uncharged = games.sinking_game(sums, deals, charged=False)
        job = functools.partial(score_counts, exchange, habits)
        return Blueprint(
            exchange,
            habits,
            {
                "met": games.deals_met(sums),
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
