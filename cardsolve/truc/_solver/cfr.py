"""Vector-form CFR on a round, with alternating updates. `passes.py` has the kernel."""

import math
import time
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.files import FilePath
from cardsolve._core.memory import check_memory
from cardsolve._core.workers import Workers
from cardsolve._engine import updates
from cardsolve._engine.arrays import WIDTH, Floats, Rows
from cardsolve._engine.history import Callback
from cardsolve._engine.lanes import zero_rows
from cardsolve._engine.loop import Certified, Stop, converge
from cardsolve._engine.solution import Result
from cardsolve._engine.tickets import NO_TICKET, share_out
from cardsolve._engine.updates import ITERATION, NEGATIVE, POSITIVE, WEIGHT, Algorithm
from cardsolve.truc._rules.notation import round_name
from cardsolve.truc._solver.endings import PACK_ROWS
from cardsolve.truc._solver.ghosts import haunt
from cardsolve.truc._solver.passes import (
    BACK_UP,
    COLLECT,
    DOWN,
    GATE,
    GATES,
    HAND_UP,
    JOB,
    PASS,
    WALK,
    Workspace,
    take_jobs,
)
from cardsolve.truc._solver.policy import certify, finish
from cardsolve.truc._solver.reduced import NODE, Average, expand, node_table, pack_of, state_table
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, SOLVER_VERSION, Policy
from cardsolve.truc._solver.twins import ByBlock, pooled
from cardsolve.truc._solver.walk import WORK_ROWS
from cardsolve.truc._tree.forest import Forest
from cardsolve.truc._tree.payoffs import Payoffs

_WORTH_A_THREAD = 40_000  # Rows. For fewer, waking a thread takes longer than it saves.

# The opponent trembles: he takes every action now and then, so play is learnt off the path too.
# After the first iterations, only one in a few is that thorough. In the rest he does not tremble,
# and a line is skipped if he comes there no more than so many trembles would bring him. The
# figures were chosen by trial, and save a sixth of the time at 0-0.
_ALL_THOROUGH, _ONE_IN, _TREMBLES_SKIPPED = 30, 8, 200
# Once the estimate is so many times below its goal, the solve loop takes the policy as it is. If
# that still falls short, `twins.py` is tried.
_FAR_BELOW = 8


class _Leaf(NamedTuple):
    """Where a leaf block lies in the workspace."""

    node: int
    row: int
    nodes: int
    rows: int


def _jobs(forest: Forest, leaves: dict[int, _Leaf]) -> NDArray[Any]:
    """The JOBs of a pass, in stages whose jobs can be done side by side."""
    trunk = [level for level in forest.levels if level and level[0] in forest.trunk]
    largest_first = sorted(leaves, key=lambda block: -leaves[block].rows)
    stages = [[(DOWN, block, 0) for block in level] for level in trunk]
    stages.append(
        [(WALK, block, 0) for block in largest_first]
        + [(COLLECT, block, 0) for block in forest.trunk]
    )
    for level in reversed(trunk):
        below = forest.levels[forest.levels.index(level) + 1]
        stages.append([(HAND_UP, below.start, below.stop)] if below else [])
        stages.append([(BACK_UP, block, 0) for block in level])
    stages.append([(GATES, 0, 0)])
    jobs: list[tuple[int, ...]] = []
    for stage in stages:
        after = len(jobs)
        jobs += [(*job, after, *leaves.get(job[1], (0, 0))[:2]) for job in stage]
    return np.array(jobs, JOB)


class Regrets:
    """The engine that the solve loop runs on one round, or on the `forest` of a subgame."""

    def __init__(
        self,
        payoffs: Payoffs,
        algorithm: Algorithm,
        workers: Workers,
        forest: Forest | None = None,
        gates: NDArray[Any] | None = None,
        goal: float = 0.0,
    ) -> None:
        """`goal` is the exploitability that is sought, if there is one."""
        self._payoffs, self._workers, self._goal = payoffs, workers, goal
        self._forest = forest = forest or payoffs.forest
        states = state_table(payoffs)
        self._leaves: dict[int, _Leaf] = {}
        packs = np.zeros((len(forest.blocks), PACK_ROWS, WIDTH), np.float32)
        tables: dict[int, tuple[int, int, int]] = {}
        nodes: list[NDArray[Any]] = [np.zeros(0, NODE)]
        row = forest.trunk_rows
        for number in forest.leaves:
            block = forest.blocks[number]
            if id(block.shape) not in tables:
                table, size = node_table(forest.graph, states, block.shape)
                tables[id(block.shape)] = sum(map(len, nodes)), len(table), size
                nodes.append(table)
            node, count, size = tables[id(block.shape)]
            self._leaves[number] = _Leaf(node, row, count, size)
            packs[number] = pack_of(block, forest.ranks, forest.copies)
            row += size

        trunk_meetings = sum(len(side.cell) for side in forest.sides[: 2 * forest.trunk_shapes])
        paid = (payoffs.by_cell() - payoffs.void)[forest.cells[:trunk_meetings]]
        regrets, haunted = zero_rows(row), haunt(payoffs, forest)
        trunk_rows = forest.trunk_rows + 1 + len(haunted.gates)
        gates = (
            haunted.gates if gates is None else np.concatenate([gates, haunted.gates], dtype=GATE)
        )
        self._game = Workspace(
            haunted.arrays._replace(chance=forest.arrays.chance.astype(np.float32)),
            _jobs(forest, self._leaves),
            np.zeros(2, np.int64),
            forest.ranks,
            len(forest.trunk),
            np.stack([paid, -paid]).astype(np.float32),
            states,
            np.concatenate(nodes, dtype=NODE),
            packs,
            regrets,
            weights=zero_rows(row) if algorithm.predictive else regrets,
            sums=zero_rows(row),
            ranges=zero_rows(2 * row),
            plan=zero_rows(trunk_rows),
            values=zero_rows(trunk_rows),
            entry_values=zero_rows(len(forest.arrays.links)),
            gates=gates,
            gate_regrets=zero_rows(2 * len(gates)),
            going_down=haunted.going_down,
            coming_up=haunted.coming_up,
        )
        for seat, dealt in enumerate(forest.dealt):
            self._entry_rows(self._game.plan, seat)[:] = dealt
        threads = min(workers.count, 1 + row // _WORTH_A_THREAD)
        self._work_areas = [zero_rows(WORK_ROWS) for _ in range(threads)]
        # This compiles the kernel on the calling thread, where Ctrl-C can reach it.
        take_jobs(self._game, np.zeros(0, PASS), self._work_areas[0], NO_TICKET)

    def _entry_rows(self, rows: Rows, seat: int) -> Rows:
        """A view of one seat's entry rows at the root, by hand."""
        return rows[self._forest.blocks[0].rows[seat]][: len(self._forest.dealt[seat]), 0]

    def _do(self, passes: NDArray[Any]) -> None:
        def take(work: Rows, ticket: int) -> int:
            return take_jobs(self._game, passes, work, ticket)

        share_out(self._workers, self._game.counts, take, self._work_areas)

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        passes, iteration = np.zeros((len(schedule), 2), PASS), schedule[:, [ITERATION]]
        passes["seat"] = 0, 1
        for name, column in ("positive", POSITIVE), ("negative", NEGATIVE), ("weight", WEIGHT):
            passes[name] = schedule[:, [column]]
        tremble = np.minimum(0.1, 1 / (iteration * iteration))  # It fades faster than the error.
        thorough = (iteration <= _ALL_THOROUGH) | (iteration % _ONE_IN == 0)
        passes["tremble"] = np.where(thorough, tremble, 0)
        passes["negligible"] = np.where(thorough, -1, _TREMBLES_SKIPPED * tremble)
        self._do(passes.ravel())

    def _respond(self, seat: int) -> Floats:
        """What each hand's entry row earns at best, against the average strategy."""
        self._do(np.array([(seat, True, 0, 0, 0, 0, -1)], PASS))
        return self._entry_rows(self._game.values, seat).astype(np.float64)

    def bounds(self) -> tuple[float, float]:
        """What the average strategies guarantee the non-dealer, in single precision."""
        best = [math.fsum(self._respond(seat) * self._forest.dealt[seat]) for seat in (0, 1)]
        return self._payoffs.void - best[1], self._payoffs.void + best[0]

    def estimate(self) -> float:
        """The exploitability of the average strategy as it stands."""
        lower, upper = self.bounds()
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """Make the policy that users get from the average strategy, and grade it."""
        estimate = self.estimate()  # That also brings `ranges` up to date.

        def graded(average: ByBlock) -> Certified:
            least = min(3 * estimate, 1e-3)
            policy = finish(self._payoffs, self._forest, average, least, self._workers)
            return certify(self._payoffs, policy, self._workers)

        found = graded(self._average)
        if estimate < self._goal / _FAR_BELOW and found.exploitability > self._goal:
            mended = graded(pooled(self._payoffs, self._average))
            return min(found, mended, key=lambda each: each.exploitability)
        return found

    def _average(self, number: int) -> tuple[Rows, Rows]:
        """By seat, the average strategy over a block's rows in the real game."""
        game, (shape, _, rows) = self._game, self._forest.blocks[number]
        if number in self._forest.trunk:
            return game.sums[rows[0]].copy(), game.sums[rows[1]].copy()
        node, row, count, _ = self._leaves[number]
        nodes = game.nodes[node : node + count]
        weights = zero_rows(len(shape.sides[0].node)), zero_rows(len(shape.sides[1].node))
        average = Average(nodes, game.states, game.sums[row:], game.ranges[2 * row :])
        expand(average, game.ranks, shape.first_row, weights)
        return weights

    def memory(self) -> dict[str, Rows]:
        """The arrays that carry over between iterations."""
        game = self._game
        kept = {"regrets": game.regrets, "sums": game.sums}
        if len(game.gates):
            kept |= {"gates": game.gate_regrets, "ghosts": game.plan[self._forest.trunk_rows :]}
        return kept if game.weights is game.regrets else kept | {"weights": game.weights}

    def fingerprint(self) -> str:
        """What tells this round, and this layout of its arrays, from any other."""
        return f"Le Truc {SOLVER_VERSION}: {self._payoffs.with_eights}"


_BYTES_A_ROW = 90  # A rough peak of memory, for each row of the forest.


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
    check_memory("solving this round", payoffs.forest.row_count * _BYTES_A_ROW)
    with Workers(threads) as workers:
        engine = Regrets(payoffs, rule, workers, goal=stop.exploitability)
        return converge(engine, rule, stop, job, started, checkpoint, callback)


def rough_value(payoffs: Payoffs, threads: int | None) -> float:
    """The round's value to about 1e-3, at a tenth of the cost of a solve."""
    rule = updates.named(DEFAULT_ALGORITHM)
    with Workers(threads) as workers:
        engine = Regrets(payoffs, rule, workers)
        for step in rule.schedule(0, 40):
            engine.run(step[None])
        return sum(engine.bounds()) / 2
