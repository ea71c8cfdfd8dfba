"""Vector-form CFR on a round, with alternating updates.

The general sweeps handle the first trick, on one thread. The tuned walk handles the leaves, shared
among the threads. Leaves hand their values up in a fixed order, whichever thread found them.
"""

import functools
import time
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.files import FilePath
from cardsolve._core.memory import check_memory
from cardsolve._core.workers import Workers
from cardsolve._engine import updates
from cardsolve._engine.arrays import Floats
from cardsolve._engine.jit import inline, kernel
from cardsolve._engine.lanes import WIDTH, claim, cursor, zero_rows
from cardsolve._engine.loop import Certified, Stop, converge
from cardsolve._engine.solution import Result
from cardsolve._engine.treeplex import Learner, Rows, accumulate, learn, realise, respond
from cardsolve._engine.updates import ITERATION, NEGATIVE, POSITIVE, WEIGHT, Algorithm
from cardsolve.truc._rules.hands import orderings
from cardsolve.truc._rules.notation import round_name
from cardsolve.truc._solver.endings import PACK_ROWS
from cardsolve.truc._solver.policy import Policy, certify, finish
from cardsolve.truc._solver.reduced import Average, expand, node_table, pack_of, state_table
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, SOLVER_VERSION
from cardsolve.truc._solver.walk import WORK_ROWS, Walk, walk_block
from cardsolve.truc._tree.forest import FlatForest
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.sweep import collect, enter, hand_up, tree_of

# Every position keeps at least this reach, which also holds numbers clear of the denormal range.
_LEAST_REACH = 1e-11
_WORTH_A_THREAD = 40_000  # Rows. For fewer, waking a thread takes longer than it saves.

_LEAF = np.dtype([("node", np.int64), ("row", np.int64), ("end", np.int64)], align=True)


class _Round(NamedTuple):
    """Everything that a pass reads and writes. Rows are the trunk's, then the reduced leaves'."""

    forest: FlatForest
    trunk: int  # How many blocks it has.
    ranks: int
    payoffs: Rows  # (2, the trunk's meetings)
    states: NDArray[Any]
    nodes: NDArray[Any]
    leaves: NDArray[Any]  # Of _LEAF, by block: where its nodes and rows lie.
    packs: Rows  # By block.
    regrets: Rows
    weights: Rows
    sums: Rows
    ranges: Rows
    plan: Rows  # The trunk's.
    values: Rows  # The trunk's.
    entry_values: Rows  # Beside `Arrays.links`.
    queue: NDArray[np.int64]  # The blocks, slowest first.
    taken: NDArray[np.int64]  # (1,) how many of them threads have taken in this pass.


class _Pass(NamedTuple):
    """One seat's half of an iteration, or its best response to the average strategy."""

    seat: int
    responding: bool
    positive: float = 0.0
    negative: float = 0.0
    weight: float = 0.0
    tremble: float = 0.0


@inline
def _learner(game: _Round, step: _Pass, row: int) -> Learner:
    weights = cursor(game.sums if step.responding else game.weights)
    discounts = np.float32(step.positive), np.float32(step.negative)
    return Learner(cursor(game.regrets) + row, weights + row, *discounts)


@kernel
def _trunk_down(game: _Round, step: _Pass) -> None:
    """Realise and average the opponent's strategy."""
    forest, weights = game.forest, game.sums if step.responding else game.weights
    for block in range(game.trunk):
        span = forest.spans[block, 1 - step.seat]
        plan = game.plan[span.row :]
        if block > 0:
            enter(forest.links[span.link : span.link + span.entries], game.plan, plan)
        realise(tree_of(forest, span), weights[span.row :], plan, step.tremble, _LEAST_REACH)
        if not step.responding:
            accumulate(cursor(game.sums) + span.row, cursor(plan), span.end - span.row, step.weight)


@kernel
def _blocks(game: _Round, step: _Pass, work: Rows) -> None:
    """Take blocks until none is left: collect the payoffs in the trunk's, and walk the leaves."""
    for _ in range(len(game.queue)):
        turn = claim(cursor(game.taken))
        if turn >= len(game.queue):
            break
        block = game.queue[turn]
        leaf, span = game.leaves[block], game.forest.spans[block, 1 - step.seat]
        if block < game.trunk:
            plan, own = (
                game.plan[span.row :],
                game.values[game.forest.spans[block, step.seat].row :],
            )
            collect(game.forest, block, step.seat, game.payoffs[step.seat], plan, own)
            continue
        enter(game.forest.links[span.link : span.link + span.entries], game.plan, work)
        walk = Walk(
            cursor(game.nodes) + leaf.node,
            cursor(game.states),
            _learner(game, step, leaf.row),
            cursor(game.sums) + leaf.row,
            cursor(game.ranges) + 2 * leaf.row,
            game.ranks,
            step.seat,
            step.responding,
            np.float32(step.weight),
            np.float32(step.tremble),
            np.float32(_LEAST_REACH),
        )
        values = cursor(game.entry_values) + game.forest.spans[block, step.seat].link
        walk_block(walk, cursor(game.packs[block]), cursor(work), values)


@kernel
def _trunk_up(game: _Round, step: _Pass) -> None:
    """Gather the leaves' values, and learn or respond on the way to the root."""
    forest = game.forest
    for block in range(len(forest.spans) - 1, -1, -1):
        span = forest.spans[block, step.seat]
        values = game.entry_values[span.link :]
        if block < game.trunk:
            values = game.values[span.row :]
            if step.responding:
                respond(tree_of(forest, span), values)
            else:
                learn(tree_of(forest, span), _learner(game, step, span.row), cursor(values))
        if block > 0:
            hand_up(forest.links[span.link : span.link + span.entries], values, game.values)


class Regrets:
    """The engine that the solve loop runs on one round."""

    def __init__(self, payoffs: Payoffs, algorithm: Algorithm, workers: Workers) -> None:
        self._payoffs, self._workers = payoffs, workers
        self._forest = forest = payoffs.forest
        states = state_table(payoffs)
        leaves = np.zeros(len(forest.blocks), _LEAF)
        packs = np.zeros((len(forest.blocks), PACK_ROWS, WIDTH), np.float32)
        tables: dict[int, tuple[int, int]] = {}
        nodes: list[NDArray[Any]] = []
        row = forest.trunk_rows
        for number in forest.leaves:
            block = forest.blocks[number]
            if id(block.shape) not in tables:
                table, size = node_table(states, block.shape)
                tables[id(block.shape)] = sum(map(len, nodes)), size
                nodes.append(table)
            node, size = tables[id(block.shape)]
            leaves[number] = node, row, row + size
            packs[number] = pack_of(block, forest.ranks, forest.copies)
            row += size

        trunk_meetings = forest.arrays.starts[forest.arrays.spans[forest.leaves.start, 0]["start"]]
        paid = (payoffs.by_cell() - payoffs.void)[forest.cells[:trunk_meetings]]
        # A meeting in the trunk takes about a quarter as long as a row of a leaf.
        costs = leaves["end"] - leaves["row"]
        for number in forest.trunk:
            costs[number] = len(forest.blocks[number].shape.sides[0].cell) // 4
        regrets = zero_rows(row)
        self._game = _Round(
            forest.arrays._replace(chance=forest.arrays.chance.astype(np.float32)),
            len(forest.trunk),
            forest.ranks,
            np.stack([paid, -paid]).astype(np.float32),
            states,
            np.concatenate(nodes),
            leaves,
            packs,
            regrets,
            weights=zero_rows(row) if algorithm.predictive else regrets,
            sums=zero_rows(row),
            ranges=zero_rows(2 * row),
            plan=zero_rows(forest.trunk_rows),
            values=zero_rows(forest.trunk_rows),
            entry_values=zero_rows(len(forest.arrays.links)),
            queue=np.argsort(-costs, kind="stable"),
            taken=np.zeros(1, np.int64),
        )
        dealt = orderings(forest.ranks)
        for own in forest.blocks[0].rows:
            self._game.plan[own][: len(dealt)] = dealt[:, None]
        threads = min(workers.count, 1 + costs.sum() // _WORTH_A_THREAD)
        self._work_areas = [zero_rows(WORK_ROWS) for _ in range(threads)]

    def _pass(self, step: _Pass) -> None:
        _trunk_down(self._game, step)
        self._game.taken[0] = 0
        self._workers.map(functools.partial(_blocks, self._game, step), self._work_areas)
        _trunk_up(self._game, step)

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        for row in schedule.tolist():
            # The opponent takes every action now and then, so play is learnt off the path too.
            # This fades faster than exploitability does, and costs about 5% more iterations.
            tremble = min(0.1, 1 / (row[ITERATION] * row[ITERATION]))
            for seat in (0, 1):
                self._pass(_Pass(seat, False, row[POSITIVE], row[NEGATIVE], row[WEIGHT], tremble))

    def bounds(self) -> tuple[float, float]:
        """What the average strategies guarantee the non-dealer, in single precision."""
        dealt, best = orderings(self._forest.ranks), []
        for seat, rows in enumerate(self._forest.blocks[0].rows):
            self._pass(_Pass(seat, True))
            best.append(float((self._game.values[rows][: len(dealt), 0] * dealt).sum()))
        return self._payoffs.void - best[1], self._payoffs.void + best[0]

    def estimate(self) -> float:
        """The exploitability of the average strategy as it stands."""
        lower, upper = self.bounds()
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """Make the policy that users get from the average strategy, and grade it."""
        least = min(3 * self.estimate(), 1e-3)  # That also brings `ranges` up to date.
        policy = finish(self._payoffs, self._average, least, self._workers)
        return certify(self._payoffs, policy, self._workers)

    def _average(self, number: int) -> tuple[Rows, Rows]:
        """By seat, the average strategy over a block's rows in the real game."""
        game, (shape, _, rows) = self._game, self._forest.blocks[number]
        if number in self._forest.trunk:
            return game.sums[rows[0]].copy(), game.sums[rows[1]].copy()
        node, row, _ = game.leaves[number].tolist()
        nodes = game.nodes[node : node + len(shape.state)]
        weights = zero_rows(len(shape.sides[0].node)), zero_rows(len(shape.sides[1].node))
        average = Average(nodes, game.states, game.sums[row:], game.ranges[2 * row :])
        expand(average, game.ranks, shape.first_row, weights)
        return weights

    def memory(self) -> dict[str, Rows]:
        """The arrays that carry over between iterations."""
        game = self._game
        kept = {"regrets": game.regrets, "sums": game.sums}
        return kept if game.weights is game.regrets else kept | {"weights": game.weights}

    def fingerprint(self) -> str:
        """What tells this round, and this layout of its arrays, from any other."""
        return f"Le Truc {SOLVER_VERSION}: {self._payoffs}"


_BYTES_A_ROW = 90  # A rough peak of memory, for each row of the forest.


def solve_round(
    payoffs: Payoffs,
    stop: Stop,
    algorithm: str = DEFAULT_ALGORITHM,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
) -> tuple[Policy, Result]:
    """Run CFR until `stop`, and return the certified policy."""
    started = time.perf_counter()
    rule = updates.named(algorithm)
    job = f"Round {round_name(payoffs.score)}"
    check_memory("solving this round", payoffs.forest.row_count * _BYTES_A_ROW)
    with Workers(threads) as workers:
        return converge(Regrets(payoffs, rule, workers), rule, stop, job, started, checkpoint)


def rough_value(payoffs: Payoffs, threads: int | None) -> float:
    """The round's value to about 1e-3, at a tenth of the cost of a solve."""
    rule = updates.named(DEFAULT_ALGORITHM)
    with Workers(threads) as workers:
        engine = Regrets(payoffs, rule, workers)
        for step in rule.schedule(0, 40):
            engine.run(step[None])
        return sum(engine.bounds()) / 2
