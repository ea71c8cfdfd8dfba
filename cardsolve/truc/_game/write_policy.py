"""Solve every round, compress its policy, certify the result, and write it as one file."""

import functools
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardsolve._core import cache, progress
from cardsolve._core.files import Arrays, FilePath, check_writable, read_archive, write_archive
from cardsolve._core.jobs import Jobs
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Rows, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve._engine.lanes import cursor, if_positive
from cardsolve._engine.loop import Stop
from cardsolve.truc._game.game_policy import FORMAT, FORMAT_VERSION, GamePolicy, member
from cardsolve.truc._game.induction import game_bounds
from cardsolve.truc._game.odds import threads_each, whole_tables
from cardsolve.truc._game.scores import ScoreTable, ScoreValue
from cardsolve.truc._game.whole_game import every_score, pairs_to_solve
from cardsolve.truc._rules.rules import (
    SEATS,
    Rules,
    Score,
    checked_rules,
    options_of,
)
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._solver.cfr import solve_round
from cardsolve.truc._solver.policy import from_file_order, rounded, to_file_order
from cardsolve.truc._solver.settings import CERTAIN, SOLVER_VERSION, Policy
from cardsolve.truc._tree.payoffs import Needs, Payoffs, needs_at
from cardsolve.truc._tree.sweep import Plans

# After the first trick, a line that a hand takes less often than _LIKELY is stored coarsely, and
# one that it never takes is left out.
_LIKELY, _FINE, _COARSE = 0.003, 255, 15


@kernel
def _quantise(tree: Treeplex, own_plan: Rows, out: Policy) -> None:
    plan, policy = cursor(own_plan), cursor(out)
    for at in range(len(tree.parent)):
        reach = plan[tree.parent[at]]
        steps = if_positive(reach - _LIKELY, _FINE, if_positive(reach, _COARSE, 0.0))
        for row in range(tree.first[at], tree.first[at + 1]):
            policy[row] = policy[row] * steps / CERTAIN + 0.5


def _packed(accuracy: float, threads: int, payoffs: Payoffs) -> Arrays:
    """Solve a round, and give each seat's advised weights in 8 bits."""
    solution = Solution(payoffs, *solve_round(payoffs, Stop(accuracy), threads=threads))
    forest = payoffs.forest
    policy = rounded(forest, solution._advised.weights())
    for seat in (0, 1):
        plans = Plans(forest, seat, policy)
        for number, (shape, _, rows) in enumerate(forest.blocks):
            weights = policy[rows[seat]]
            plan = np.ones(weights.shape) if number in forest.trunk else plans.of(number)
            _quantise(shape.sides[seat].tree, plan, weights)
    return {SEATS[seat]: to_file_order(forest, policy, seat).astype(np.uint8) for seat in (0, 1)}


def certify_game(
    rules: Rules, table: ScoreTable, policy_at: Callable[[Score], Policy], threads: int | None
) -> ScoreValue:
    """The whole game's bounds at 0-0, for a policy in each round. `table` must hold every score."""
    bounds = ScoreTable.empty(rules)
    with Workers(threads) as workers:
        for pair in _pairs(rules):
            progress.report("Finding the bounds", len(bounds.entries) / rules.target**2, "")
            policies = {needs: policy_at(needs_at(needs, rules)) for needs in pair}
            values = {needs: table.entries[needs].value for needs in pair}
            found = game_bounds(rules, bounds, policies, values, workers)
            for needs, (lower, upper) in found.items():
                bounds.entries[needs] = table.entries[needs]._replace(lower=lower, upper=upper)
    progress.report("Finding the bounds", 1.0, "")
    return bounds.entries[rules.target, rules.target]


def _pairs(rules: Rules) -> list[list[Needs]]:
    """Every score with its mirror image, the latest first."""
    pairs = pairs_to_solve(ScoreTable.empty(rules), set(every_score(rules)))
    return [sorted({pair, pair[::-1]}) for pair in pairs]


def _write(
    rules: Rules, table: ScoreTable, path: FilePath, threads: int, executor: Executor | None
) -> None:
    """Write the file that `GamePolicy` reads. `table` must hold every score."""
    place = cache.folder() / f"truc-{SOLVER_VERSION}-{table.name}-to-{rules.target}-advised"
    rounds = {n: table.payoffs(rules, needs_at(n, rules)) for pair in _pairs(rules) for n in pair}

    def members(files: dict[Needs, Path]) -> Iterator[tuple[str, NDArray[np.uint8]]]:
        for done, (needs, file) in enumerate(files.items(), 1):
            arrays = read_archive(file)[1]
            yield from ((member(needs_at(needs, rules), s), arrays[SEATS[s]]) for s in (0, 1))
            progress.report("Writing the file", done / len(files), "")

    with cache.workshop(place) as folder:
        files = {needs: folder / "{}-{}.zip".format(*needs) for needs in rounds}
        missing = [needs for needs, file in files.items() if not cache.fetch(file, read_archive)]
        Jobs(
            "Solving each round",
            missing,
            call=lambda needs: functools.partial(_packed, table.accuracy, threads, rounds[needs]),
            take=lambda needs, arrays: write_archive(files[needs], {}, arrays),
        ).run(executor)

        def as_stored(score: Score) -> Policy:
            needs = needs_at(score, rules)
            arrays = read_archive(files[needs])[1]
            by_seat = [arrays[seat].astype(np.uint16) for seat in SEATS]
            return from_file_order(rounds[needs].forest, by_seat)

        start = certify_game(rules, table, as_stored, threads)
        header = {"format": FORMAT, "version": FORMAT_VERSION, "rules": options_of(rules)}
        write_archive(path, header | {"lower": start.lower, "upper": start.upper}, members(files))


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
