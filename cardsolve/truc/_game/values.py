"""The value of the game at each score: shipped with the package, cached, or solved now.

A round is paid from the values of the scores that can follow it, so scores are solved from the end
of the game backwards. `induction.py` has each step.
"""

import functools
import json
import logging
import zlib
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from cardsolve._core import cache, progress
from cardsolve._core.errors import FileError
from cardsolve._core.files import FilePath, parse_json, write_text
from cardsolve._core.haste import before
from cardsolve._core.jobs import Jobs
from cardsolve._core.workers import check_executor, thread_count
from cardsolve.truc._rules.rules import HOUSE_OPTIONS, SWITCHES, Rules, Score, options_of
from cardsolve.truc._solver.settings import SOLVER_VERSION
from cardsolve.truc._tree.payoffs import AwayScore, Payoffs, away_score, successors

DATA = Path(__file__).parents[1] / "data"
VALUES = DATA / "values.json"

_FORMAT = "cardsolve Le Truc values"
_FORMAT_VERSION = 1
# How some switches are shortened in a table's name.
_SHORT_NAMES = {
    "alternate_raises": "alternate",
    "spoiler_leads": "spoiler",
    "non_dealer_wins_ties": "ties",
}
_IMMATERIAL = "target", "sixes"  # These options change no value.


class ScoreValue(NamedTuple):
    """The non-dealer's chance of the game, before the deal."""

    value: float
    # What the two seats' strategies guarantee over the whole rest of the game.
    lower: float
    upper: float
    # How the round was solved. With the same `void`, solving it again gives the very same policy.
    void: float
    exploitability: float
    iterations: int


def accuracy_for(rules: Rules) -> float:
    """The exploitability to which each round of a game is solved.

    The real game's is ten times a round's, and must stay well under 1e-3. Toy games afford more.
    """
    return 2e-6 if rules.ranks <= 4 and rules.target <= 4 else 5e-5


@dataclass
class ScoreTable:
    """The values under some rules, by away score. They serve every target, and either pack."""

    rules: Rules
    accuracy: float
    entries: dict[AwayScore, ScoreValue] = field(default_factory=dict)

    @classmethod
    def empty(cls, rules: Rules, accuracy: float | None = None) -> Self:
        """A table with nothing solved yet."""
        return cls(rules, accuracy or accuracy_for(rules))

    @property
    def name(self) -> str:
        """All that the entries depend on, as part of a file's name."""
        rules = self.rules
        on = [name for name in SWITCHES if getattr(rules, name) and name not in _IMMATERIAL]
        switches = "".join(f"-{_SHORT_NAMES.get(name, name)}" for name in on)
        return f"{rules.ranks}x{rules.copies}{switches}-{self.accuracy:g}"

    def payoffs(self, rules: Rules, score: Score, void: float | None = None) -> Payoffs:
        """The round at a score, paid from the values of later ones."""
        if void is None:
            void = self.entries[away_score(score, rules)].void
        return Payoffs.at(rules, score, lambda away: self.entries[away].value, void)

    def _checksum(self) -> int:
        rows = [[away, entry] for away, entry in sorted(self.entries.items())]
        return zlib.crc32(json.dumps([self.name, rows]).encode())

    def write(self, path: FilePath) -> None:
        """Write JSON, with one entry a line."""
        header = {"format": _FORMAT, "version": _FORMAT_VERSION, "checksum": self._checksum()}
        options = {
            name: on for name, on in options_of(self.rules).items() if name not in _IMMATERIAL
        }
        header |= {name: value for name, value in options.items() if name not in HOUSE_OPTIONS}
        header |= {"accuracy": self.accuracy} | options
        lines = (
            json.dumps({"needs": away} | entry._asdict())
            for away, entry in sorted(self.entries.items())
        )
        text = json.dumps(header | {"entries": []}).replace("[]", "[\n" + ",\n".join(lines) + "\n]")
        write_text(path, f"{text}\n")

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read what `write` wrote."""
        try:
            fields = parse_json(path.read_bytes())
            if (fields.pop("format"), fields.pop("version")) != (_FORMAT, _FORMAT_VERSION):
                raise ValueError("another format")
            entries = {tuple(row.pop("needs")): ScoreValue(**row) for row in fields.pop("entries")}
            if not all(0 <= e.lower <= e.value <= e.upper <= 1 for e in entries.values()):
                raise ValueError("a value lies outside its bounds")
            stored = fields.pop("checksum", None)  # It is optional.
            accuracy = fields.pop("accuracy")
            table = cls(Rules(**fields), accuracy, entries)
            if stored not in (None, table._checksum()):
                raise ValueError("its checksum is wrong")
            return table
        except (OSError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise FileError(f"{path} is not a table of Le Truc values ({error})") from error


@functools.cache
def shipped_values() -> ScoreTable:
    """The table that comes with the package, for the real game."""
    return ScoreTable.read(VALUES)


def is_shipped(rules: Rules, score: Score) -> bool:
    """Whether a round is one of the real game's, perhaps in a game to another target."""
    table = shipped_values()
    return ScoreTable.empty(rules).name == table.name and away_score(score, rules) in table.entries


_log = logging.getLogger("cardsolve")
_tables_by_path: dict[Path, ScoreTable] = {}


class _Task(NamedTuple):
    """A score and its mirror image, to be solved for the table that is cached at `path`."""

    path: Path
    rules: Rules
    pair: AwayScore


def every_score(rules: Rules) -> list[AwayScore]:
    """Every score at which a round can be played."""
    span = range(1, rules.target + 1)
    return [(first, second) for first in span for second in span]


def _starting_point(rules: Rules, shipped: bool, accuracy: float | None) -> tuple[Path, ScoreTable]:
    """Where the table for these rules is cached, and what is known without reading it."""
    table = ScoreTable.empty(rules, accuracy)
    # A table that grows from the shipped one is kept apart from one that is solved from nothing.
    extends = shipped and table.name == shipped_values().name
    kind = "values-more" if extends else "values"
    path = cache.folder() / f"truc-{SOLVER_VERSION}-{table.name}-{kind}.json"
    return path, _tables_by_path.get(path, shipped_values() if extends else table)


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


def _later_scores(table: ScoreTable, pair: AwayScore) -> set[AwayScore]:
    """The scores that a won round can lead to, from a score or its mirror image."""
    return successors(pair, table.rules.doubling) | successors(pair[::-1], table.rules.doubling)


def pairs_to_solve(table: ScoreTable, wanted: set[AwayScore]) -> list[AwayScore]:
    """The missing scores and all that they lead to, one of each mirrored pair, latest first."""
    pairs: set[AwayScore] = set()
    waiting = list(wanted)
    while waiting:
        away = waiting.pop()
        pair = min(away), max(away)
        if away not in table.entries and pair not in pairs:
            pairs.add(pair)
            waiting += _later_scores(table, pair)
    # Scores with the same greater away score share a tree, so they go together.
    return sorted(pairs, key=lambda pair: pair[::-1])


def mirrored_pairs(rules: Rules) -> list[list[AwayScore]]:
    """Every score of a game together with its mirror image, the latest first."""
    pairs = pairs_to_solve(ScoreTable.empty(rules), set(every_score(rules)))
    return [sorted({pair, pair[::-1]}) for pair in pairs]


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
        return _later_scores(tables[task.path], task.pair) <= tables[task.path].entries.keys()

    progress.report("Solving the scores", 0.0, f"0 of {len(tasks)} jobs")
    Jobs("Solving the scores", tasks, call, take, save, ready, costs.__getitem__).run(cluster)
