"""The kernel that runs CFR's passes over a public tree, on any number of threads.

A pass is one seat's half of an iteration, or its best response. It is cut into *jobs*: the other
seat's plan goes down the trunk by the general sweeps, the tuned walk does the leaves, and values
come back up. Each thread takes the next job, and waits until all that it depends on is done. Values
are passed up in a fixed order, so the number of threads changes no bit.

A pass also learns *gadgets*: choices that a hand makes outside the tree, between entering some part
of it and opting out. One use is re-solving, in `resolve.py`. The other is for dominated bets.

A dominated bet often ties with the best action, so plain CFR makes it freely. Striking it out
afterwards unbalances the rest, and forbidding it leaves the opponent with no answer, which a best
response finds. So the bet is put behind a gadget. The player himself chooses among his cards alone.
In the gadget, the hands that would gain over those cards make the bet, and the opponent learns to
answer until none would. Nothing after the bet counts towards an earlier decision. The tuned walk
does this by itself, and `with_bet_gadgets` arranges it in the trunk.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import BySequence, Treeplex
from cardsolve._cfr.jit import as_helper, inlined, kernel
from cardsolve._cfr.simd import Pointer, atomic_increment, pointer, zero
from cardsolve._cfr.treeplex import (
    Learner,
    add_to_average,
    infoset_value,
    sweep_best_response,
    sweep_plan,
    sweep_regrets,
    update_regrets,
)
from cardsolve._cfr.work_queue import NO_JOB, spin_until
from cardsolve.truc._solver.decisions import LEARN, SETTLE, Node, Walk
from cardsolve.truc._solver.walk import walk_block
from cardsolve.truc._tree.dominance import DOMINATED, dominated_bets
from cardsolve.truc._tree.graph import RESTE
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import FlatTree, PublicTree, end_to_end
from cardsolve.truc._tree.sweeps import pass_down, pass_up, terminal_values, treeplex_of

# Every node keeps at least this reach, which also holds numbers clear of the denormal range.
_LEAST_REACH = 1e-11

_realise, _respond = as_helper(sweep_plan), as_helper(sweep_best_response)
_terminal_values = as_helper(terminal_values)
_pass_down, _pass_up = as_helper(pass_down), as_helper(pass_up)

PASS = np.dtype(
    [
        ("seat", np.int64),
        ("mode", np.int64),  # From `decisions.py`. A whole pass is to LEARN or to RESPOND.
        ("positive", np.float32),  # The discounts, as in `updates.py`.
        ("negative", np.float32),
        ("weight", np.float32),
        ("tremble", np.float32),
        ("negligible", np.float32),  # These three are as in `Walk`.
        ("negligible_bet", np.float32),
        ("least", np.float32),
    ],
    align=True,
)

# The kinds of job, in the order of a pass.
DOWN = 0  # Find the opponent's plan in a block of the trunk, and add it to his average.
TERMINALS = 1  # Value the traverser's rows in such a block, from its terminals.
WALK = 2  # Do all of a leaf.
PASS_UP = 3  # Add the values of a level's entry rows to their parents.
BACK_UP = 4  # Sweep a block of the trunk upwards, updating its regrets or best responding.
GADGETS = 5  # Update the traverser's gadgets.
WALK_ALONE = 6  # Outside any pass: walk a leaf, from the reach that is in the work area.
JOB = np.dtype(
    [
        ("kind", np.int64),
        ("block", np.int64),
        ("end", np.int64),  # PASS_UP does every block from `block` up to this.
        ("after", np.int64),  # How many jobs of the same pass must be done first.
        ("state", np.int64),  # For a walk: the leaf's, and where each seat's rows start.
        ("first", np.int64),
        ("second", np.int64),
    ],
    align=True,
)

# One hand's choice in a gadget. Rows are the trunk's.
GADGET = np.dtype(
    [
        ("seat", np.int64),
        ("value_row", np.int64),  # Where the value of entering is found.
        ("opt_out", np.float32),  # The value of opting out, when re-solving.
        ("first_card", np.int64),  # For a bet, opting out is playing a card: these are their rows.
        ("cards", np.int64),
        ("plan_row", np.int64),  # Where its plan goes: `most` if it enters, and else `least`.
        ("most", np.float32),
        ("least", np.float32),
    ],
    align=True,
)


class Workspace(NamedTuple):
    """Everything that a pass reads and writes. Rows are the trunk's, then the reduced leaves'."""

    tree: FlatTree
    jobs: NDArray[Any]
    counts: NDArray[np.int64]  # (2,) the jobs taken, and the jobs done
    ranks: int
    trunk: int  # How many blocks it has.
    payoffs: BySequence  # (2, the trunk's terminals)
    states: NDArray[Any]  # These two are from `reduced.py`.
    packs: BySequence
    regrets: BySequence  # The cumulative regrets.
    weights: BySequence  # The current strategy.
    sums: BySequence  # The cumulative strategy.
    last: BySequence  # Where last bets are settled.
    plan: BySequence  # The trunk's.
    values: BySequence  # The trunk's.
    entry_values: BySequence  # The leaves', in the order of `FlatTree.links`.
    gadgets: NDArray[Any]
    gadget_regrets: BySequence  # For each gadget: of entering, and of opting out.
    going_down: NDArray[Any]  # These two are as in `BetGadgets`.
    coming_up: NDArray[Any]


class BetGadgets(NamedTuple):
    """A tree whose trunk has each dominated bet behind a gadget.

    It needs spare rows after the trunk's: one for values to be thrown away, and one for the plan of
    each gadget.
    """

    tree: FlatTree  # With the changed treeplexes at the end of `parent` and `first`.
    going_down: NDArray[Any]  # Spans in which such a bet follows from its gadget's plan.
    coming_up: NDArray[Any]  # Spans in which its value, and that of the answer, is thrown away.
    gadgets: NDArray[Any]


def with_bet_gadgets(payoffs: Payoffs, tree: PublicTree) -> BetGadgets:
    """Put each dominated bet in the trunk behind a gadget."""
    dominated = dominated_bets(payoffs) == DOMINATED  # By state and edge.
    answers_one = np.zeros(len(dominated), bool)  # By state.
    answers_one[tree.graph.tables.child[dominated]] = True
    going_down, coming_up = tree.flat.spans.copy(), tree.flat.spans.copy()
    treeplexes, gadgets = [Treeplex(tree.flat.parent[:-1], tree.flat.first)], [np.zeros(0, GADGET)]
    for block, seat in itertools.product(tree.trunk, (0, 1)):
        _, sequences, rows = tree.parts[seat][block]
        is_bet, real = dominated[sequences.state, sequences.edge], sequences.treeplex
        bets = np.flatnonzero(is_bet)
        if not len(bets) and not answers_one[sequences.state[sequences.entries :]].any():
            continue
        # Each such bet becomes an information set of its own, with a spare row for its parent.
        first = np.union1d(real.first, bets)
        real_set = np.searchsorted(real.first, first[:-1], "right") - 1
        down, up, of_bets = real.parent[real_set], real.parent[real_set], is_bet[first[:-1]]
        plan_rows = tree.trunk_rows + 1 + sum(map(len, gadgets)) + np.arange(len(bets))
        down[of_bets] = plan_rows - rows.start
        up[of_bets | answers_one[sequences.state[first[:-1]]]] = tree.trunk_rows - rows.start
        for spans, parent in (going_down, down), (coming_up, up):
            start = sum(len(each.first) for each in treeplexes)
            spans["set"][block, seat], spans["set_end"][block, seat] = start, start + len(parent)
            treeplexes.append(Treeplex(parent, first.astype(np.uint32)))

        first_card = real.first[real_set[of_bets]]
        raises = np.where(sequences.edge[bets] == RESTE, bets - 1, bets)  # They follow the cards.
        gadgets.append(new := np.zeros(len(bets), GADGET))
        new["seat"], new["most"], new["plan_row"] = seat, 1, plan_rows
        new["value_row"], new["first_card"] = rows.start + bets, rows.start + first_card
        new["cards"] = raises - first_card
    parent, first = end_to_end(treeplexes)
    flat = tree.flat._replace(parent=parent, first=first)
    return BetGadgets(flat, going_down, coming_up, np.concatenate(gadgets, dtype=GADGET))


@inlined
def _learner(space: Workspace, step: Any, row: int) -> Learner:
    weights = pointer(space.weights if step.mode == LEARN else space.sums)
    return Learner(pointer(space.regrets) + row, weights + row, step.positive, step.negative)


@inlined
def _learn_gadgets(space: Workspace, step: Any, scratch: Pointer) -> None:
    """Update the regrets in each of the seat's gadgets, and set its plan for the next pass."""
    regrets, values = pointer(space.gadget_regrets), pointer(space.values)
    learner = Learner(regrets, regrets, step.positive, step.negative)
    for number in range(len(space.gadgets)):
        gadget = space.gadgets[number]
        if gadget.cards:
            pointer(space.sums)[gadget.value_row] = 0.0  # The average never makes a dominated bet.
        if gadget.seat != step.seat:
            continue
        scratch[0], scratch[1] = values[gadget.value_row], zero(values) + gadget.opt_out
        if gadget.cards:
            weights = pointer(space.weights) + gadget.first_card
            scratch[1] = infoset_value(weights, gadget.cards, values + gadget.first_card, 1)
        update_regrets(learner, 2 * number, 2, scratch, 1)
        scratch[0], scratch[1] = gadget.most, gadget.least
        pointer(space.plan)[gadget.plan_row] = infoset_value(regrets + 2 * number, 2, scratch, 1)


@kernel
def take_jobs(space: Workspace, passes: NDArray[Any], work: BySequence, ticket: int) -> int:
    """Do jobs until none is left.

    A `ticket` is a job's number, counted over all the passes. A thread that has waited too long for
    another returns its ticket, so that it can rest and then be called with it again.
    """
    tree, taken, done = space.tree, pointer(space.counts), pointer(space.counts) + 1
    while True:
        if ticket == NO_JOB:
            ticket = atomic_increment(taken)
        number, place = ticket // len(space.jobs), ticket % len(space.jobs)
        if number >= len(passes):
            return NO_JOB
        step, job = passes[number], space.jobs[place]
        if not spin_until(done, ticket - place + job.after):
            return ticket

        responding = step.mode != LEARN
        own, other = tree.spans[job.block, step.seat], tree.spans[job.block, 1 - step.seat]
        plan, values = space.plan[other.row :], space.values[own.row :]
        if job.kind == DOWN:
            if job.block > 0:
                _pass_down(tree.links[other.link : other.link + other.entries], space.plan, plan)
            weights = space.sums if responding else space.weights
            tremble = np.float64(step.tremble)
            treeplex = treeplex_of(
                tree, other if responding else space.going_down[job.block, 1 - step.seat]
            )
            _realise(treeplex, weights[other.row :], plan, tremble, _LEAST_REACH)
            if not responding:
                sums = pointer(space.sums) + other.row
                add_to_average(sums, pointer(plan), other.end - other.row, step.weight)
        elif job.kind == TERMINALS:
            _terminal_values(tree, job.block, step.seat, space.payoffs[step.seat], plan, values)
        elif job.kind in (WALK, WALK_ALONE):
            if job.kind == WALK:
                _pass_down(tree.links[other.link : other.link + other.entries], space.plan, work)
            walk = Walk(
                pointer(space.states),
                _learner(space, step, 0),
                pointer(space.sums),
                pointer(space.last),
                space.ranks,
                step.seat,
                step.mode,
                step.weight,
                step.tremble,
                np.float32(_LEAST_REACH if step.mode <= SETTLE else 0),
                step.negligible,
                step.negligible_bet,
                step.least,
            )
            root, pack = Node(job.state, job.first, job.second), pointer(space.packs[job.block])
            walk_block(walk, root, pack, pointer(work), pointer(space.entry_values) + own.link)
        elif job.kind == PASS_UP:
            for block in range(job.end - 1, job.block - 1, -1):
                span = tree.spans[block, step.seat]
                in_trunk = block < space.trunk
                found = space.values[span.row :] if in_trunk else space.entry_values[span.link :]
                _pass_up(tree.links[span.link : span.link + span.entries], found, space.values)
        elif job.kind == GADGETS:
            if not responding:
                _learn_gadgets(space, step, pointer(work))
        elif responding:
            _respond(treeplex_of(tree, own), values)
        else:
            treeplex = treeplex_of(tree, space.coming_up[job.block, step.seat])
            sweep_regrets(treeplex, _learner(space, step, own.row), pointer(values))
        atomic_increment(done)
        ticket = NO_JOB
