"""The kernel that runs passes over a forest, on any number of threads.

A pass is one seat's half of an iteration, or its best response. It is cut into *jobs*: the other
seat's strategy goes down the trunk by the general sweeps, the tuned walk does the leaves, and
values come back up. Each thread takes a ticket for the next job, and waits until all that it
depends on is done. Values are handed up in a fixed order, so the number of threads changes no bit.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Rows
from cardsolve._engine.jit import as_helper, kernel, small
from cardsolve._engine.lanes import Cursor, count_up, cursor, zero
from cardsolve._engine.tickets import NO_TICKET, wait_for
from cardsolve._engine.treeplex import (
    Learner,
    accumulate,
    expectation,
    learn,
    realise,
    respond,
    update,
)
from cardsolve.truc._solver.walk import Walk, walk_block
from cardsolve.truc._tree.forest import FlatForest
from cardsolve.truc._tree.sweep import collect, enter, hand_up, tree_of

# Every position keeps at least this reach, which also holds numbers clear of the denormal range.
_LEAST_REACH = 1e-11

_realise, _respond = as_helper(realise), as_helper(respond)
_collect, _enter, _hand_up = as_helper(collect), as_helper(enter), as_helper(hand_up)

PASS = np.dtype(
    [
        ("seat", np.int64),
        ("responding", np.bool_),  # To the average strategy. Nothing is learnt.
        ("positive", np.float32),  # The discounts, as in `updates.py`.
        ("negative", np.float32),
        ("weight", np.float32),
        ("tremble", np.float32),
        ("negligible", np.float32),  # As in `Walk`.
    ],
    align=True,
)

DOWN, COLLECT, WALK, HAND_UP, BACK_UP, GATES = range(6)
JOB = np.dtype(
    [
        ("kind", np.int64),
        ("block", np.int64),
        ("end", np.int64),  # HAND_UP does every block from `block` up to this.
        ("after", np.int64),  # How many jobs of the same pass must be done first.
        ("node", np.int64),  # For WALK: where the leaf's nodes and rows start.
        ("row", np.int64),
    ],
    align=True,
)


# A choice that one hand makes outside the tree: to enter some part of it, or to stay out. What
# `resolve.py` and `ghosts.py` use it for, they explain. Rows are the trunk's.
GATE = np.dtype(
    [
        ("seat", np.int64),
        ("value_row", np.int64),  # Where the value of entering is found.
        ("staying_out", np.float32),  # The value of staying out,
        ("first_card", np.int64),  # or else the rows of the cards that it would play.
        ("cards", np.int64),
        ("plan_row", np.int64),  # Where its plan goes: `most` if it enters, and else `least`.
        ("most", np.float32),
        ("least", np.float32),
    ],
    align=True,
)


class Workspace(NamedTuple):
    """Everything that a pass reads and writes. Rows are the trunk's, then the reduced leaves'."""

    forest: FlatForest
    jobs: NDArray[Any]
    counts: NDArray[np.int64]  # (2,) the tickets taken, and the jobs done
    ranks: int
    trunk: int  # How many blocks it has.
    payoffs: Rows  # (2, the trunk's meetings)
    states: NDArray[Any]
    nodes: NDArray[Any]
    packs: Rows  # By block.
    regrets: Rows
    weights: Rows
    sums: Rows
    ranges: Rows
    plan: Rows  # The trunk's.
    values: Rows  # The trunk's.
    entry_values: Rows  # Beside `FlatForest.links`.
    gates: NDArray[Any]  # Of GATE.
    gate_regrets: Rows  # For each gate: of entering, and of staying out.
    # The forest's `spans` while learning, which differ in their trees where there are ghosts.
    going_down: NDArray[Any]
    coming_up: NDArray[Any]


@small
def _learner(space: Workspace, step: Any, row: int) -> Learner:
    weights = cursor(space.sums if step.responding else space.weights)
    return Learner(cursor(space.regrets) + row, weights + row, step.positive, step.negative)


@small
def _learn_gates(space: Workspace, step: Any, worths: Cursor) -> None:
    """Learn whether to enter each of the seat's gates, and set the plans for the next pass."""
    regrets, values = cursor(space.gate_regrets), cursor(space.values)
    learner = Learner(regrets, regrets, step.positive, step.negative)
    for number in range(len(space.gates)):
        gate = space.gates[number]
        if gate.cards:
            cursor(space.sums)[gate.value_row] = 0.0  # A ghost is no part of the average.
        if gate.seat != step.seat:
            continue
        worths[0], worths[1] = values[gate.value_row], zero(values) + gate.staying_out
        if gate.cards:
            weights = cursor(space.weights) + gate.first_card
            worths[1] = expectation(weights, gate.cards, values + gate.first_card, 1)
        update(learner, 2 * number, 2, worths, 1)
        worths[0], worths[1] = gate.most, gate.least
        cursor(space.plan)[gate.plan_row] = expectation(regrets + 2 * number, 2, worths, 1)


@kernel
def take_jobs(space: Workspace, passes: NDArray[Any], work: Rows, ticket: int) -> int:
    """Do jobs until none is left, as `tickets.share_out` asks."""
    forest, taken, done = space.forest, cursor(space.counts), cursor(space.counts) + 1
    while True:
        if ticket == NO_TICKET:
            ticket = count_up(taken)
        number, place = ticket // len(space.jobs), ticket % len(space.jobs)
        if number >= len(passes):
            return NO_TICKET
        step, job = passes[number], space.jobs[place]
        if not wait_for(done, ticket - place + job.after):
            return ticket

        own, other = forest.spans[job.block, step.seat], forest.spans[job.block, 1 - step.seat]
        plan, values = space.plan[other.row :], space.values[own.row :]
        if job.kind == DOWN:
            if job.block > 0:
                _enter(forest.links[other.link : other.link + other.entries], space.plan, plan)
            weights = space.sums if step.responding else space.weights
            tremble = np.float64(step.tremble)
            tree = tree_of(
                forest, other if step.responding else space.going_down[job.block, 1 - step.seat]
            )
            _realise(tree, weights[other.row :], plan, tremble, _LEAST_REACH)
            if not step.responding:
                sums = cursor(space.sums) + other.row
                accumulate(sums, cursor(plan), other.end - other.row, step.weight)
        elif job.kind == COLLECT:
            _collect(forest, job.block, step.seat, space.payoffs[step.seat], plan, values)
        elif job.kind == WALK:
            _enter(forest.links[other.link : other.link + other.entries], space.plan, work)
            walk = Walk(
                cursor(space.nodes) + job.node,
                cursor(space.states),
                _learner(space, step, job.row),
                cursor(space.sums) + job.row,
                cursor(space.ranges) + 2 * job.row,
                space.ranks,
                step.seat,
                step.responding,
                step.weight,
                step.tremble,
                np.float32(_LEAST_REACH),
                step.negligible,
            )
            entry_values = cursor(space.entry_values) + own.link
            walk_block(walk, cursor(space.packs[job.block]), cursor(work), entry_values)
        elif job.kind == HAND_UP:
            for block in range(job.end - 1, job.block - 1, -1):
                span = forest.spans[block, step.seat]
                in_trunk = block < space.trunk
                found = space.values[span.row :] if in_trunk else space.entry_values[span.link :]
                _hand_up(forest.links[span.link : span.link + span.entries], found, space.values)
        elif job.kind == GATES:
            if not step.responding:
                _learn_gates(space, step, cursor(work))
        elif step.responding:
            _respond(tree_of(forest, own), values)
        else:
            tree = tree_of(forest, space.coming_up[job.block, step.seat])
            learn(tree, _learner(space, step, own.row), cursor(values))
        count_up(done)
        ticket = NO_TICKET
