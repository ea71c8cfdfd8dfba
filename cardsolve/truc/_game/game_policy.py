"""One compact file that holds the policy for every score: writing it, and answering from it."""

import functools
import itertools
from collections.abc import Iterator
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.loop import Stop
from cardsolve._core import cache, progress
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import FilePath, check_writable, checked_path
from cardsolve._core.memo import memoise
from cardsolve._core.public import public
from cardsolve._core.workers import Jobs
from cardsolve._formats.archive import (
    Arrays,
    array_layouts,
    check_bounds,
    check_format,
    checking_contents,
    read_archive,
    write_archive,
)
from cardsolve.truc._advice.adviser import Mix, as_mix
from cardsolve.truc._advice.solution import Solution
from cardsolve.truc._game.values import ScoreTable, mirrored_pairs
from cardsolve.truc._game.whole_game import threads_each, whole_tables
from cardsolve.truc._rules.hands import VALUE_ABOVE
from cardsolve.truc._rules.notation import Position, round_name
from cardsolve.truc._rules.round import View, checked_view, position_of
from cardsolve.truc._rules.rules import SEATS, Rules, Score, checked_rules, options_of, same_game
from cardsolve.truc._solver.settings import SOLVER_VERSION, Policy
from cardsolve.truc._tree.graph import NOBODY, index_of
from cardsolve.truc._tree.payoffs import AwayScore, Payoffs, away_score

FORMAT = "cardsolve Le Truc game policy"
FORMAT_VERSION = 1


def _member(score: Score, seat: int) -> str:
    """The name of one seat's array for a round."""
    return f"{score[0]}-{score[1]}/{SEATS[seat]}"


def fallback(position: Position, rules: Rules, score: Score | None) -> str:
    """A sound action from the cards alone, for a line that the file leaves out. It never bets."""
    situation = position.situation
    if not situation.offer:
        return max(position.hand, key=lambda card: position.strength_after(card, rules))
    fatal = score is not None and score[1 - situation.seat] + situation.stake >= rules.target
    return "accept" if fatal or position.strength(rules) > VALUE_ABOVE else "concede"


def _check_arrays(path: FilePath, rules: Rules) -> None:
    """Raise ValueError unless the file has an array for each score and seat, of the right size.

    Scores that allow the same bets have arrays of one size. Working a size out takes a while, so
    here that is done for the first score and the last, and for the others when they are played.
    """
    layouts = array_layouts(path)
    shapes: dict[tuple[int, int], tuple[int, ...]] = {}  # By the lower score and the seat.
    for lower in 0, rules.target - 1:
        sizes = index_of(rules, (lower, lower)).sizes
        shapes |= {(lower, seat): (sizes[seat],) for seat in (0, 1)}
    span = range(rules.target)
    for mine, theirs, seat in itertools.product(span, span, (0, 1)):
        shape, kind = layouts.pop(_member((mine, theirs), seat))
        if kind != np.uint8 or shapes.setdefault((min(mine, theirs), seat), shape) != shape:
            raise ValueError(f"its round at {mine}-{theirs} does not fit its rules")
    if layouts:
        raise ValueError(f"its rules have no place for {next(iter(layouts))!r}")


@public
class GamePolicy:
    """The policy for a whole game, which answers from its file without solving anything.

    Args:
        path: A file that `write_policy` wrote. It is read a round at a time, so it must stay there.

    Attributes:
        rules: The rule options.
        lower: What it guarantees the first non-dealer, as stored, over the whole game.
        upper: The most that a perfect first non-dealer gets against it.
        exploitability: Half their distance, as a chance of winning the game.

    Raises:
        FileError: If the file is missing, damaged or of another kind.

    Examples:
        >>> from cardsolve import truc
        >>> rules = truc.Rules(ranks=4, copies=2, target=2)
        >>> _ = truc.write_policy("game.zip", rules=rules)
        >>> view = truc.Round.of(("A K K", "7 7 8"), rules=rules).after("reste").view()
        >>> truc.GamePolicy("game.zip").probabilities(view)
        {'accept': 1.0, 'concede': 0.0}
    """

    def __init__(self, path: FilePath) -> None:
        self._path = checked_path(path).absolute()
        header, _ = read_archive(path, only=())
        check_format(path, header, FORMAT, FORMAT_VERSION)
        with checking_contents(path):
            self.rules = Rules(**header["rules"])
            check_bounds(0, header["lower"], header["upper"], 1)
            self.lower, self.upper = float(header["lower"]), float(header["upper"])
            _check_arrays(path, self.rules)
        self.exploitability = (self.upper - self.lower) / 2

    def probabilities(self, view: View) -> dict[str, float]:
        """Look up a position.

        Args:
            view: That of the seat to act.

        Returns:
            How often to take each legal action.

        Raises:
            InputError: If the view is of a game under other rules.
            FileError: If the file has been damaged.
        """
        view = checked_view(view)
        if not same_game(view.rules, self.rules) or view.score is None:
            raise InputError(
                f"this policy is for a game under {self.rules}, not for that round "
                f"{round_name(view.score)} under {view.rules}"
            )
        return self._mix(position_of(view), view.rules, view.score)

    def _mix(self, position: Position, rules: Rules, score: Score) -> Mix:
        """`probabilities`, for a position in a game with either pack."""
        situation = position.situation
        never = dict.fromkeys(situation.actions(position.hand), 0.0)
        if situation.offer == "propose":
            return never | {"refuse": 1.0}
        index, stored = index_of(self.rules, score), _weights(self, _member(score, situation.seat))
        if stored.shape != (index.sizes[situation.seat],):
            raise FileError(f"{self._path} is damaged: it lacks the round at {score}")
        state, seat, start = index.locate(position.play)
        if seat != NOBODY:
            _, actions, rows = index.information_set(state, position.hand)
            if any(weights := stored[start:][rows].tolist()):
                return never | as_mix(actions, weights)
        return never | {fallback(position, rules, score): 1.0}


@memoise(8)
def _weights(policy: GamePolicy, name: str) -> NDArray[np.uint8]:
    arrays = read_archive(policy._path, only=[name])[1]
    return arrays.get(name, np.zeros((0, 0), np.uint8))


@public
def write_policy(
    path: FilePath,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> GamePolicy:
    """Solve the round at every score, and write them as one compact file for a `Bot`.

    An interrupted run resumes.

    Args:
        path: The file to write.
        rules: The rule options.
        threads: As for `solve_all`.
        executor: As for `solve_all`.

    Returns:
        The policy, with bounds that were found after it was compressed.

    Raises:
        FileError: If the file cannot be written.

    Examples:
        >>> from cardsolve import truc
        >>> policy = truc.write_policy("game.zip", rules=truc.Rules(ranks=4, copies=2, target=2))
        >>> policy.exploitability < 0.001
        True
    """
    rules = checked_rules(rules)
    check_writable(path)
    table = whole_tables([rules], threads, executor, shipped=True)[rules]
    _write(rules, table, path, threads_each(threads, executor), executor)
    return GamePolicy(path)


def _write(
    rules: Rules, table: ScoreTable, path: FilePath, threads: int, executor: Executor | None
) -> None:
    """Write the file that `GamePolicy` reads. `table` must hold every score."""
    from cardsolve.truc._game.induction import certify_game  # Only writing needs Numba.

    place = cache.folder() / f"truc-{SOLVER_VERSION}-{table.name}-to-{rules.target}-advised"
    rounds = {
        away: table.payoffs(rules, away_score(away, rules))
        for pair in mirrored_pairs(rules)
        for away in pair
    }

    def members(files: dict[AwayScore, Path]) -> Iterator[tuple[str, NDArray[np.uint8]]]:
        for done, (away, file) in enumerate(files.items(), 1):
            arrays = read_archive(file)[1]
            yield from ((_member(away_score(away, rules), s), arrays[SEATS[s]]) for s in (0, 1))
            progress.report("Writing the file", done / len(files), "")

    with cache.scratch_folder(place) as folder:
        files = {away: folder / "{}-{}.zip".format(*away) for away in rounds}
        missing = [away for away, file in files.items() if not cache.fetch(file, read_archive)]
        Jobs(
            "Solving each round",
            missing,
            call=lambda away: functools.partial(
                _solve_and_pack, table.accuracy, threads, rounds[away]
            ),
            take=lambda away, arrays: write_archive(files[away], {}, arrays),
        ).run(executor)

        def as_stored(score: Score) -> Policy:
            away = away_score(score, rules)
            arrays = read_archive(files[away])[1]
            return rounds[away].tree.from_file_order([arrays[seat] for seat in SEATS])

        start = certify_game(rules, table, as_stored, threads)
        header = {"format": FORMAT, "version": FORMAT_VERSION, "rules": options_of(rules)}
        write_archive(path, header | {"lower": start.lower, "upper": start.upper}, members(files))


def _solve_and_pack(accuracy: float, threads: int, payoffs: Payoffs) -> Arrays:
    """Solve a round, and give each seat's advised weights as the file holds them."""
    from cardsolve.truc._solver.cfr import solve_round
    from cardsolve.truc._solver.policy import in_eight_bits

    solved = Solution(payoffs, *solve_round(payoffs, Stop(accuracy), threads=threads))
    return dict(zip(SEATS, in_eight_bits(payoffs.tree, solved._advised.weights()), strict=True))
