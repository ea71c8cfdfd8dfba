"""Find the values of scores: shipped with the package, cached, or solved now in the right order.

A round is paid from the values of the scores that can follow it, so scores are solved from the end
of the game backwards. `induction.py` has each step.
"""

import functools
import logging
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cardsolve._core import cache, progress
from cardsolve._core.progress import about_to_block
from cardsolve._core.workers import Jobs, check_executor, thread_count
from cardsolve.truc._game.values import (
    ScoreTable,
    ScoreValue,
    every_score,
    later_scores,
    pairs_to_solve,
    shipped_like,
)
from cardsolve.truc._rules.rules import Rules, game_rules, packs_of
from cardsolve.truc._solver.settings import SOLVER_VERSION
from cardsolve.truc._tree.payoffs import AwayScore

_log = logging.getLogger("cardsolve")
_tables_by_path: dict[Path, ScoreTable] = {}


class _Task(NamedTuple):
    """A score and its mirror image, to be solved for the table that is cached at `path`."""

    path: Path
    rules: Rules
    pair: AwayScore


def _starting_point(rules: Rules, shipped: bool, accuracy: float | None) -> tuple[Path, ScoreTable]:
    """Where the table for these rules is cached, and what is known without reading it."""
    table = ScoreTable.empty(rules, accuracy)
    # A table that grows from the shipped one is kept apart from one that is solved from nothing.
    extends = shipped_like(table) if shipped else None
    kind = "values-more" if extends else "values"
    path = cache.folder() / f"truc-{SOLVER_VERSION}-{table.name}-{kind}.json"
    return path, _tables_by_path.get(path, extends or table)


def _with_cached(path: Path, table: ScoreTable) -> ScoreTable:
    stored = cache.fetch(path, ScoreTable.read)
    return replace(table, entries=table.entries | stored.entries) if stored else table


def table_with(rules: Rules, wanted: Iterable[AwayScore], threads: int | None = None) -> ScoreTable:
    """A table that holds the wanted scores."""
    return tables_with({rules: set(wanted)}, threads)[rules]


def tables_with(
    wanted: Mapping[Rules, set[AwayScore]],
    threads: int | None = None,
    executor: Executor | None = None,
    shipped: bool = True,
    accuracy: float | None = None,
) -> dict[Rules, ScoreTable]:
    """For each set of rules, a table with its wanted scores. Each is cached as it is solved.

    `accuracy` is for each round, in place of the usual one.
    """
    starts = {rules: _starting_point(rules, shipped, accuracy) for rules in wanted}
    tables = dict(starts.values())
    # The cache is read only for a table that lacks a score, and locked only if it still does.
    lacking = {p for rules, (p, table) in starts.items() if wanted[rules] - table.entries.keys()}
    tables |= {path: _with_cached(path, tables[path]) for path in lacking}
    unsolved = {p for rules, (p, _) in starts.items() if wanted[rules] - tables[p].entries.keys()}
    with ExitStack() as locks:
        for path in sorted(unsolved):
            about_to_block("solving")
            locks.enter_context(cache.exclusive(path))
            tables[path] = _with_cached(path, tables[path])  # Another process may have added to it.
        # Rules that differ only in the target or in sixes share a table, and may share a task.
        tasks = {
            (path, pair): _Task(path, rules, pair)
            for rules, (path, _) in starts.items()
            for pair in pairs_to_solve(tables[path], wanted[rules])
        }
        if tasks:
            _solve(list(tasks.values()), tables, threads, executor)
    _tables_by_path.update({path: tables[path] for path in lacking})
    return {rules: tables[path] for rules, (path, _) in starts.items()}


def threads_each(threads: int | None, executor: Executor | None) -> int:
    """The threads for each round. An executor's workers get one each, unless told otherwise."""
    return 1 if executor and threads is None else thread_count(threads)


def whole_tables(
    options: Iterable[Rules],
    threads: int | None,
    executor: Executor | None,
    shipped: bool,
    accuracy: float | None = None,
) -> dict[Rules, ScoreTable]:
    """The value of every score, under each of several rules."""
    check_executor(executor)
    wanted = {rules: set(every_score(rules)) for rules in options}
    return tables_with(wanted, threads_each(threads, executor), executor, shipped, accuracy)


def _cost(task: _Task, accuracy: float) -> float:
    """Roughly the seconds that a task takes on one core. It serves only to announce the wait."""
    bets = min(1.0, (max(task.pair) / 9) ** 1.5)
    iterations = 250 * (1e-4 / accuracy) ** 0.75
    packs = packs_of(game_rules(task.rules))
    each = 2e-4 + 0.008 * bets * (len(next(iter(packs)).cards) / 8) ** 4
    if task.rules.reraises:
        each *= 2
    return float(len(set(task.pair)) * iterations * each * (2 + len(packs)) / 3)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return "about a minute" if seconds > 20 else "some seconds"
    return f"about {seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.0f} hours"


def solve_pair(
    rules: Rules, table: ScoreTable, pair: AwayScore, threads: int | None
) -> dict[AwayScore, ScoreValue]:
    """One job. The solver is imported here, so that looking up a value needs no Numba."""
    from cardsolve.truc._game.induction import solve_with_mirror

    return solve_with_mirror(rules, table, pair, threads)


def _solve(
    tasks: list[_Task],
    tables: dict[Path, ScoreTable],
    threads: int | None,
    cluster: Executor | None,
) -> None:
    costs = {task: _cost(task, tables[task.path].accuracy) for task in tasks}
    count, total = sum(len(set(task.pair)) for task in tasks), sum(costs.values())
    _log.warning(
        "These rules need the values of %s. Solving may take %s%s; progress is kept in %s.",
        "1 more score" if count == 1 else f"{count} more scores",
        _duration(total / thread_count(threads) ** 0.7),
        " on one worker" if cluster else "",
        cache.folder(),
    )
    changed: set[Path] = set()

    def call(task: _Task) -> Callable[[], dict[AwayScore, ScoreValue]]:
        so_far = replace(tables[task.path], entries=dict(tables[task.path].entries))
        return functools.partial(solve_pair, task.rules, so_far, task.pair, threads)

    def take(task: _Task, entries: dict[AwayScore, ScoreValue]) -> None:
        tables[task.path].entries.update(entries)
        changed.add(task.path)

    def save() -> None:
        for path in sorted(changed):
            cache.keep(path, tables[path].write)
        changed.clear()

    def ready(task: _Task) -> bool:
        return later_scores(tables[task.path], task.pair) <= tables[task.path].entries.keys()

    progress.report("Solving the scores", 0.0, f"0 of {len(tasks)} jobs")
    Jobs("Solving the scores", tasks, call, take, save, ready, costs.__getitem__).run(cluster)
