"""Find the values of scores: shipped with the package, cached, or solved now in the right order."""

import functools
import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cardsolve._core import cache, progress
from cardsolve._core.workers import thread_count
from cardsolve.truc._cfr import SOLVER_VERSION
from cardsolve.truc._induction import solve_pair
from cardsolve.truc._payoffs import Needs, successors
from cardsolve.truc._rules import Rules
from cardsolve.truc._scores import ScoreTable

SHIPPED = Path(__file__).parent / "data" / "values.json"

_log = logging.getLogger("cardsolve")
_known: dict[Path, ScoreTable] = {}


def every_score(rules: Rules) -> list[Needs]:
    """The needs at every score of a game."""
    span = range(1, rules.target + 1)
    return [(first, second) for first in span for second in span]


@functools.cache
def _shipped() -> ScoreTable:
    return ScoreTable.read(SHIPPED)


def table_with(
    rules: Rules, wanted: Iterable[Needs], threads: int | None = None, shipped: bool = True
) -> ScoreTable:
    """A table that holds the wanted scores. Any that must be solved are cached pair by pair."""
    table, wanted = ScoreTable.empty(rules), set(wanted)
    # A table that grows from the shipped one is kept apart from one that is solved from nothing.
    extends = shipped and table.name == _shipped().name
    if extends:
        table.entries.update(_shipped().entries)
    path = cache.folder() / f"truc-{SOLVER_VERSION}-{table.name}-values{'-more' * extends}.json"

    table = _known.get(path, table)
    if not wanted <= table.entries.keys():
        with cache.exclusive(path):
            stored = cache.fetch(path, ScoreTable.read)
            table = replace(table, entries=table.entries | (stored.entries if stored else {}))
            _extend(rules, table, wanted, threads, path)
        _known[path] = table
    return table


def _pairs_to_solve(table: ScoreTable, wanted: set[Needs]) -> list[Needs]:
    """The missing scores and all that they lead to, one of each mirrored pair, latest first."""
    pairs: set[Needs] = set()
    waiting = list(wanted)
    while waiting:
        needs = waiting.pop()
        pair = min(needs), max(needs)
        if needs not in table.entries and pair not in pairs:
            pairs.add(pair)
            waiting += successors(needs) | successors(needs[::-1])
    # Scores with the same greater need share a forest, so they go together.
    return sorted(pairs, key=lambda pair: pair[::-1])


def _cost(rules: Rules, table: ScoreTable, pair: Needs) -> float:
    """Roughly the seconds that a pair takes on one core."""
    bets = min(1.0, (max(pair) / 9) ** 1.5)
    iterations = 400 * (1e-4 / table.accuracy) ** 0.8
    return float(len(set(pair)) * iterations * (2e-4 + 0.04 * bets * (rules.ranks / 8) ** 5))


def _extend(
    rules: Rules, table: ScoreTable, wanted: set[Needs], threads: int | None, path: Path
) -> None:
    costs = {pair: _cost(rules, table, pair) for pair in _pairs_to_solve(table, wanted)}
    if not costs:
        return
    count, total = sum(len(set(pair)) for pair in costs), sum(costs.values())
    _log.warning(
        "These rules need the values of %d more score%s. Solving may take %s; "
        "progress is kept in %s.",
        *(count, "s" * (count > 1), _duration(total / thread_count(threads) ** 0.7), path.parent),
    )
    spent, known = 0.0, len(table.entries)
    for pair, cost in costs.items():
        progress.report("Scores", spent / total, f"{len(table.entries) - known} of {count}")
        table.entries.update(solve_pair(rules, table, pair, threads))
        cache.keep(path, table.write)
        spent += cost
    progress.report("Scores", 1.0, f"{count} of {count}")


def _duration(seconds: float) -> str:
    if seconds < 90:
        return "about a minute" if seconds > 20 else "some seconds"
    return f"about {seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.0f} hours"
