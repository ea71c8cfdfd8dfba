"""The chances of a game and of a rubber under best play."""

import logging
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cardsolve._core.checks import amount, items_of
from cardsolve._core.display import Block, Lines, Prose, Table, shown
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath, check_writable
from cardsolve._core.public import public
from cardsolve.truc._game.values import ScoreTable, every_score
from cardsolve.truc._game.whole_game import table_with, whole_tables
from cardsolve.truc._rules.rules import Rules, Score, checked_rules, checked_score, score_step
from cardsolve.truc._rules.scoring import rubber_chance
from cardsolve.truc._solver.settings import FINEST
from cardsolve.truc._tree.payoffs import away_score

_log = logging.getLogger("cardsolve")


@public
class Chance(NamedTuple):
    """A chance of winning.

    Attributes:
        value: When both players keep to the solution.
        lower: The least that it can be under perfect play.
        upper: The most.

    Examples:
        >>> from cardsolve import truc
        >>> value, lower, upper = truc.odds().scores[8, 10]
        >>> round(lower, 4), round(value, 4), round(upper, 4)
        (0.3145, 0.3146, 0.3147)
    """

    value: float
    lower: float
    upper: float


@public
@shown
@dataclass(frozen=True)
class Odds:
    """The non-dealer's chances before the deal. `print` shows them as a grid.

    Attributes:
        scores: His `Chance` of the game, by the score, with his points first.

    Examples:
        >>> from cardsolve import truc
        >>> truc.odds()
        <Odds at 144 scores: the first non-dealer wins 49.489% of games>
    """

    scores: dict[Score, Chance]

    @classmethod
    def _of(cls, rules: Rules, table: ScoreTable) -> Self:
        chances = {away_score(n, rules): Chance(*table.entries[n][:3]) for n in every_score(rules)}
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

    def __repr__(self) -> str:
        first = f"{self.scores[0, 0].value:.3%} of games"
        return f"<Odds at {len(self.scores)} scores: the first non-dealer wins {first}>"

    def _summary(self) -> Lines:
        wins = "The first non-dealer wins the {} {:.3%} ({:.3%} to {:.3%})."
        bound = f"The whole game's policy is exploitable by {self.exploitability:.4%} of a game."
        return Lines(
            [wins.format("game", *self.scores[0, 0]), wins.format("rubber", *self.rubber), bound]
        )

    def _blocks(self) -> list[Block]:
        span = sorted({own for own, _ in self.scores})
        rows = [
            [str(own), *(f"{100 * self.scores[own, other].value:.2f}" for other in span)]
            for own in span
        ]
        error = max(
            max(upper - value, value - lower) for value, lower, upper in self.scores.values()
        )
        return [
            Prose(
                "The non-dealer's win chance in %, by his points (down) and the dealer's (across)"
            ),
            Table(["", *map(str, span)], rows, gap=1),
            Prose(f"Each is within {100 * error:.4f} of its exact value."),
            self._summary(),
        ]


@public
def win_chance(score: Score = (0, 0), *, rules: Rules | None = None) -> float:
    """Look up the chance of winning from one score. `odds` gives the same with its bounds.

    Args:
        score: Both players' points, the non-dealer's first.
        rules: The rule options.

    Returns:
        The non-dealer's chance of the game, before the deal and before any vira is turned.

    Raises:
        InputError: If the game is over at that score.

    Examples:
        >>> from cardsolve import truc
        >>> round(truc.win_chance((8, 10)), 3)
        0.315
    """
    rules = checked_rules(rules)
    away = away_score(checked_score(score, rules), rules)
    return table_with(rules, [away]).entries[away].value


@public
def odds(*, rules: Rules | None = None) -> Odds:
    """Look up the chance of winning from every score.

    The values of the four games come with cardsolve. Others are solved on first use.

    Args:
        rules: The rule options.

    Returns:
        The non-dealer's chances of the game and of the rubber, with bounds.

    Raises:
        InputError: If `rules` is not a `Rules`.

    Examples:
        >>> from cardsolve import truc
        >>> round(truc.odds().rubber.value, 4)
        0.4974
    """
    rules = checked_rules(rules)
    return Odds._of(rules, table_with(rules, every_score(rules)))


@public
def solve_all(
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    values: FilePath | None = None,
    exploitability: float | None = None,
) -> Odds:
    """Solve the whole game by backward induction, without using the shipped values.

    Each solved score is cached, so a run that was interrupted resumes. It does so on another
    machine too, from a copy of the cache's small `values.json` file for these rules.

    Args:
        rules: The rule options.
        threads: For each round. By default, one a core; on an executor, one.
        executor: Where to solve rounds side by side. The result does not depend on it.
        values: A JSON file to write the values and bounds to.
        exploitability: The most for the whole game's policy, as a chance of winning the game:
            1e-4 is 0.01%. By default Le Truc's is about 0.05%. Advice keeps to the default policy.

    Returns:
        The chances at every score.

    Raises:
        InputError: If `executor` is not a `concurrent.futures.Executor`, or `exploitability` is
            finer than can be reached.
        FileError: If `values` cannot be written.

    Examples:
        >>> from cardsolve import truc
        >>> truc.solve_all(rules=truc.Rules(ranks=4, copies=2, target=3))
        <Odds at 9 scores: the first non-dealer wins 48.020% of games>
    """
    rules = checked_rules(rules)
    if values is not None:
        check_writable(values)
    table = _table_to_accuracy(rules, threads, executor, exploitability)
    if values is not None:
        own = {away: table.entries[away] for away in every_score(rules)}
        replace(table, entries=own).write(values)  # The cache may hold a longer game's too.
    return Odds._of(rules, table)


@public
def sweep(
    options: Iterable[Rules], *, threads: int | None = None, executor: Executor | None = None
) -> dict[Rules, Odds]:
    """Get the odds under several sets of rules, and solve what is missing as `solve_all` does.

    Args:
        options: The sets of rules.
        threads: As for `solve_all`.
        executor: As for `solve_all`.

    Returns:
        The odds, by the rules.

    Raises:
        InputError: If any option is not a `Rules`.

    Examples:
        >>> from cardsolve import truc
        >>> found = truc.sweep([truc.Rules(target=6), truc.Rules(target=11)])
        >>> [round(odds.scores[0, 0].value, 3) for odds in found.values()]
        [0.492, 0.495]
    """
    listed = items_of(options, "a sweep takes a list of truc.Rules")
    tables = whole_tables(map(checked_rules, listed), threads, executor, shipped=True)
    return {rules: Odds._of(rules, table) for rules, table in tables.items()}


def _table_to_accuracy(
    rules: Rules, threads: int | None, executor: Executor | None, exploitability: float | None
) -> ScoreTable:
    """The value of every score, with the whole game's exploitability at most that, if given."""
    if exploitability is None:
        return whole_tables([rules], threads, executor, shipped=False)[rules]
    # Errors add up over a game's rounds, which come to a little under one for each point.
    asked, rounds = (
        amount("exploitability", exploitability, 1),
        max(1.0, 0.95 * rules.target / score_step(rules)),
    )
    if asked < (finest := float(f"{FINEST * rounds:.2g}")):
        raise InputError(
            f"exploitability {asked:g} is finer than the {finest:g} that a whole game can reach"
        )
    accuracy = asked / rounds
    while True:
        accuracy = max(float(f"{accuracy:.2g}"), FINEST)  # It goes into a file's name.
        table = whole_tables([rules], threads, executor, shipped=False, accuracy=accuracy)[rules]
        if (reached := Odds._of(rules, table).exploitability) <= asked:
            return table
        _log.warning("Fell short: exploitability is %.2g, and %.2g was asked for.", reached, asked)
        if accuracy == FINEST:
            return table
        accuracy *= 0.8 * asked / reached
