"""One round of the game: solved, cached, and asked for advice."""

import hashlib
import logging
from pathlib import Path

from cardsolve._core import cache
from cardsolve._core.checks import true_or_false
from cardsolve._core.files import FilePath, check_writable
from cardsolve._core.notation import Text
from cardsolve._core.once import remember
from cardsolve._core.workers import thread_count
from cardsolve._efg.protocol import Game
from cardsolve._engine import updates
from cardsolve._engine.loop import Stop
from cardsolve._engine.solution import read_solution
from cardsolve.truc._game.scores import accuracy_for
from cardsolve.truc._game.whole_game import table_with
from cardsolve.truc._rules.position import read_position
from cardsolve.truc._rules.rules import Rules, Score, checked_points, checked_rules, checked_score
from cardsolve.truc._solution.advice import Advice
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, FINEST, SOLVER_VERSION
from cardsolve.truc._tree.as_game import RoundGame
from cardsolve.truc._tree.payoffs import Payoffs, needs_at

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
        solution = _solved(payoffs, Stop(accuracy))
        cache.keep(path, solution.save)
        return solution


def _solved(
    payoffs: Payoffs,
    stop: Stop,
    algorithm: str = DEFAULT_ALGORITHM,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
) -> Solution:
    from cardsolve.truc._solver.cfr import solve_round  # Only solving needs Numba.

    return Solution(payoffs, *solve_round(payoffs, stop, algorithm, threads, checkpoint))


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
    return _solved(payoffs, stop, algorithm, threads, checkpoint)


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
