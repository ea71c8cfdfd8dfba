"""One round of the game: solving it, caching its solution, and handing it to other solvers."""

import functools
import hashlib
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardsolve._cfr import updates
from cardsolve._cfr.general.game import Game
from cardsolve._cfr.loop import Callback, Stop, checked_callback
from cardsolve._cfr.solution import read_solution
from cardsolve._core import cache
from cardsolve._core.checks import amount, true_or_false
from cardsolve._core.filesystem import FilePath, check_writable
from cardsolve._core.memo import memoise
from cardsolve._core.progress import about_to_block
from cardsolve._core.public import public
from cardsolve._core.workers import thread_count
from cardsolve._formats.archive import check_format, checking_contents, read_archive, write_archive
from cardsolve.truc._advice.first_trick import (
    FIRST_TRICK_ARRAYS,
    FIRST_TRICKS_FORMAT,
    FIRST_TRICKS_VERSION,
    FirstTrick,
)
from cardsolve.truc._advice.solution import Solution
from cardsolve.truc._game.values import DATA, accuracy_for, is_shipped, round_accuracy
from cardsolve.truc._game.whole_game import table_with
from cardsolve.truc._rules.rules import Rules, Score, as_solved, checked_score, round_rules
from cardsolve.truc._solver.layout import compact_index, is_compact
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, FINEST, MOST_GAMMA, SOLVER_VERSION
from cardsolve.truc._tree.as_game import RoundGame, registered_game
from cardsolve.truc._tree.graph import Graph, graph_of
from cardsolve.truc._tree.payoffs import AwayScore, Payoffs, away_score

FIRST_TRICKS = DATA / "first-tricks.zip"
# In play, a round with more rows than this is solved only so far.
_MOST_ROWS_IN_PLAY, _ACCURACY_IN_PLAY = 18_000_000, 3e-3

_log = logging.getLogger("cardsolve")


@public
def solution_at(
    score: Score = (0, 0), *, rules: Rules | None = None, vira: str | None = None
) -> Solution:
    """Get the whole game's solution for one round. It is solved on first use, and then cached.

    Args:
        score: Both players' points, the non-dealer's first.
        rules: The rule options.
        vira: In Truco Paulista, the rank of the card that was turned up.

    Returns:
        The very policy that `advise` speaks from, and that the whole game's bounds are for.

    Raises:
        InputError: If the game is over at that score.

    Examples:
        >>> from cardsolve import truc
        >>> round(truc.solution_at((10, 8)).value, 3)
        0.659
    """
    rules = round_rules(rules, vira)
    return round_solution(rules, checked_score(score, rules))


def round_solution(rules: Rules, score: Score, in_play: bool = False) -> Solution:
    """`solution_at`, for arguments that have been checked.

    Somebody who is `in_play` is waiting, so Truco's largest rounds are then solved more coarsely.
    """
    coarse = _is_coarse(rules, score, in_play)
    return _cached_solution(as_solved(rules), score, cache.folder(), coarse)._for_the_pack_of(rules)


def _is_coarse(rules: Rules, score: Score, in_play: bool) -> bool:
    if not in_play or not is_compact(rules):
        return False
    return sum(compact_index(graph_of(rules, score)).sizes) > _MOST_ROWS_IN_PLAY


def cache_path(kind: str, rules: Rules, score: Score, folder: Path, in_play: bool = False) -> Path:
    """Where a round's solution, or its first trick, is cached. The name covers its payoffs."""
    payoffs = payoffs_at(rules, score).as_solved
    accuracy = _ACCURACY_IN_PLAY if _is_coarse(rules, score, in_play) else accuracy_for(rules)
    key = hashlib.sha256(repr((payoffs, accuracy)).encode()).hexdigest()
    return folder / f"truc-{SOLVER_VERSION}-{kind}-{score[0]}-{score[1]}-{key[:16]}.zip"


@memoise(3)
def _cached_solution(rules: Rules, score: Score, folder: Path, in_play: bool = False) -> Solution:
    solution = fetch_or_solve(rules, score, folder, in_play)
    solution._first_trick = shipped_first_trick(solution._payoffs)
    return solution


def fetch_or_solve(rules: Rules, score: Score, folder: Path, in_play: bool = False) -> Solution:
    """The whole game's solution for a round `as_solved`, from the cache if it is there."""
    path = cache_path("at", rules, score, folder, in_play)

    def stored() -> Solution | None:
        return cache.fetch(path, lambda at: read_solution(at, {"truc": Solution._restore}))

    about_to_block("loading")
    if solution := stored():
        return solution
    about_to_block("solving")
    with cache.exclusive(path) as waited:
        if waited and (solution := stored()):
            return solution
        _log.info("Solving the round at %d-%d. It will be cached for next time.", *score)
        solution = _solved(payoffs_at(rules, score).as_solved, _is_coarse(rules, score, in_play))
        cache.keep(path, solution.save)
        return solution


def _solved(payoffs: Payoffs, coarse: bool = False) -> Solution:
    from cardsolve.truc._solver.cfr import solve_round  # Only solving needs Numba.
    from cardsolve.truc._solver.viras import solve_packs

    if coarse:
        policy, result = solve_round(payoffs, Stop(_ACCURACY_IN_PLAY))
    else:
        ((_, policy, result),) = solve_packs(payoffs, [payoffs.rules], _usual_accuracy(payoffs))
    return Solution(payoffs, policy, result, is_compact(payoffs.rules))


def _usual_accuracy(payoffs: Payoffs) -> float:
    return round_accuracy(payoffs, accuracy_for(payoffs.rules))


def first_trick_member(away: AwayScore, array: str) -> str:
    """The name of one of a round's arrays in the file of first tricks."""
    return f"{away[0]}-{away[1]}/{array}"


def shipped_first_trick(payoffs: Payoffs) -> FirstTrick | None:
    """The first trick of a round of the whole game's solution, if it comes with the package."""
    if payoffs.score is None or not is_shipped(payoffs.rules, payoffs.score):
        return None
    return _read_first_trick(payoffs.graph, away_score(payoffs.score, payoffs.rules))


@memoise(144)  # Every score's, which come to some 40 MB.
def _read_first_trick(graph: Graph, away: AwayScore) -> FirstTrick:
    members = {name: first_trick_member(away, name) for name in FIRST_TRICK_ARRAYS}
    header, arrays = read_archive(FIRST_TRICKS, only=members.values())
    check_format(FIRST_TRICKS, header, FIRST_TRICKS_FORMAT, FIRST_TRICKS_VERSION)
    with checking_contents(FIRST_TRICKS):
        return FirstTrick.of_arrays(graph, {name: arrays[each] for name, each in members.items()})


def cached_first_trick(payoffs: Payoffs, score: Score, folder: Path) -> FirstTrick:
    """The first trick of a round that is not shipped. It is worked out on first use."""
    path = cache_path(f"first-trick-{FIRST_TRICKS_VERSION}", payoffs.rules, score, folder)

    def read(at: Path) -> FirstTrick:
        with checking_contents(at):
            return FirstTrick.of_arrays(payoffs.graph, read_archive(at)[1])

    if (first_trick := cache.fetch(path, read)) is None:
        first_trick = round_solution(payoffs.rules, score)._adviser.first_trick()
        arrays = first_trick.arrays(payoffs.graph)
        cache.keep(path, functools.partial(write_archive, header={}, arrays=arrays))
    return first_trick


def payoffs_at(rules: Rules, score: Score | None, threads: int | None = None) -> Payoffs:
    """What a round is played for. Later scores are solved first, if need be."""
    if score is None:
        return Payoffs.for_points(rules)
    return table_with(rules, [away_score(score, rules)], threads).payoffs(rules, score)


@public
def solve(
    score: Score = (0, 0),
    *,
    rules: Rules | None = None,
    vira: str | None = None,
    exploitability: float | None = None,
    algorithm: str = DEFAULT_ALGORITHM,
    iterations: int | None = None,
    seconds: float | None = None,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
    callback: Callback | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    gamma: float | None = None,
) -> Solution:
    """Solve the round at a score afresh by CFR, for the chance of winning the game.

    The bounds take the values of later scores as given. With the defaults, the result is the very
    round that `advise` speaks from. Paulista's is as good, but starts from nothing.

    Args:
        score: Both players' points, the non-dealer's first.
        rules: The rule options.
        vira: In Truco Paulista, the rank of the card that was turned up.
        exploitability: Stop once the policy is certified to be this close to equilibrium. The
            default is that of the whole game's rounds: 5e-5; 2e-6 for toys; up to 5e-4 in Truco.
        algorithm: As for `cardsolve.solve`, but not "lp".
        iterations: Stop after this many, even if short of that.
        seconds: Stop iterating after this long, even if short of that.
        threads: How many to use; by default, one a core. The result does not depend on it.
        checkpoint: A file to resume from, and to write if the solve ends early.
        callback: As for `cardsolve.solve`.
        alpha: As for `cardsolve.solve`.
        beta: As for `cardsolve.solve`.
        gamma: As for `cardsolve.solve`, up to 8.

    Returns:
        The solved round.

    Raises:
        InputError: If the score or a limit cannot be used.
        FileError: If the checkpoint is of another solve, or cannot be written.

    Examples:
        >>> from cardsolve import truc
        >>> solution = truc.solve((10, 10), exploitability=1e-3)
        >>> round(solution.value, 2), solution.converged
        (0.47, True)
    """
    rules = round_rules(rules, vira)
    accuracy = accuracy_for(rules) if exploitability is None else exploitability
    stop = Stop(accuracy, iterations, seconds)
    rule = updates.named(algorithm, alpha=alpha, beta=beta, gamma=gamma)
    return _solve(
        rules,
        checked_score(score, rules),
        stop,
        rule,
        threads,
        checkpoint,
        callback,
        exploitability is None,
    )


@public
def solve_points(
    *,
    rules: Rules | None = None,
    vira: str | None = None,
    exploitability: float = 1e-3,
    algorithm: str = DEFAULT_ALGORITHM,
    iterations: int | None = None,
    seconds: float | None = None,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
    callback: Callback | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    gamma: float | None = None,
) -> Solution:
    """Solve one round alone, for expected points. Such a round has no reste.

    Args:
        rules: The rule options.
        vira: In Truco Paulista, the rank of the card that was turned up.
        exploitability: Stop at this accuracy, in points.
        algorithm: As for `solve`.
        iterations: As for `solve`.
        seconds: As for `solve`.
        threads: As for `solve`.
        checkpoint: As for `solve`.
        callback: As for `solve`.
        alpha: As for `solve`.
        beta: As for `solve`.
        gamma: As for `solve`.

    Returns:
        The solved round.

    Raises:
        InputError: If a limit cannot be used.
        FileError: If the checkpoint is of another solve, or cannot be written.

    Examples:
        >>> from cardsolve import truc
        >>> round(truc.solve_points(rules=truc.Rules(ranks=4, copies=2)).value, 2)
        -0.22
    """
    stop = Stop(exploitability, iterations, seconds)
    rule = updates.named(algorithm, alpha=alpha, beta=beta, gamma=gamma)
    return _solve(round_rules(rules, vira), None, stop, rule, threads, checkpoint, callback)


def _solve(
    rules: Rules,
    score: Score | None,
    stop: Stop,
    rule: updates.Algorithm,
    threads: int | None,
    checkpoint: FilePath | None,
    callback: Callback | None,
    usual_accuracy: bool = False,
) -> Solution:
    from cardsolve.truc._solver.cfr import solve_round

    stop.check(FINEST)
    amount(f"for {rules.name}, gamma", rule.gamma, MOST_GAMMA)
    threads, callback = thread_count(threads), checked_callback(callback)
    if checkpoint is not None:
        check_writable(checkpoint)
    payoffs = payoffs_at(rules, score, threads)
    if usual_accuracy:
        stop = replace(stop, exploitability=_usual_accuracy(payoffs))
    policy, result = solve_round(payoffs, stop, rule, threads, checkpoint, callback)
    return Solution(payoffs, policy, result, is_compact(rules))


@public
def as_game(
    score: Score | None = (0, 0),
    *,
    rules: Rules | None = None,
    vira: str | None = None,
    redeal: bool = False,
) -> Game:
    """Make one round into a game for `cardsolve.solve`, `grade` and `write_efg`.

    Only small packs fit those functions.

    Args:
        score: Where the round is played, for the win chance less a half; or None, for points.
        rules: The rule options.
        vira: In Truco Paulista, the rank of the card that was turned up.
        redeal: Whether one may be proposed. It changes no value, and multiplies the tree's size.

    Returns:
        A `cardsolve.Game`, in which the non-dealer is player 0.

    Raises:
        InputError: If the game is over at that score.

    Examples:
        >>> import cardsolve
        >>> game = cardsolve.truc.as_game(None, rules=cardsolve.truc.Rules(ranks=2, copies=4))
        >>> round(cardsolve.solve(game, algorithm="lp").value, 3)
        -0.129
    """
    rules, redeal = round_rules(rules, vira), true_or_false("redeal", redeal)
    return RoundGame(
        payoffs_at(rules, None if score is None else checked_score(score, rules)), redeal
    )


@public
def openspiel_game(
    score: Score | None = (0, 0),
    *,
    rules: Rules | None = None,
    vira: str | None = None,
    redeal: bool = False,
) -> Any:
    """Make one round into an OpenSpiel game. This also registers the name `le_truc`.

    Args:
        score: As for `as_game`.
        rules: The rule options.
        vira: In Truco Paulista, the rank of the card that was turned up.
        redeal: As for `as_game`.

    Returns:
        A `pyspiel.Game`.

    Raises:
        CardsolveError: If OpenSpiel, the extra `openspiel`, is not installed.

    Examples:
        >>> from cardsolve import truc
        >>> truc.openspiel_game((8, 10)).num_distinct_actions()
        15
    """
    rules, redeal = round_rules(rules, vira), true_or_false("redeal", redeal)
    return registered_game(None if score is None else checked_score(score, rules), rules, redeal)
