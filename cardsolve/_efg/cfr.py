"""CFR in sequence form, with alternating updates, in double precision.

A player's update has two stages: what each of his rows earns against the opponent's plan, and then
his sweeps. Threads share both. No sum is split, so the result is the same for any number of them.

Regret matching soon leaves most of a plan at 0. So payoffs are stored by the opponent's row, and
those that he does not reach are passed over.
"""

import hashlib
import itertools
from typing import NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._core.workers import Workers
from cardsolve._efg.form import Pair, SequenceForm
from cardsolve._efg.grading import bounds, certify, plan_of
from cardsolve._engine.arrays import Floats, Ints, Treeplex
from cardsolve._engine.jit import as_helper, kernel, small
from cardsolve._engine.lanes import count_up, cursor
from cardsolve._engine.loop import Certified
from cardsolve._engine.tickets import NO_TICKET, share_out, wait_for
from cardsolve._engine.treeplex import Learner, accumulate, learn, realise
from cardsolve._engine.updates import NEGATIVE, POSITIVE, WEIGHT, Algorithm

Spans = list[tuple[int, int]]

_realise = as_helper(realise)

_TINY = 1e-9
_WORTH_A_THREAD = 50_000  # Rows and entries. For fewer, sharing them costs more than it saves.

# The columns of a job. It earns for a span of rows, or else sweeps a span of information sets. It
# may begin once the first AFTER jobs of its iteration are done. SPAN counts the spans of a stage.
_PLAYER, _SWEEPS, _SPAN, _START, _STOP, _AFTER = range(6)


class _Side(NamedTuple):
    """One player: his decisions, his payoffs, and his arrays over rows."""

    tree: Treeplex
    starts: NDArray[np.uint64]  # By span and then opposing row: where its payoffs start.
    rows: NDArray[np.uint32]  # The row that earns each payoff.
    payoffs: Floats
    regrets: Floats
    weights: Floats
    sums: Floats
    plan: Floats
    values: Floats


@small
def _earn(own: _Side, opposing_plan: Floats, span: int, start: int, stop: int) -> None:
    for row in range(start, stop):
        own.values[row] = 0.0
    for opposing in range(len(opposing_plan)):
        reach, at = opposing_plan[opposing], span * len(opposing_plan) + opposing
        if reach != 0.0:
            for entry in range(own.starts[at], own.starts[at + 1]):
                own.values[own.rows[entry]] += own.payoffs[entry] * reach


@kernel
def _take_jobs(
    sides: tuple[_Side, _Side], schedule: Floats, jobs: Ints, counts: Ints, ticket: int
) -> int:
    """Do jobs until none is left, as `tickets.share_out` asks."""
    taken, done = cursor(counts), cursor(counts) + 1
    while True:
        if ticket == NO_TICKET:
            ticket = count_up(taken)
        step, job = ticket // len(jobs), ticket % len(jobs)
        if step >= len(schedule):
            return NO_TICKET
        if not wait_for(done, ticket - job + jobs[job, _AFTER]):
            return ticket

        own, other = sides[jobs[job, _PLAYER]], sides[1 - jobs[job, _PLAYER]]
        start, stop = jobs[job, _START], jobs[job, _STOP]
        if jobs[job, _SWEEPS]:
            # Every span adds to the value of row 0, which nothing reads.
            span = Treeplex(own.tree.parent[start:stop], own.tree.first[start : stop + 1])
            positive, negative = schedule[step, POSITIVE], schedule[step, NEGATIVE]
            learner = Learner(cursor(own.regrets), cursor(own.weights), positive, negative)
            learn(span, learner, cursor(own.values))
            _realise(span, own.weights, own.plan, 0.0, 0.0)
        else:
            sums, plan = cursor(own.sums) + start, cursor(own.plan) + start
            accumulate(sums, plan, stop - start, schedule[step, WEIGHT])
            _earn(own, other.plan, jobs[job, _SPAN], start, stop)
        count_up(done)
        ticket = NO_TICKET


def _spans(places: Ints, work: Ints, count: int) -> Spans:
    """At most `count` spans between some `places`, about level in the `work` done before each."""
    shares = np.linspace(work[0], work[-1], count + 1)[1:-1]
    nearest = [int(places[np.abs(work - share).argmin()]) for share in shares]
    return list(itertools.pairwise(sorted({0, *nearest, int(places[-1])})))


def _clean_cuts(tree: Treeplex) -> Ints:
    """The information sets from which on none follows an earlier one, and the end."""
    parents = np.where(tree.parent, tree.parent, tree.first[-1])
    earliest = np.minimum.accumulate(parents[::-1])[::-1]
    return np.append(np.flatnonzero(earliest >= tree.first[:-1]), len(parents))


def _payoffs_of(game: SequenceForm, player: int) -> scipy.sparse.csr_array:
    """By his own row. The update takes regrets under 1e-30 for nothing, so tiny ones are scaled."""
    largest = np.abs(game.payoffs.data).max(initial=0)
    matrix = (-game.payoffs.T).tocsr() if player else game.payoffs
    if 0 < largest < _TINY:
        matrix = matrix.copy()
        matrix.data /= largest
    return matrix


def _side(game: SequenceForm, player: int, predictive: bool, threads: int) -> tuple[_Side, Spans]:
    """A player before the first iteration, and the spans of rows that his payoffs are cut into."""
    matrix = _payoffs_of(game, player)
    places = np.arange(len(matrix.indptr))
    spans = _spans(places, places + matrix.indptr, threads)
    blocks = [matrix[start:stop].tocsc() for start, stop in spans]
    sizes = np.concatenate([[0], *(np.diff(block.indptr) for block in blocks)])
    rows = [block.indices + start for block, (start, _) in zip(blocks, spans, strict=True)]
    regrets, weights, sums, values = np.zeros((4, matrix.shape[0]))
    side = _Side(
        game.trees[player],
        sizes.cumsum().astype(np.uint64),
        np.concatenate(rows).astype(np.uint32),
        np.concatenate([block.data for block in blocks]),
        regrets,
        weights if predictive else regrets,
        sums,
        np.ones(len(values)),
        values,
    )
    return side, spans


def _jobs(sides: list[tuple[_Side, Spans]], threads: int) -> Ints:
    """The jobs of one iteration."""
    jobs: list[tuple[int, ...]] = []
    for player, (side, earning) in enumerate(sides):
        cuts = _clean_cuts(side.tree)
        sweeping = _spans(cuts, side.tree.first[cuts].astype(np.int64), threads)
        for sweeps, spans in enumerate([earning, sweeping]):
            after = len(jobs)
            jobs += [(player, sweeps, at, *span, after) for at, span in enumerate(spans)]
    return np.array(jobs, np.int64)


class Regrets:
    """The engine that the solve loop runs on a game in sequence form."""

    def __init__(
        self, game: SequenceForm, algorithm: Algorithm, workers: Workers | None = None
    ) -> None:
        self._game, self._workers = game, workers or Workers(1)
        work = game.payoffs.nnz + sum(game.payoffs.shape)
        self._threads = min(self._workers.count, 1 + work // _WORTH_A_THREAD)
        sides = [_side(game, player, algorithm.predictive, self._threads) for player in (0, 1)]
        self._sides = sides[0][0], sides[1][0]
        self._jobs, self._counts = _jobs(sides, self._threads), np.zeros(2, np.int64)
        # This compiles the kernel on the calling thread, where Ctrl-C can reach it.
        _take_jobs(self._sides, np.zeros((0, 4)), self._jobs, self._counts, NO_TICKET)

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""

        def take(_: int, ticket: int) -> int:
            return _take_jobs(self._sides, schedule, self._jobs, self._counts, ticket)

        for side in self._sides:  # A checkpoint holds no plans.
            realise(side.tree, side.weights, side.plan, 0.0, 0.0)
        share_out(self._workers, self._counts, take, range(self._threads))

    def latest_plans(self) -> Pair:
        """The plans of the strategies in play, rather than of their averages."""
        first, second = (plan_of(side.tree, side.weights) for side in self._sides)
        return first, second

    def estimate(self) -> float:
        """The exploitability of the average strategy."""
        _, lower, upper = bounds(self._game, [side.sums for side in self._sides])
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """The average strategy, graded."""
        return certify(self._game, [side.sums for side in self._sides])

    def memory(self) -> dict[str, Floats]:
        """The arrays that carry over between iterations."""
        return {
            f"{name}-{player}": getattr(side, name)
            for player, side in enumerate(self._sides)
            for name in ("regrets", "weights", "sums")
        }

    def fingerprint(self) -> str:
        """What tells this game from any other."""
        digest = hashlib.sha256()
        for player, side in enumerate(self._sides):
            matrix = _payoffs_of(self._game, player)
            layout = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32)
            for part in *side.tree, *layout, matrix.data:
                digest.update(part.tobytes())
        return f"sequence form {digest.hexdigest()}"
