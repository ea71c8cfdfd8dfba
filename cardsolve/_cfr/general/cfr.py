"""The CFR engine for any game in sequence form, with alternating updates, in double precision.

A player's update has two stages. The *product* multiplies his payoff matrix by the opponent's plan,
which gives what each of his sequences earns. The *sweep* goes up his treeplex to update the
regrets, and down again for his new plan. Each stage is cut into slices, which threads share. No sum
is split between slices, so the result is the same for any number of threads.

Regret matching soon leaves most of a plan at 0. So each slice of the matrix is stored by column,
and the columns of the sequences that the opponent does not play are skipped. A game that is given
by its public tree has a matrix of `blocks` instead, whose product takes two more stages.
"""

import hashlib
import itertools
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints, Treeplex
from cardsolve._cfr.general.blocks import BlockMatrix, Lanes, Product, add_tiles, list_ranges
from cardsolve._cfr.general.evaluation import bounds, certify, realisation_plan
from cardsolve._cfr.general.sequence_form import Pair, SequenceForm
from cardsolve._cfr.jit import as_helper, inlined, kernel
from cardsolve._cfr.loop import Certified
from cardsolve._cfr.simd import aligned_zeros, atomic_increment, pointer
from cardsolve._cfr.treeplex import Learner, add_to_average, sweep_plan, sweep_regrets
from cardsolve._cfr.updates import NEGATIVE, POSITIVE, WEIGHT, Algorithm
from cardsolve._cfr.work_queue import NO_JOB, run_queue, spin_until
from cardsolve._core.workers import Workers

Slices = list[tuple[int, int]]  # The start and the stop of each.

_sweep_plan = as_helper(sweep_plan)

_TINY_PAYOFF = 1e-9
_WORTH_A_THREAD = 50_000  # Sequences and entries. For fewer, sharing costs more than it saves.

# The columns of the table of jobs. A job is one SLICE of one STAGE of a PLAYER's update. From START
# to STOP are sequences for a product, blocks for their ranges, tiles, or information sets for a
# sweep. It may begin once the first AFTER jobs of its iteration are done.
_PLAYER, _STAGE, _SLICE, _START, _STOP, _AFTER = range(6)
_PRODUCT, _RANGES, _TILES, _SWEEP = range(4)


class _Columns(NamedTuple):
    """A sparse matrix, as the CSC arrays of its slices end to end."""

    starts: NDArray[np.uint64]
    rows: NDArray[np.uint32]
    payoffs: Floats


class _Player(NamedTuple):
    """One player's treeplex, his payoff matrix, and his arrays by sequence, or in `Lanes`."""

    tree: Treeplex
    # His matrix, in one form or the other. Its rows are his own sequences.
    columns: _Columns | None
    blocks: Product | None

    cumulative_regret: Floats
    weights: Floats  # His current strategy: see `Learner`.
    cumulative_policy: Floats
    plan: Floats
    values: Floats


@inlined
def _multiply(
    columns: _Columns | None, blocks: Product | None, plan: Floats, values: Floats, job: Ints
) -> None:
    """Do one job of adding a matrix times the opponent's plan to `values`.

    Numba compiles no branch for an argument that is None, so each kind of game pays for its own.
    """
    if columns is not None:
        for opposing in range(len(plan)):
            reach, column = plan[opposing], job[_SLICE] * len(plan) + opposing
            if reach != 0.0:
                for entry in range(columns.starts[column], columns.starts[column + 1]):
                    values[columns.rows[entry]] += columns.payoffs[entry] * reach
    if blocks is not None:
        if job[_STAGE] == _RANGES:
            list_ranges(blocks, plan, job[_START], job[_STOP])
        elif job[_STAGE] == _TILES:
            add_tiles(blocks, values, job[_START], job[_STOP])


@kernel
def _take_jobs(
    players: tuple[_Player, _Player], schedule: Floats, jobs: Ints, counters: Ints, claimed: int
) -> int:
    """Work through the table of jobs once for each iteration, as `run_queue` describes."""
    next_job, done = pointer(counters), pointer(counters) + 1
    while True:
        if claimed == NO_JOB:
            claimed = atomic_increment(next_job)
        iteration, job = claimed // len(jobs), claimed % len(jobs)
        if iteration >= len(schedule):
            return NO_JOB
        if not spin_until(done, claimed - job + jobs[job, _AFTER]):
            return claimed

        own, other = players[jobs[job, _PLAYER]], players[1 - jobs[job, _PLAYER]]
        start, stop = jobs[job, _START], jobs[job, _STOP]
        if jobs[job, _STAGE] == _PRODUCT:
            average, plan = pointer(own.cumulative_policy) + start, pointer(own.plan) + start
            add_to_average(average, plan, stop - start, schedule[iteration, WEIGHT])
            values = pointer(own.values)
            for sequence in range(start, stop):
                values[sequence] = 0.0
        if jobs[job, _STAGE] == _SWEEP:
            # Every slice adds to the value of the empty sequence, which nothing reads.
            tree = Treeplex(own.tree.parent[start:stop], own.tree.first[start : stop + 1])
            regrets, weights = pointer(own.cumulative_regret), pointer(own.weights)
            positive, negative = schedule[iteration, POSITIVE], schedule[iteration, NEGATIVE]
            sweep_regrets(tree, Learner(regrets, weights, positive, negative), pointer(own.values))
            _sweep_plan(tree, own.weights, own.plan, 0.0, 0.0)
        else:
            _multiply(own.columns, own.blocks, other.plan, own.values, jobs[job])
        atomic_increment(done)
        claimed = NO_JOB


def _even_slices(cuts: Ints, work_before: Ints, count: int) -> Slices:
    """At most `count` slices of about equal work, each of which ends at one of the `cuts`."""
    ideal = np.linspace(work_before[0], work_before[-1], count + 1)[1:-1]
    nearest = [int(cuts[np.abs(work_before - work).argmin()]) for work in ideal]
    return list(itertools.pairwise(sorted({0, *nearest, int(cuts[-1])})))


def _subtree_boundaries(tree: Treeplex) -> Ints:
    """Where a list of information sets can be cut without parting any from its parent."""
    parents = np.where(tree.parent, tree.parent, tree.first[-1])
    earliest = np.minimum.accumulate(parents[::-1])[::-1]
    return np.append(np.flatnonzero(earliest >= tree.first[:-1]), len(parents))


def _equal_slices(stop: int, count: int) -> Slices:
    cuts = np.arange(stop + 1)
    return _even_slices(cuts, cuts, count)


def _own_matrix(game: SequenceForm, player: int) -> Any:
    """A player's payoffs, with his own sequences as the rows.

    The update takes regrets under 1e-30 for nothing, so tiny payoffs are scaled up.
    """
    matrix = game.payoffs if player == 0 else -game.payoffs.T
    if isinstance(matrix, BlockMatrix):
        largest = matrix.largest_entry()
        return matrix / largest if 0 < largest < _TINY_PAYOFF else matrix
    matrix, largest = matrix.tocsr(), np.abs(matrix.data).max(initial=0)
    if 0 < largest < _TINY_PAYOFF:
        matrix = matrix.copy()
        matrix.data /= largest
    return matrix


def _lanes_of(game: SequenceForm, player: int) -> Lanes | None:
    matrix = game.payoffs
    return matrix.lanes[player] if isinstance(matrix, BlockMatrix) and matrix.lanes else None


def _by_column(matrix: scipy.sparse.csr_array, slices: Slices) -> _Columns:
    parts = [matrix[start:stop].tocsc() for start, stop in slices]
    sizes = np.concatenate([[0], *(np.diff(part.indptr) for part in parts)])
    rows = [part.indices + start for part, (start, _) in zip(parts, slices, strict=True)]
    return _Columns(
        starts=sizes.cumsum().astype(np.uint64),
        rows=np.concatenate(rows).astype(np.uint32),
        payoffs=np.concatenate([part.data for part in parts]),
    )


def _new_player(
    game: SequenceForm, player: int, predictive: bool, threads: int
) -> tuple[_Player, dict[int, Slices]]:
    """A player before the first iteration, and the slices of each stage of his update."""
    matrix, tree = _own_matrix(game, player), game.trees[player]
    lanes = _lanes_of(game, player)
    if isinstance(matrix, BlockMatrix):
        tree = lanes.tree if lanes else tree
        stages = {
            _PRODUCT: _equal_slices(int(tree.first[-1]), threads),
            _RANGES: _equal_slices(len(matrix.amounts), threads),
            _TILES: _equal_slices(matrix.tile_count, threads),
        }
        columns, blocks = None, matrix.product(matrix.lanes)
    else:
        cuts = np.arange(len(matrix.indptr))
        stages = {_PRODUCT: _even_slices(cuts, cuts + matrix.indptr, threads)}
        columns, blocks = _by_column(matrix, stages[_PRODUCT]), None
    cuts = _subtree_boundaries(tree)
    stages[_SWEEP] = _even_slices(cuts, tree.first[cuts].astype(np.int64), threads)

    rows = int(tree.first[-1])
    cumulative_regret, weights, cumulative_policy, values, plan = (
        aligned_zeros(rows, np.float64) if lanes else np.zeros(rows) for _ in range(5)
    )
    plan[0] = 1
    state = _Player(
        tree=tree,
        columns=columns,
        blocks=blocks,
        cumulative_regret=cumulative_regret,
        weights=weights if predictive else cumulative_regret,
        cumulative_policy=cumulative_policy,
        plan=plan,
        values=values,
    )
    return state, stages


def _table_of_jobs(stages_by_player: list[dict[int, Slices]]) -> Ints:
    """The jobs of one iteration. Each stage waits for all those before it."""
    jobs: list[tuple[int, ...]] = []
    for player, stages in enumerate(stages_by_player):
        for stage, slices in stages.items():
            after = len(jobs)
            jobs += [(player, stage, at, *ends, after) for at, ends in enumerate(slices)]
    return np.array(jobs, np.int64)


def _contents(matrix: Any) -> list[NDArray[Any]]:
    """The arrays that make a matrix what it is."""
    if isinstance(matrix, BlockMatrix):
        return [matrix.amounts, matrix.arrays, *matrix.sides[0]]
    return [matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data]


class SequenceFormCFR:
    """The `loop.Engine` for a game in sequence form."""

    def __init__(
        self, game: SequenceForm, algorithm: Algorithm, workers: Workers | None = None
    ) -> None:
        self._game, self._workers = game, workers or Workers(1)
        work = game.payoffs.nnz + sum(game.payoffs.shape)
        self._threads = min(self._workers.count, 1 + work // _WORTH_A_THREAD)
        if isinstance(game.payoffs, BlockMatrix):  # A thread with no tile would only wait.
            tiles = max(game.payoffs.tile_count, game.payoffs.T.tile_count)
            self._threads = min(self._threads, tiles)
        made = [_new_player(game, player, algorithm.predictive, self._threads) for player in (0, 1)]
        self._players = made[0][0], made[1][0]
        self._jobs = _table_of_jobs([stages for _, stages in made])
        self._counters = np.zeros(2, np.int64)
        # This compiles the kernel on the calling thread, where Ctrl-C can reach it.
        _take_jobs(self._players, np.zeros((0, 4)), self._jobs, self._counters, NO_JOB)

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of the schedule."""

        def take_jobs(_: int, claimed: int) -> int:
            return _take_jobs(self._players, schedule, self._jobs, self._counters, claimed)

        for player in self._players:  # A checkpoint holds no plans.
            sweep_plan(player.tree, player.weights, player.plan, 0.0, 0.0)
        run_queue(self._workers, self._counters, take_jobs, range(self._threads))

    def _by_sequence(self, arrays: list[Floats]) -> list[Floats]:
        """An array of each player's, taken out of any lanes."""
        lanes = [_lanes_of(self._game, player) for player in (0, 1)]
        return [
            array.reshape(-1)[own.places] if own else array
            for array, own in zip(arrays, lanes, strict=True)
        ]

    def _averages(self) -> list[Floats]:
        return self._by_sequence([each.cumulative_policy for each in self._players])

    def current_plans(self) -> Pair:
        """The plans of the current strategies, as against the average ones."""
        weights = self._by_sequence([each.weights for each in self._players])
        first, second = map(realisation_plan, self._game.trees, weights)
        return first, second

    def estimate(self) -> float:
        """The exploitability of the average strategy."""
        _, lower, upper = bounds(self._game, self._averages())
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """The average strategy as a flat policy, with its bounds."""
        return certify(self._game, self._averages())

    def memory(self) -> dict[str, Floats]:
        """The arrays that a checkpoint saves, by their names in its file."""
        arrays = {}
        for number, player in enumerate(self._players):
            arrays[f"regrets-{number}"] = player.cumulative_regret
            arrays[f"weights-{number}"] = player.weights
            arrays[f"sums-{number}"] = player.cumulative_policy
        return arrays

    def fingerprint(self) -> str:
        """A hash of the game, which does not depend on the number of threads."""
        digest = hashlib.sha256()
        for player, tree in enumerate(self._game.trees):
            for part in *tree, *_contents(_own_matrix(self._game, player)):
                digest.update(np.ascontiguousarray(part).data)
        return f"sequence form {digest.hexdigest()}"
