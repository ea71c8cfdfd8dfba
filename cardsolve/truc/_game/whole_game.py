"""Find the values of scores: shipped with the package, cached, or solved now in the right order."""

import functools
import logging
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cardsolve._core import cache, progress
from cardsolve._core.haste import before
from cardsolve._core.jobs import Jobs
from cardsolve._core.workers import thread_count
from cardsolve.truc._game.scores import ScoreTable, ScoreValue
from cardsolve.truc._game.shipped import shipped_values
from cardsolve.truc._rules.rules import Rules
from cardsolve.truc._solver.settings import SOLVER_VERSION
from cardsolve.truc._tree.payoffs import Needs, successors

_log = logging.getLogger("cardsolve")
_known: dict[Path, ScoreTable] = {}


class _Task(NamedTuple):
    """A score and its mirror image, to be solved for the table that is cached at `path`."""

    path: Path
    rules: Rules
    pair: Needs


def every_score(rules: Rules) -> list[Needs]:
    """The needs at every score of a game."""
    span = range(1, rules.target + 1)
    return [(first, second) for first in span for second in span]


def _starting_point(rules: Rules, shipped: bool, accuracy: float | None) -> tuple[Path, ScoreTable]:
    """Where the table for these rules is cached, and what is known without reading it."""
    table = ScoreTable.empty(rules, accuracy)
    # A table that grows from the shipped one is kept apart from one that is solved from nothing.
    extends = shipped and table.name == shipped_values().name
    path = cache.folder() / f"truc-{SOLVER_VERSION}-{table.name}-values{'-more' * extends}.json"
    return path, _known.get(path, shipped_values() if extends else table)


def _with_cached(path: Path, table: ScoreTable) -> ScoreTable:
    stored = cache.fetch(path, ScoreTable.read)
    return replace(table, entries=table.entries | stored.entries) if stored else table


def table_with(rules: Rules, wanted: Iterable[Needs], threads: int | None = None) -> ScoreTable:
    """A table that holds the wanted scores."""
    return tables_with({rules: set(wanted)}, threads)[rules]


def tables_with(
    wanted: Mapping[Rules, set[Needs]],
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
    lacking = {p for rules, (p, table) in starts.items() if wanted[rules] - table.entries.keys()}
    tables |= {path: _with_cached(path, tables[path]) for path in lacking}
    unsolved = {p for rules, (p, _) in starts.items() if wanted[rules] - tables[p].entries.keys()}
    with ExitStack() as locks:
        for path in sorted(unsolved):
            before("solving")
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
    _known.update({path: tables[path] for path in lacking})
    return {rules: tables[path] for rules, (path, _) in starts.items()}


def _later(table: ScoreTable, pair: Needs) -> set[Needs]:
    return successors(pair, table.doubling) | successors(pair[::-1], table.doubling)


def pairs_to_solve(table: ScoreTable, wanted: set[Needs]) -> list[Needs]:
    """The missing scores and all that they lead to, one of each mirrored pair, latest first."""
    pairs: set[Needs] = set()
    waiting = list(wanted)
    while waiting:
        needs = waiting.pop()
        pair = min(needs), max(needs)
        if needs not in table.entries and pair not in pairs:
            pairs.add(pair)
            waiting += _later(table, pair)
    # Scores with the same greater need share a forest, so they go together.
    return sorted(pairs, key=lambda pair: pair[::-1])


def _cost(task: _Task, accuracy: float) -> float:
    """Roughly the seconds that a task takes on one core. It serves only to announce the wait."""
    bets = min(1.0, (max(task.pair) / 9) ** 1.5)
    iterations = 250 * (1e-4 / accuracy) ** 0.75
    each = 2e-4 + 0.008 * bets * (task.rules.ranks / 8) ** 4
    return float(len(set(task.pair)) * iterations * each)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return "about a minute" if seconds > 20 else "some seconds"
    return f"about {seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.0f} hours"


def solve_pair(
    rules: Rules, table: ScoreTable, pair: Needs, threads: int | None
) -> dict[Needs, ScoreValue]:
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
    wait_for = _duration(total / thread_count(threads) ** 0.7) + " on one worker" * bool(cluster)
    _log.warning(
        "These rules need the values of %d more score%s. Solving may take %s; "
        "progress is kept in %s.",
        *(count, "s" * (count > 1), wait_for, cache.folder()),
    )
    changed: set[Path] = set()

    def call(task: _Task) -> Callable[[], dict[Needs, ScoreValue]]:
        so_far = replace(tables[task.path], entries=dict(tables[task.path].entries))
        return functools.partial(solve_pair, task.rules, so_far, task.pair, threads)

    def take(task: _Task, entries: dict[Needs, ScoreValue]) -> None:
        tables[task.path].entries.update(entries)
        changed.add(task.path)

    def save() -> None:
        for path in sorted(changed):
            cache.keep(path, tables[path].write)
        changed.clear()

    def ready(task: _Task) -> bool:
        return _later(tables[task.path], task.pair) <= tables[task.path].entries.keys()

    progress.report("Solving the scores", 0.0, f"0 of {len(tasks)} jobs")
    Jobs("Solving the scores", tasks, call, take, save, ready, costs.__getitem__).run(cluster)
