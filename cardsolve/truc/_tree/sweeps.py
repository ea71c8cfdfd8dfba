"""Exact passes over a whole public tree, for expected values and best responses.

The opponent's realisation plan goes down the tree, and one seat's counterfactual values come back
up. These sweeps take every hand and every legal action, and assume nothing about the strategies.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, BySequence, Floats, Treeplex
from cardsolve._cfr.jit import inlined, kernel
from cardsolve._cfr.simd import if_positive, maximum, pointer, zero
from cardsolve._cfr.treeplex import (
    infoset_best_value,
    infoset_value,
    sequences_at,
    sweep_best_response,
    sweep_plan,
    sweep_values,
)
from cardsolve._core.workers import Workers
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import FlatTree, Part, PublicTree


@inlined
def treeplex_of(tree: FlatTree, span: Any) -> Treeplex:
    """One seat's information sets in one block."""
    return Treeplex(tree.parent[span.set : span.set_end], tree.first[span.set : span.set_end + 1])


@kernel
def pass_down(links: NDArray[np.uint32], trunk: BySequence, plan: BySequence) -> None:
    """Copy the plan of a block's entry rows from their parents in the trunk."""
    for hand in range(len(links)):
        for lane in range(WIDTH):
            link = links[hand, lane]
            plan[hand, lane] = trunk[link // WIDTH, link % WIDTH]


@kernel
def pass_up(links: NDArray[np.uint32], values: BySequence, trunk: BySequence) -> None:
    """Add the values of a block's entry rows to their parents in the trunk."""
    # Blocks come last to first, and so do lanes: lines that mirror each other then round alike.
    for hand in range(len(links)):
        for lane in range(WIDTH - 1, -1, -1):
            link = links[hand, lane]
            trunk[link // WIDTH, link % WIDTH] += values[hand, lane]


@kernel
def terminal_values(
    tree: FlatTree,
    block: int,
    seat: int,
    payoffs: BySequence,
    opposing: BySequence,
    out: BySequence,
) -> None:
    """Multiply a block's payoff matrix by the `opposing` plan. `payoffs` is by terminal."""
    span = tree.spans[block, seat]
    starts, chance = tree.starts[span.start :], pointer(tree.chance) + span.chance
    plan, values = pointer(opposing), pointer(out)
    for row in range(span.end - span.row):
        value = zero(values)
        for terminal in range(starts[row], starts[row + 1]):
            weight = chance[tree.both_hands[terminal]] * payoffs[terminal]
            value += weight * plan[tree.opposing[terminal]]
        values[row] = value


class RealisationPlan:
    """One seat's realisation plan under a strategy, worked out a block at a time.

    It includes the `orderings` of each hand.

    Args:
        weights: The strategy, over the whole tree's rows.
        tremble: What is added to the probability of every action.
        root_range: The weight with which each hand is at the root.
    """

    def __init__(
        self,
        tree: PublicTree,
        seat: int,
        weights: BySequence,
        tremble: float = 0,
        root_range: Any = 1.0,
    ) -> None:
        self.tree, self.seat = tree, seat
        self._weights, self._tremble = weights, float(tremble)
        self._at_root = tree.orderings[seat] * root_range
        self._trunk = np.zeros((tree.trunk_rows, WIDTH))
        for block in tree.trunk:
            self._trunk[tree.parts[seat][block].rows] = self._realise(block)

    def of(self, block: int) -> Floats:
        """The plan over the seat's rows in one block."""
        if block in self.tree.trunk:
            return self._trunk[self.tree.parts[self.seat][block].rows]
        return self._realise(block)

    def _realise(self, block: int) -> Floats:
        part = self.tree.parts[self.seat][block]
        plan = np.empty((part.sequences.row_count, WIDTH))
        if block == 0:
            plan[: part.sequences.entries] = self._at_root[:, None]
        else:
            pass_down(self.tree.links(block, self.seat), self._trunk, plan)
        sweep_plan(part.treeplex, self._weights[part.rows], plan, self._tremble, 0.0)
        return plan


class MixedPlan(RealisationPlan):
    """The plan of a seat that picks one of several strategies at random, before the deal."""

    def __init__(self, chances_and_plans: Sequence[tuple[float, RealisationPlan]]) -> None:
        self._mixed = chances_and_plans
        self.tree, self.seat = self._mixed[0][1].tree, self._mixed[0][1].seat

    def of(self, block: int) -> Floats:
        (chance, first), *others = self._mixed
        if not others:
            return first.of(block)
        plan = chance * first.of(block)
        for chance, other in others:
            plan += chance * other.of(block)
        return plan


def sweep(
    opponent: RealisationPlan,
    payoffs: Sequence[NDArray[Any]],
    back_up: Callable[..., None],
    workers: Workers,
    leaf_values: Callable[[int], Floats] | None = None,
) -> Floats:
    """Find the counterfactual values of the seat that plays against `opponent`, from the leaves up.

    Args:
        opponent: The other seat's plan.
        payoffs: One or more arrays of this seat's payoffs by terminal, to be swept together.
        back_up: It is called with each `Part` and, for each array of payoffs, the values of the
            part's rows from its terminals and from later blocks. It must add the value of each
            information set to its parent row, and so decides how the seat plays.
        workers: The threads that share out the blocks of a level.
        leaf_values: For a compact tree, it gives the values of the entry rows of a leaf.

    Returns:
        By array of payoffs and hand, what that hand adds to the seat's expected payoff.
    """
    tree, seat = opponent.tree, 1 - opponent.seat
    from_below = np.zeros((len(payoffs), tree.trunk_rows, WIDTH))

    def entry_values(block: int) -> Floats:
        if leaf_values and block in tree.leaves:
            return leaf_values(block)[None]
        part, plan = tree.parts[seat][block], opponent.of(block)
        values = np.empty((len(payoffs), part.sequences.row_count, WIDTH))
        for layer, paid in zip(values, payoffs, strict=True):
            terminal_values(tree.flat, block, seat, paid, plan, layer)
        if block in tree.trunk:
            values += from_below[:, part.rows]
        back_up(part, *values)
        return values[:, : part.sequences.entries].copy()

    for level in tree.levels[:0:-1]:
        for block, values in zip(level, workers.map(entry_values, level), strict=True):
            for layer, trunk in zip(values, from_below, strict=True):
                pass_up(tree.links(block, seat), layer, trunk)
    return entry_values(0)[:, :, 0] * tree.orderings[seat]


def paid_against(payoffs: Payoffs, opponent: RealisationPlan) -> Floats:
    """By terminal, the payoff to the seat that plays against a plan."""
    paid: Floats = payoffs.by_outcome(1 - opponent.seat)[opponent.tree.outcomes]
    return paid


def best_response_values(payoffs: Payoffs, opponent: RealisationPlan, workers: Workers) -> Floats:
    """The most that each hand can earn against a plan.

    The responder picks one action for each information set, from values that are summed over all
    opposing hands, so he never sees the opponent's cards.
    """

    def back_up(part: Part, values: Floats) -> None:
        sweep_best_response(part.treeplex, values)

    return sweep(opponent, [paid_against(payoffs, opponent)], back_up, workers).ravel()


def expected_values(
    payoffs: Payoffs, opponent: RealisationPlan, weights: BySequence, workers: Workers
) -> Floats:
    """What each hand earns against a plan, by keeping to `weights`."""

    def back_up(part: Part, values: Floats) -> None:
        sweep_values(part.treeplex, weights[part.rows], values)

    return sweep(opponent, [paid_against(payoffs, opponent)], back_up, workers).ravel()


def guarantee(payoffs: Payoffs, seat: int, weights: BySequence, workers: Workers) -> float:
    """The non-dealer's value when `seat` keeps to `weights` and the other best responds."""
    best = best_response_values(payoffs, RealisationPlan(payoffs.tree, seat, weights), workers)
    return payoffs.for_seat(1 - seat, math.fsum(best))


@kernel
def _improve(treeplex: Treeplex, strategy: BySequence, earned: BySequence) -> None:
    """Back up the values of a best response, and switch to its action wherever that gains."""
    weights, values = pointer(strategy), pointer(earned)
    for at in range(len(treeplex.parent) - 1, -1, -1):
        first, count = sequences_at(treeplex, at)
        best = infoset_best_value(count, values + first, 1)
        gain = best - infoset_value(weights + first, count, values + first, 1)
        gain -= 1e-12 * maximum(best, 0.0 - best)
        unchosen = zero(values) + 1.0
        for row in range(first, first + count):
            chosen = if_positive(best - values[row], 0.0, unchosen)
            unchosen -= chosen
            weights[row] = if_positive(gain, chosen, weights[row])
        values[treeplex.parent[at]] += best


def make_best_response(
    opponent: RealisationPlan, paid: Floats, weights: BySequence, workers: Workers
) -> float:
    """Change the other seat's `weights` into a best response, and return what that earns.

    They stay as they were wherever a change would gain nothing. `paid` is by terminal.
    """

    def back_up(part: Part, values: Floats) -> None:
        _improve(part.treeplex, weights[part.rows], values)

    return math.fsum(sweep(opponent, [paid], back_up, workers)[0])


def with_best_response(
    payoffs: Payoffs, seat: int, weights: BySequence, workers: Workers
) -> BySequence:
    """A copy of both seats' `weights`, in which `seat` best responds to the other."""
    opponent, changed = RealisationPlan(payoffs.tree, 1 - seat, weights), weights.astype(np.float64)
    make_best_response(opponent, paid_against(payoffs, opponent), changed, workers)
    return changed
