"""The chances of a game and of a rubber under best play."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple, Self

from cardsolve._core.checks import items_of
from cardsolve._core.files import FilePath, check_writable
from cardsolve._core.workers import check_executor, thread_count
from cardsolve.truc._game.scores import ScoreTable
from cardsolve.truc._game.whole_game import every_score, table_with, tables_with
from cardsolve.truc._rules.rules import Rules, Score, checked_rules, checked_score
from cardsolve.truc._rules.scoring import rubber_chance
from cardsolve.truc._tree.payoffs import needs_at


class Chance(NamedTuple):
    """A chance of winning. Its exact value under perfect play lies from `lower` to `upper`."""

    value: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Odds:
    """The non-dealer's chances before the deal.

    Attributes:
        scores: Of the game, by score, the non-dealer's points first.
    """

    scores: dict[Score, Chance]

    @classmethod
    def _of(cls, rules: Rules, table: ScoreTable) -> Self:
        chances = {needs_at(n, rules): Chance(*table.entries[n][:3]) for n in every_score(rules)}
        return cls(dict(sorted(chances.items())))

    @property
    def rubber(self) -> Chance:
        """Of the rubber, for the non-dealer of its first round."""
        value, lower, upper = self.scores[0, 0]
        pairs = (value, value), (lower, upper), (upper, lower)
        return Chance(*(rubber_chance(own, 1 - other) for own, other in pairs))

    @property
    def exploitability(self) -> float:
        """Of the whole game's policy: half the distance between the bounds at 0-0."""
        return (self.scores[0, 0].upper - self.scores[0, 0].lower) / 2


def win_chance(score: Score = (0, 0), *, rules: Rules | None = None) -> float:
    """The non-dealer's chance of winning the game from a score, before the deal.

    `odds` gives the same with its bounds.
    """
    rules = checked_rules(rules)
    needs = needs_at(checked_score(score, rules), rules)
    return table_with(rules, [needs]).entries[needs].value


def odds(*, rules: Rules | None = None) -> Odds:
    """The non-dealer's chances at every score, and of the rubber, with bounds."""
    rules = checked_rules(rules)
    return Odds._of(rules, table_with(rules, every_score(rules)))


def solve_all(
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    values: FilePath | None = None,
) -> Odds:
    """Solve the whole game by backward induction, without using the shipped values.

    Each solved score is cached at once, so a run that was interrupted resumes.

    Args:
        rules: The rule options.
        threads: For each round. By default, one a core; on an executor, one.
        executor: Where to solve rounds side by side. The result does not depend on it.
        values: A JSON file for the values and bounds.
    """
    rules = checked_rules(rules)
    if values is not None:
        check_writable(values)
    table = whole_tables([rules], threads, executor, shipped=False)[rules]
    if values is not None:
        table.write(values)
    return Odds._of(rules, table)


def sweep(
    options: Iterable[Rules], *, threads: int | None = None, executor: Executor | None = None
) -> dict[Rules, Odds]:
    """`odds` under each set of rule options, solving what is missing as `solve_all` does."""
    listed = items_of(options, "a sweep takes a list of truc.Rules")
    tables = whole_tables(map(checked_rules, listed), threads, executor, shipped=True)
    return {rules: Odds._of(rules, table) for rules, table in tables.items()}


def threads_each(threads: int | None, executor: Executor | None) -> int:
    return 1 if executor and threads is None else thread_count(threads)


def whole_tables(
    options: Iterable[Rules], threads: int | None, executor: Executor | None, shipped: bool
) -> dict[Rules, ScoreTable]:
    check_executor(executor)
    wanted = {rules: set(every_score(rules)) for rules in options}
    return tables_with(wanted, threads_each(threads, executor), executor, shipped)
