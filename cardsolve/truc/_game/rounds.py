"""One round of the game: solved, cached, and asked for advice."""

import hashlib
import logging
from pathlib import Path

from cardsolve._core import cache
from cardsolve._core.checks import native, true_or_false
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath, check_writable
from cardsolve._core.notation import Text
from cardsolve._core.once import remember
from cardsolve._core.public import public
from cardsolve._core.workers import thread_count
from cardsolve._efg.protocol import Game
from cardsolve._engine import updates
from cardsolve._engine.loop import Stop
from cardsolve._engine.solution import read_solution
from cardsolve.truc._game.scores import accuracy_for
from cardsolve.truc._game.whole_game import table_with
from cardsolve.truc._rules.position import Position, read_position
from cardsolve.truc._rules.round import View, checked_turn
from cardsolve.truc._rules.rules import Rules, Score, checked_points, checked_rules, checked_score
from cardsolve.truc._solution.advice import Advice
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, FINEST, SOLVER_VERSION
from cardsolve.truc._tree.as_game import RoundGame
from cardsolve.truc._tree.payoffs import Payoffs, needs_at

_log = logging.getLogger("cardsolve")


@public
def advise(
    hand: Text | View,
    history: Text = "",
    *,
    me: int = 0,
    opponent: int = 0,
    rules: Rules | None = None,
) -> Advice:
    """Advise the player to act, from the solution of the whole game.

    Args:
        hand: His three cards as dealt, or those he still holds, such as "7 A 9". Or a `View`, which
            holds all the other arguments.
        history: What both players have done, in order, such as "K raise accept".
        me: His points.
        opponent: The other player's points.
        rules: The rule options.

    Returns:
        How often to take each action, and his chance of the game after it.

    Raises:
        InputError: If the position cannot arise. The message names the word at fault.

    Examples:
        >>> from cardsolve import truc
        >>> truc.advise("7 A 9", "K", me=8, opponent=10).best
        'reste'
    """
    solution, position = round_and_position(hand, history, me, opponent, rules)
    return solution._adviser.advise(position)


def round_and_position(
    hand: Text | View, history: Text, me: int, opponent: int, rules: Rules | None
) -> tuple[Solution, Position]:
    """The position that the arguments of `advise` give, and the solution of its round."""
    if isinstance(hand, View):
        view = checked_turn(hand)
        if rules is not None or (native(me), native(opponent)) != (0, 0):
            raise InputError("a view holds its own score and rules, so give no others")
        if view.score is None:
            raise InputError("a round for points has no score; ask truc.solve_points().advise")
        solution = solution_at(view.score, rules=view.rules)
        return solution, solution._position(view, history)
    rules = checked_rules(rules)
    points = checked_points("me", me, rules), checked_points("opponent", opponent, rules)
    position = read_position(hand, history, rules, points)
    score = points[::-1] if position.situation.seat else points
    return _cached_solution(rules, score, cache.folder()), position


@public
def solution_at(score: Score = (0, 0), *, rules: Rules | None = None) -> Solution:
    """Get the whole game's solution for one round. It is solved on first use, and then cached.

    Args:
        score: Both players' points, the non-dealer's first.
        rules: The rule options.

    Returns:
        The very policy that `advise` speaks from, and that the whole game's bounds are for.

    Raises:
        InputError: If the game is over at that score.

    Examples:
        >>> from cardsolve import truc
        >>> round(truc.solution_at((10, 8)).value, 3)
        0.659
    """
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


@public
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
    """Solve the round at a score afresh by CFR, for the chance of winning the game.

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
    rules = checked_rules(rules)
    stop = Stop(exploitability, iterations, seconds)
    return _solve(rules, checked_score(score, rules), stop, algorithm, threads, checkpoint)


@public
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
    """Solve one round alone, for expected points. Such a round has no reste.

    Args:
        rules: The rule options.
        exploitability: Stop at this accuracy, in points.
        algorithm: As for `solve`.
        iterations: As for `solve`.
        seconds: As for `solve`.
        threads: As for `solve`.
        checkpoint: As for `solve`.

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


@public
def as_game(
    score: Score | None = (0, 0), *, rules: Rules | None = None, redeal: bool = False
) -> Game:
    """Make one round into a game for `cardsolve.solve`, `grade` and `write_efg`.

    Only small packs fit those functions.

    Args:
        score: Where the round is played, for the win chance less a half; or None, for points.
        rules: The rule options.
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
    rules, redeal = checked_rules(rules), true_or_false("redeal", redeal)
    return RoundGame(
        _payoffs(rules, None if score is None else checked_score(score, rules)), redeal
    )
