"""Solve every round, compress its policy, certify the result, and write it as one file."""

import dataclasses
import functools
from collections.abc import Iterator
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardsolve._core import cache, progress
from cardsolve._core.files import Arrays, FilePath, read_archive, write_archive
from cardsolve._core.jit import kernel
from cardsolve._core.lanes import cursor, if_positive
from cardsolve._core.loop import Stop
from cardsolve._core.treeplex import Rows, Treeplex
from cardsolve._core.workers import Workers
from cardsolve.truc._cfr import SOLVER_VERSION
from cardsolve.truc._game_policy import FORMAT, FORMAT_VERSION, member
from cardsolve.truc._induction import game_bounds
from cardsolve.truc._payoffs import Needs, Payoffs, needs_at
from cardsolve.truc._policy import CERTAIN, Policy, from_file_order, to_file_order
from cardsolve.truc._round import solve_round
from cardsolve.truc._rules import SEATS, Rules
from cardsolve.truc._scores import ScoreTable
from cardsolve.truc._sweep import Plans
from cardsolve.truc._whole_game import every_score, pairs_to_solve

# A line that a hand takes less often than _LIKELY is stored coarsely, and one that it never takes
# is left out.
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
    """Solve a round, and give each seat's weights in 8 bits."""
    forest, (policy, _) = payoffs.forest, solve_round(payoffs, Stop(accuracy), threads=threads)
    for seat in (0, 1):
        plans = Plans(forest, seat, policy)
        for number, (shape, _, rows) in enumerate(forest.blocks):
            _quantise(shape.sides[seat].tree, plans.of(number), policy[rows[seat]])
    return {SEATS[seat]: to_file_order(forest, policy, seat).astype(np.uint8) for seat in (0, 1)}


def write_game_policy(
    rules: Rules, table: ScoreTable, path: FilePath, threads: int, executor: Executor | None
) -> None:
    """Write the file that `GamePolicy` reads. `table` must hold every score."""
    place = cache.folder() / f"truc-{SOLVER_VERSION}-{table.name}-to-{rules.target}-rounds"
    bounds = ScoreTable.empty(rules)
    pairs = [sorted({p, p[::-1]}) for p in pairs_to_solve(bounds, set(every_score(rules)))]
    rounds = {n: table.payoffs(rules, needs_at(n, rules)) for pair in pairs for n in pair}

    def members(files: dict[Needs, Path]) -> Iterator[tuple[str, NDArray[np.uint8]]]:
        for done, (needs, file) in enumerate(files.items(), 1):
            arrays = read_archive(file)[1]
            yield from ((member(needs_at(needs, rules), s), arrays[SEATS[s]]) for s in (0, 1))
            progress.report("Writing", done / len(files), "")

    with cache.workshop(place) as folder, Workers(threads) as workers:
        files = {needs: folder / "{}-{}.zip".format(*needs) for needs in rounds}
        missing = [needs for needs, file in files.items() if not cache.fetch(file, read_archive)]
        work = functools.partial(_packed, table.accuracy, threads)
        solved = (executor.map if executor else map)(work, [rounds[needs] for needs in missing])
        for pair in pairs:
            progress.report(
                "Rounds",
                len(bounds.entries) / len(rounds),
                f"{len(bounds.entries)} of {len(rounds)}",
            )
            policies = {}
            for needs in pair:
                if needs in missing:
                    write_archive(files[needs], {}, arrays := next(solved))
                else:
                    arrays = read_archive(files[needs])[1]
                first, second = (arrays[seat].astype(np.uint16) for seat in SEATS)
                policies[needs] = from_file_order(rounds[needs].forest, (first, second))
            values = {needs: table.entries[needs].value for needs in pair}
            for needs, (lower, upper) in game_bounds(
                rules, bounds, policies, values, workers
            ).items():
                bounds.entries[needs] = table.entries[needs]._replace(lower=lower, upper=upper)
        progress.report("Rounds", 1.0, "")

        start = bounds.entries[rules.target, rules.target]
        header = {"format": FORMAT, "version": FORMAT_VERSION, "rules": dataclasses.asdict(rules)}
        write_archive(path, header | {"lower": start.lower, "upper": start.upper}, members(files))
