"""Vector-form CFR on a round, with alternating updates. `passes.py` has the kernel."""

import math
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr import updates
from cardsolve._cfr.arrays import WIDTH, BySequence, Floats
from cardsolve._cfr.loop import Callback, Certified, Stop, converge
from cardsolve._cfr.simd import aligned_zeros
from cardsolve._cfr.solution import Result
from cardsolve._cfr.updates import ITERATION, NEGATIVE, POSITIVE, WEIGHT, Algorithm
from cardsolve._cfr.work_queue import NO_JOB, run_queue
from cardsolve._core.filesystem import FilePath
from cardsolve._core.memory import check_memory
from cardsolve._core.workers import Workers
from cardsolve.truc._rules.notation import round_name
from cardsolve.truc._solver.compact import CompactPolicy, store_leaves
from cardsolve.truc._solver.decisions import LEARN, RESPOND, SETTLE
from cardsolve.truc._solver.layout import compact_index, is_compact, tree_for, trunk_payoffs
from cardsolve.truc._solver.leaves import Leaves
from cardsolve.truc._solver.passes import (
    BACK_UP,
    DOWN,
    GADGET,
    GADGETS,
    JOB,
    PASS,
    PASS_UP,
    TERMINALS,
    WALK,
    take_jobs,
    with_bet_gadgets,
)
from cardsolve.truc._solver.policy import ByBlock, certify, finish, merge_raises_into_restes
from cardsolve.truc._solver.reduced import Settled, expand, state_table
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, SOLVER_VERSION, Policy
from cardsolve.truc._solver.walk import work_rows
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import PublicTree
from cardsolve.truc._tree.sweeps import RealisationPlan

_WORTH_A_THREAD = 40_000  # Rows. For fewer, waking a thread takes longer than it saves.
_BYTES_A_ROW = 90  # A rough peak of memory, for each row of the tree.
_BYTES_A_COMPACT_ROW = 17  # The same for each lane of a compact tree's.

# Once the estimate is so many times below its goal, the solve loop takes the policy as it is. If
# that still falls short, `merge_raises_into_restes` is tried.
_FAR_BELOW = 8


class _Pruning(NamedTuple):
    """Which lines an iteration leaves out.

    The opponent trembles: he takes every action now and then, so play is learnt off the path too.
    After the first iterations, only one in a few is that thorough. In the rest he does not tremble,
    and a line is pruned if his reach there is no more than so many trembles would give.
    """

    all_thorough: int
    one_in: int
    trembles_skipped: float
    at_bets: bool  # Whether a line is also tested after each bet, and not only at each turn.


# These were chosen by trial, at 0-0. The first saves Le Truc a sixth of its time.
_PRUNING = _Pruning(30, 8, 200, at_bets=False)
_COMPACT_PRUNING = _Pruning(1, 8, 5, at_bets=True)


def _jobs(tree: PublicTree, leaves: Leaves) -> NDArray[Any]:
    """The JOBs of a pass, in stages whose jobs can be done side by side."""
    trunk = [level for level in tree.levels if level and level[0] in tree.trunk]
    rows = leaves.rows
    largest_first = sorted(rows, key=lambda block: rows[block].start - rows[block].stop)
    roots = {block: leaves.root(block, rows[block].start) for block in rows}
    stages = [[(DOWN, block, 0) for block in level] for level in trunk]
    stages.append(
        [(WALK, block, 0) for block in largest_first]
        + [(TERMINALS, block, 0) for block in tree.trunk]
    )
    for level in reversed(trunk):
        below = tree.levels[tree.levels.index(level) + 1]
        stages.append([(PASS_UP, below.start, below.stop)] if below else [])
        stages.append([(BACK_UP, block, 0) for block in level])
    stages.append([(GADGETS, 0, 0)])
    jobs: list[tuple[int, ...]] = []
    for stage in stages:
        after = len(jobs)
        jobs += [(*job, after, *roots.get(job[1], (0, 0, 0))) for job in stage]
    return np.array(jobs, JOB)


class RoundCFR:
    """The engine that the solve loop runs on one round.

    Args:
        tree: That of a subgame, in place of the whole round's.
        gadgets: Those by which hands enter the subgame.
        goal: The exploitability that is sought, if there is one.
    """

    def __init__(
        self,
        payoffs: Payoffs,
        algorithm: Algorithm,
        workers: Workers,
        tree: PublicTree | None = None,
        gadgets: Sequence[NDArray[Any]] = (),
        goal: float = 0.0,
    ) -> None:
        self._payoffs, self._workers, self._goal = payoffs, workers, goal
        self._tree = tree = tree or tree_for(payoffs, is_compact(payoffs.rules))
        self._leaves = Leaves(tree, state_table(payoffs))
        rows = self._leaves.row_count
        regrets, bets = aligned_zeros(rows), with_bet_gadgets(payoffs, tree)
        trunk_rows = tree.trunk_rows + 1 + len(bets.gadgets)
        every_gadget = np.concatenate([*gadgets, bets.gadgets], dtype=GADGET)
        self._space = self._leaves.space._replace(
            tree=bets.tree._replace(chance=tree.flat.chance.astype(np.float32)),
            jobs=_jobs(tree, self._leaves),
            counts=np.zeros(2, np.int64),
            payoffs=trunk_payoffs(payoffs, tree),
            regrets=regrets,
            weights=aligned_zeros(rows) if algorithm.predictive else regrets,
            sums=aligned_zeros(rows),
            plan=aligned_zeros(trunk_rows),
            values=aligned_zeros(trunk_rows),
            gadgets=every_gadget,
            gadget_regrets=aligned_zeros(2 * len(every_gadget)),
            going_down=bets.going_down,
            coming_up=bets.coming_up,
        )
        for seat, at_root in enumerate(tree.orderings):
            self._entry_rows(self._space.plan, seat)[:] = at_root
        threads = min(workers.count, 1 + rows // _WORTH_A_THREAD)
        self._work_areas = [aligned_zeros(work_rows(tree.ranks)) for _ in range(threads)]
        # This compiles the kernel on the calling thread, where Ctrl-C can reach it.
        take_jobs(self._space, np.zeros(0, PASS), self._work_areas[0], NO_JOB)

    def _entry_rows(self, rows: BySequence, seat: int) -> BySequence:
        """A view of one seat's entry rows at the root, by hand."""
        return rows[self._tree.blocks[0].rows[seat]][: len(self._tree.orderings[seat]), 0]

    def _do(self, passes: NDArray[Any]) -> None:
        def take(work: BySequence, ticket: int) -> int:
            return take_jobs(self._space, passes, work, ticket)

        run_queue(self._workers, self._space.counts, take, self._work_areas)

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        passes, iteration = np.zeros((len(schedule), 2), PASS), schedule[:, [ITERATION]]
        passes["seat"], passes["mode"] = (0, 1), LEARN
        for name, column in ("positive", POSITIVE), ("negative", NEGATIVE), ("weight", WEIGHT):
            passes[name] = schedule[:, [column]]
        tremble = np.minimum(0.1, 1 / (iteration * iteration))  # It fades faster than the error.
        pruning = _COMPACT_PRUNING if self._tree.compact else _PRUNING
        thorough = (iteration <= pruning.all_thorough) | (iteration % pruning.one_in == 0)
        passes["tremble"] = np.where(thorough, tremble, 0)
        passes["negligible"] = np.where(thorough, -1, pruning.trembles_skipped * tremble)
        passes["negligible_bet"] = passes["negligible"] if pruning.at_bets else -1
        self._do(passes.ravel())

    def best_values(self, seat: int) -> Floats:
        """By hand, the counterfactual value of a best response to the average strategy."""
        self._do(np.array([(seat, RESPOND, 0, 0, 0, 0, -1, -1, 0)], PASS))
        return self._entry_rows(self._space.values, seat).astype(np.float64)

    def bounds(self) -> tuple[float, float]:
        """What the average strategies guarantee the non-dealer, in single precision."""
        best = [math.fsum(self.best_values(seat) * self._tree.orderings[seat]) for seat in (0, 1)]
        return self._payoffs.void - best[1], self._payoffs.void + best[0]

    def estimate(self) -> float:
        """The exploitability of the average strategy as it stands."""
        lower, upper = self.bounds()
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """Make the policy that users get from the average strategy, and find its exact bounds."""
        estimate = self.estimate()  # That also leaves the average strategy's plan in the trunk.
        least = min(3 * estimate, 1e-3)
        if self._tree.compact:
            policy = self.finished(self.average, least)
            return CompactPolicy(self._payoffs, self._tree, policy).certify(self._workers)

        def certified(average: ByBlock) -> Certified:
            return certify(self._payoffs, self.finished(average, least), self._workers)

        found = certified(self.average)
        if estimate < self._goal / _FAR_BELOW and found.exploitability > self._goal:
            merged = certified(merge_raises_into_restes(self._payoffs, self.average))
            return min(found, merged, key=lambda each: each.exploitability)
        return found

    def finished(self, average: ByBlock, least: float) -> Policy:
        """The policy that users get, with no probability below `least`."""
        tree, workers = self._tree, self._workers
        policy = finish(self._payoffs, tree, average, least, workers)
        if tree.compact:
            at_root = (self._entry_rows(self._average_plan(), seat) for seat in (0, 1))
            plans = [
                RealisationPlan(tree, seat, policy, root_range=plan / tree.orderings[seat])
                for seat, plan in enumerate(at_root)
            ]
            store_leaves(self._leaves, self._space.sums, plans, least, policy, workers)
        return policy

    def _average_plan(self) -> BySequence:
        """The trunk's plan under the average strategies, once `bounds` has been called."""
        return self._space.plan

    def average(self, block: int) -> tuple[BySequence, BySequence]:
        """By seat, the average strategy over a block's rows in the real game."""
        space, (subtree, _, rows) = self._space, self._tree.blocks[block]
        if block in self._tree.trunk:
            return space.sums[rows[0]].copy(), space.sums[rows[1]].copy()
        sums, plan = space.sums[self._leaves.rows[block]], self._average_plan()
        last = np.empty((2 * len(sums), WIDTH), np.float32)
        for seat in (0, 1):
            reach = plan.take(self._tree.links(block, 1 - seat))
            self._leaves.walk(block, seat, SETTLE, reach, sums, last)
        return expand(self._payoffs, subtree, Settled(sums, last, 2, np.float32(1)))

    def memory(self) -> dict[str, BySequence]:
        """The arrays that carry over between iterations, by their names in a checkpoint."""
        space = self._space
        kept = {"regrets": space.regrets, "sums": space.sums}
        if len(space.gadgets):
            kept |= {"gates": space.gadget_regrets, "ghosts": space.plan[self._tree.trunk_rows :]}
        return kept if space.weights is space.regrets else kept | {"weights": space.weights}

    def fingerprint(self) -> str:
        """What tells this round, and this layout of its arrays, from any other."""
        return f"Le Truc {SOLVER_VERSION}: {self._payoffs.as_solved}"


def bytes_needed(payoffs: Payoffs) -> float:
    """Roughly the peak of memory while a round is solved."""
    if is_compact(payoffs.rules):
        return sum(compact_index(payoffs.graph).sizes) * _BYTES_A_COMPACT_ROW
    return payoffs.tree.row_count * _BYTES_A_ROW


def solve_round(
    payoffs: Payoffs,
    stop: Stop,
    rule: Algorithm = updates.ALGORITHMS[DEFAULT_ALGORITHM],
    threads: int | None = None,
    checkpoint: FilePath | None = None,
    callback: Callback | None = None,
) -> tuple[Policy, Result]:
    """Run CFR until `stop`, and return the certified policy."""
    started = time.perf_counter()
    job = f"Round {round_name(payoffs.score)}"
    check_memory("solving this round", bytes_needed(payoffs))
    with Workers(threads) as workers:
        engine = RoundCFR(payoffs, rule, workers, goal=stop.exploitability)
        return converge(engine, rule, stop, job, started, checkpoint, callback)


def rough_value(payoffs: Payoffs, threads: int | None) -> float:
    """The round's value to about 1e-3, at a tenth of the cost of a solve."""
    rule = updates.named(DEFAULT_ALGORITHM)
    with Workers(threads) as workers:
        engine = RoundCFR(payoffs, rule, workers)
        for step in rule.schedule(0, 40):
            engine.run(step[None])
        return sum(engine.bounds()) / 2
