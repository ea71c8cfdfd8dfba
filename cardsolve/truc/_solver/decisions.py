"""What the tuned walk does at one decision, for all hands at once, in each of its modes."""

from typing import Any, NamedTuple

import numpy as np

from cardsolve._cfr.jit import helper, inlined
from cardsolve._cfr.simd import Pointer, Vector, if_positive, maximum, nonzero_lanes, prefetch
from cardsolve._cfr.treeplex import (
    Learner,
    infoset_best_value,
    infoset_value,
    probability,
    regret_matching,
    update_regrets,
)
from cardsolve.truc._solver.settings import CERTAIN, ROUGH

# What a walk does. The first four read a strategy with prices, and the last two a stored one.
LEARN = 0  # Update the traverser's regrets, and the opponent's cumulative strategy.
RESPOND = 1  # Find the values of a best response to the average strategy.
SETTLE = 2  # Work out how the average strategy plays each last bet at which the traverser leads.
STORE = 3  # The same, and round the opponent's weights in place.
EXPLOIT = 4  # Find the values of a best response.
FOLLOW = 5  # Find the values of the traverser's own strategy.

# With the type of the payoffs, so that no helper is compiled twice.
ZERO: Any = np.float32(0)
ONE: Any = np.float32(1)
_AHEAD = 96  # How many rows ahead memory is fetched.


class Walk(NamedTuple):
    """One seat's pass over one block."""

    states: Pointer  # Over `reduced.STATE`.
    learner: Learner
    sums: Pointer  # The cumulative strategy.
    last: Pointer  # Where last bets are settled, as in `reduced.Settled`.
    ranks: int
    seat: int  # The traverser.
    mode: int
    weight: Any  # Of this iteration in the average.
    tremble: Any
    floor: Any  # The least reach that any hand keeps.
    negligible: Any  # A turn is skipped if the opponent reaches it no more than this, in any lane.
    negligible_bet: Any  # The same for the answer to his bet.
    least: Any  # When storing, no probability this small is kept.


class Node(NamedTuple):
    """A public node: its state, and where each seat's rows from there on start."""

    state: int
    first: int
    second: int


@inlined
def child(walk: Walk, node: Node, edge: int) -> Node:
    """The node that an edge leads to."""
    after = walk.states[node.state].after
    return Node(np.int64(after[edge, 0]), node.first + after[edge, 1], node.second + after[edge, 2])  # type: ignore[arg-type]


@inlined
def row_at(walk: Walk, node: Node) -> int:
    """The first row of the seat that acts."""
    return node.second if walk.states[node.state].actor else node.first


@inlined
def is_reached(opposing: int, reach: Pointer, negligible: float) -> bool:
    """Whether any opposing hand, in any lane, has more than a negligible reach."""
    excess = maximum(infoset_best_value(opposing, reach, 1) - negligible, 0.0)
    found: bool = nonzero_lanes(excess) != 0
    return found


@helper
def round_weights(walk: Walk, row: int, hands: int, reach: Pointer) -> None:
    """Scale each hand's two weights to 16 bits, or to a rough mix if it never comes here."""
    weights = walk.learner.weights + row
    for hand in range(hands):
        mix = regret_matching(weights, 2)
        first, second = probability(weights[0], mix), probability(weights[1], mix)
        scale = if_positive(reach[hand], CERTAIN, ROUGH) / maximum(first, second)
        weights[0] = if_positive(first - walk.least, first * scale, 0.0)
        weights[1] = if_positive(second - walk.least, second * scale, 0.0)
        weights += 2


@inlined
def split_one_hand(
    walk: Walk, row: int, count: int, reach: Vector, child_reach: Pointer, stride: int
) -> None:
    """`split_reach` for one hand."""
    weights, sums = walk.learner.weights + row, walk.sums + row
    prefetch(weights + _AHEAD)
    prefetch(sums + _AHEAD)
    if count > 2:  # A cache line holds two rows.
        prefetch(weights + _AHEAD + 2)
        prefetch(sums + _AHEAD + 2)
    mix, reach = regret_matching(weights, count), maximum(reach, walk.floor)
    for action in range(count):
        reached = reach * (probability(weights[action], mix) + walk.tremble)
        child_reach[action * stride] = reached
        if walk.mode == LEARN:
            sums[action] += reached * walk.weight


@inlined
def decide_one_hand(
    walk: Walk, row: int, count: int, action_values: Pointer, stride: int
) -> Vector:
    """`decide` for one hand."""
    if walk.mode == FOLLOW:
        return infoset_value(walk.learner.weights + row, count, action_values, stride)
    if walk.mode != LEARN:
        return infoset_best_value(count, action_values, stride)
    prefetch(walk.learner.regrets + row + _AHEAD)
    return update_regrets(walk.learner, row, count, action_values, stride)


@helper
def split_reach(
    walk: Walk, row: int, count: int, hands: int, reach: Pointer, child_reach: Pointer
) -> None:
    """The opponent decides: split each hand's reach among his actions, and add to his sums."""
    if walk.mode == STORE:
        round_weights(walk, row, hands, reach)
    if count == 2:  # A constant count unrolls the loops over actions.
        for hand in range(hands):
            split_one_hand(walk, row + 2 * hand, 2, reach[hand], child_reach + hand, hands)
    else:
        for hand in range(hands):
            split_one_hand(walk, row + 3 * hand, 3, reach[hand], child_reach + hand, hands)


@helper
def decide(
    walk: Walk, row: int, count: int, hands: int, action_values: Pointer, values: Pointer
) -> None:
    """The traverser decides: update each hand's regrets, and find its value."""
    if count == 2:
        for hand in range(hands):
            values[hand] = decide_one_hand(walk, row + 2 * hand, 2, action_values + hand, hands)
    else:
        for hand in range(hands):
            values[hand] = decide_one_hand(walk, row + 3 * hand, 3, action_values + hand, hands)


@inlined
def fetch_regrets(walk: Walk, first: int, rows: int) -> None:
    """Ask, on the way down, for the regrets that will be updated on the way up."""
    if walk.mode == LEARN:
        for row in range(first, first + rows, 2):
            prefetch(walk.learner.regrets + row)


@inlined
def fill(values: Pointer, hands: int, value: float) -> None:
    """Give every hand one value."""
    for hand in range(hands):
        values[hand] = value


@inlined
def add(values: Pointer, more: Pointer, hands: int) -> None:
    """Add to each hand's value."""
    for hand in range(hands):
        values[hand] += more[hand]
