"""The functions that users call. Each checks its input before any work is done."""

import hashlib
import logging
from collections.abc import Iterable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from cardsolve._core import cache, updates
from cardsolve._core.checks import items_of, true_or_false
from cardsolve._core.files import FilePath, check_writable
from cardsolve._core.loop import Stop
from cardsolve._core.notation import Text
from cardsolve._core.once import remember
from cardsolve._core.solution import read_solution
from cardsolve._core.workers import check_executor, thread_count
from cardsolve._efg.protocol import Game
from cardsolve.truc._advice import Advice
from cardsolve.truc._cfr import SOLVER_VERSION
from cardsolve.truc._extensive import RoundGame
from cardsolve.truc._game_policy import GamePolicy
from cardsolve.truc._odds import Odds
from cardsolve.truc._pack_game import write_game_policy
from cardsolve.truc._payoffs import Payoffs, needs_at
from cardsolve.truc._position import read_position
from cardsolve.truc._round import DEFAULT_ALGORITHM, FINEST, solve_round
from cardsolve.truc._rules import Rules, Score, checked_points, checked_rules, checked_score
from cardsolve.truc._scores import ScoreTable, accuracy_for
from cardsolve.truc._solution import Solution
from cardsolve.truc._whole_game import every_score, table_with, tables_with

_log = logging.getLogger("cardsolve")


def advise(
    hand: Text, history: Text = "", *, me: int = 0, opponent: int = 0, rules: Rules | None = None
) -> Advice:
    """Advice for the player to act, from the solution of the whole game.

    Args:
        hand: His three cards as dealt, or those he still holds, such as "7 A 9".
        history: What both players have done, in order, such as "K raise accept".
        me: His points.
        opponent: The other player's points.
        rules: The rule options.
    """
    rules = checked_rules(rules)
    points = checked_points("me", me, rules), checked_points("opponent", opponent, rules)
    position = read_position(hand, history, rules, points)
    score = points[::-1] if position.situation.seat else points
    return _cached_solution(rules, score, cache.folder())._adviser.advise(position)


def solution_at(score: Score = (0, 0), *, rules: Rules | None = None) -> Solution:
    """The whole game's solution for the round at a score, solved on first use and then cached."""
    rules = checked_rules(rules)
    return _cached_solution(rules, checked_score(score, rules), cache.folder())


@remember(3)
def _cached_solution(rules: Rules, score: Score, folder: Path) -> Solution:
    payoffs, accuracy = _payoffs(rules, score), accuracy_for(rules)
    key = hashlib.sha256(repr((payoffs, accuracy)).encode()).hexdigest()[:16]
    path = folder / f"truc-{SOLVER_VERSION}-at-{score[0]}-{score[1]}-{key}.zip"

    def stored() -> Solution | None:
        return cache.fetch(path, lambda at: read_solution(at, {"truc": Solution._restore}))

    if solution := stored():
        return solution
    with cache.exclusive(path) as waited:
        if waited and (solution := stored()):
            return solution
        _log.info("Solving the round at %d-%d. It will be cached for next time.", *score)
        solution = Solution(payoffs, *solve_round(payoffs, Stop(accuracy)))
        cache.keep(path, solution.save)
        return solution


def _payoffs(rules: Rules, score: Score | None, threads: int | None = None) -> Payoffs:
    if score is None:
        return Payoffs.for_points(rules)
    return table_with(rules, [needs_at(score, rules)], threads).payoffs(rules, score)


def solve(
    score: Score = (0, 0),
    *,
    rules: Rules | None = None,
    exploitability: float = 1e-4,
    algorithm: str = DEFAULT_ALGORITHM,
    iterations: int | None = None,
    seconds: float | None = None,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
) -> Solution:
    """Solve the round at a score for the chance of winning the game.

    The bounds take the values of later scores as given.

    Args:
        score: Both players' points, the non-dealer's first.
        rules: The rule options.
        exploitability: Stop once the policy is certified to be this close to equilibrium.
        algorithm: "dcfr", "cfr+", "pcfr+" or "cfr".
        iterations: Stop after this many, even if short of that.
        seconds: Stop iterating after this long, even if short of that.
        threads: How many to use; by default, one a core. The result does not depend on it.
        checkpoint: A file to resume from, and to write if the solve ends early.
    """
    rules = checked_rules(rules)
    stop = Stop(exploitability, iterations, seconds)
    return _solve(rules, checked_score(score, rules), stop, algorithm, threads, checkpoint)


def solve_points(
    *,
    rules: Rules | None = None,
    exploitability: float = 1e-3,
    algorithm: str = DEFAULT_ALGORITHM,
    iterations: int | None = None,
    seconds: float | None = None,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
) -> Solution:
    """Solve one round alone for expected points. The arguments are those of `solve`."""
    stop = Stop(exploitability, iterations, seconds)
    return _solve(checked_rules(rules), None, stop, algorithm, threads, checkpoint)


def _solve(
    rules: Rules,
    score: Score | None,
    stop: Stop,
    algorithm: str,
    threads: int | None,
    checkpoint: FilePath | None,
) -> Solution:
    stop.check(FINEST)
    updates.named(algorithm)
    threads = thread_count(threads)
    if checkpoint is not None:
        check_writable(checkpoint)
    payoffs = _payoffs(rules, score, threads)
    return Solution(payoffs, *solve_round(payoffs, stop, algorithm, threads, checkpoint))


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
    table = _whole_tables([rules], threads, executor, shipped=False)[rules]
    if values is not None:
        table.write(values)
    return Odds._of(rules, table)


def sweep(
    options: Iterable[Rules], *, threads: int | None = None, executor: Executor | None = None
) -> dict[Rules, Odds]:
    """`odds` under each set of rule options, solving what is missing as `solve_all` does."""
    listed = items_of(options, "a sweep takes a list of truc.Rules")
    tables = _whole_tables(map(checked_rules, listed), threads, executor, shipped=True)
    return {rules: Odds._of(rules, table) for rules, table in tables.items()}


def write_policy(
    path: FilePath,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> GamePolicy:
    """Solve the round at every score, and write them as one compact policy for a `Bot`.

    Its bounds are found after compression. An interrupted run resumes. The other arguments are
    those of `solve_all`.
    """
    rules = checked_rules(rules)
    check_writable(path)
    table = _whole_tables([rules], threads, executor, shipped=True)[rules]
    write_game_policy(rules, table, path, _threads_each(threads, executor), executor)
    return GamePolicy(path)


def _threads_each(threads: int | None, executor: Executor | None) -> int:
    return 1 if executor and threads is None else thread_count(threads)


def _whole_tables(
    options: Iterable[Rules], threads: int | None, executor: Executor | None, shipped: bool
) -> dict[Rules, ScoreTable]:
    check_executor(executor)
    wanted = {rules: set(every_score(rules)) for rules in options}
    return tables_with(wanted, _threads_each(threads, executor), executor, shipped)


def as_game(
    score: Score | None = (0, 0), *, rules: Rules | None = None, redeal: bool = False
) -> Game:
    """One round as a `cardsolve.Game`, for `cardsolve.solve`, `grade` and `write_efg`.

    Args:
        score: Where the round is played, for the win chance less a half; or None, for points.
        rules: The rule options.
        redeal: Whether one may be proposed. It changes no value, and multiplies the tree's size.
    """
    rules, redeal = checked_rules(rules), true_or_false("redeal", redeal)
    return RoundGame(
        _payoffs(rules, None if score is None else checked_score(score, rules)), redeal
    )


def openspiel_game(
    score: Score | None = (0, 0), *, rules: Rules | None = None, redeal: bool = False
) -> Any:
    """The round of `as_game` as a `pyspiel.Game`. This also registers the name `le_truc`."""
    from cardsolve._interop.openspiel_truc import game_of

    rules, redeal = checked_rules(rules), true_or_false("redeal", redeal)
    return game_of(None if score is None else checked_score(score, rules), rules, redeal)
