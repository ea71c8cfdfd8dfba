"""The value of each action in one subtree, in plain NumPy, and the beliefs that it rests on.

A question needs only the subtree that it is in, which takes some milliseconds. For tables,
`analysis.py` finds the same figures for a whole round at once. Each checks the other.

An action's value is its counterfactual value divided by the *opposing reach* of its information
set: the chance of the cards and of the opponent's play so far, summed over his hands.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._core.memo import memoise
from cardsolve.truc._rules.hands import Copies, RankNumbers, draw_chances_with
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._solver.settings import CERTAIN, TIE, Policy
from cardsolve.truc._tree.dominance import (
    MAY_LOSE,
    MAY_WIN,
    UNDOMINATED,
    dominated_bets,
    prospects_of_accepting,
)
from cardsolve.truc._tree.graph import CONCEDE, Graph
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Sequences, parent_rows, unfold

# Beliefs suppose that the opponent trembles, adding this to the probability of every action. That
# matters only off the path, where beliefs then rest on the hands that need the fewest slips.
TREMBLE = 1e-20

# A line that he takes less often than about this is a *slip*. What CFR leaves there is mostly
# noise, since so rare a line hardly counts towards exploitability.
RARE = 1e-4


@functools.cache
def usual_opposing_reach(ranks: int, shown: int) -> float:
    """Roughly the opposing reach if the opponent has shown so many cards, and always plays so."""
    return float(math.perm(HAND_SIZE, shown) / ranks ** (HAND_SIZE + shown))


class _Layout(NamedTuple):
    """One seat's sequences in a subtree, arranged for NumPy to sweep a depth at a time."""

    sequences: Sequences
    # The information sets of one depth and size, the deepest last: their parent rows, and their
    # own rows, of shape (actions, sets).
    groups: list[tuple[Ints, Ints]]
    row_of_terminal: Ints
    concessions: Ints  # The terminals at which the seat concedes.


@memoise(64)
def _layout(graph: Graph, state: int, seat: int) -> _Layout:
    sequences = unfold(graph, state, int(graph.tables.level[state])).seats[seat]
    parent, first = (each.astype(np.int64) for each in sequences.treeplex)
    above, count = parent_rows(sequences.treeplex), np.diff(first)
    row, depth = parent, np.zeros(len(parent), np.int64)
    while (deeper := row >= sequences.entries).any():
        depth[deeper] += 1
        row = above[row]
    kind, groups = depth * (count.max(initial=0) + 1) + count, []
    for each in np.flatnonzero(np.bincount(kind)):
        sets = np.flatnonzero(kind == each)
        groups.append((parent[sets], first[sets] + np.arange(count[sets[0]])[:, None]))
    row_of_terminal = np.repeat(np.arange(sequences.row_count), np.diff(sequences.starts))
    concessions = np.flatnonzero((sequences.edge == CONCEDE)[row_of_terminal])
    return _Layout(sequences, groups, row_of_terminal, concessions)


class SubtreeProfile(NamedTuple):
    """Both seats' strategies in one subtree, to be valued for one `seat`."""

    payoffs: Payoffs
    copies: Copies
    state: int  # At its root.
    played: RankNumbers  # Before its root.
    seat: int
    weights: list[Policy]  # By seat and row. Those of entry rows mean nothing.
    own_entry: Floats  # The plan of each seat's entry rows.
    opposing_entry: Floats


class ActionValues(NamedTuple):
    """What advice knows of each of some rows."""

    advised: Policy  # The weights, but the best action wherever the seat's own reach is 0.
    undominated: NDArray[np.bool_]
    values: NDArray[np.float32]  # Not a number where the position is impossible.

    def at(self, rows: slice) -> "ActionValues":
        """The same for fewer rows."""
        return ActionValues(self.advised[rows], self.undominated[rows], self.values[rows])


class Valuation(NamedTuple):
    """A seat's rows in a subtree, valued."""

    rows: ActionValues
    entry: Floats  # (2, hands) the counterfactual value and the opposing reach of each entry row


def _plan(layout: _Layout, weights: Policy, entry: Floats, tremble: float) -> Floats:
    """The realisation plan of some weights."""
    plan = np.empty(len(weights))
    plan[: len(entry)] = entry
    for parents, rows in layout.groups:
        plan[rows] = plan[parents] * (_mix(weights[rows]) + tremble)
    return plan


def _mix(weights: Policy) -> Floats:
    """Probabilities from weights of shape (actions, sets)."""
    if len(weights) == 1:
        return np.ones(weights.shape)
    total = weights.sum(axis=0, dtype=np.float64)
    mix: Floats = weights / total if total.all() else _mix(weights + (total == 0))
    return mix


def _undominated(payoffs: Payoffs, layout: _Layout, chance: Floats) -> NDArray[np.bool_]:
    """By row, whether the action is undominated. `chance` is by terminal."""
    sequences = layout.sequences
    kept: NDArray[np.bool_] = (
        dominated_bets(payoffs)[sequences.state, sequences.edge] == UNDOMINATED
    )
    possible = layout.concessions[chance[layout.concessions] > 0]
    prospects = prospects_of_accepting(payoffs)[sequences.outcome[possible]]
    rows = layout.row_of_terminal[possible]
    concedes = np.flatnonzero(sequences.edge == CONCEDE)  # Each comes after the row that accepts.
    kept[concedes] = kept[concedes - 1] = False
    kept[rows[prospects & MAY_LOSE > 0]] = True
    kept[rows[prospects & MAY_WIN > 0] - 1] = True
    return kept


def value_subtree(
    profile: SubtreeProfile,
    paid: Floats,
    later: list[tuple[Ints, Floats]],
    settled: ActionValues | None = None,
) -> Valuation:
    """Sweep a subtree upwards.

    Args:
        profile: The subtree and the strategies.
        paid: The seat's payoff, by outcome.
        later: For each exit, the rows that lead to it and the `entry` of the subtree there.
        settled: A valuation for other payoffs, whose advised actions are to be kept.
    """
    payoffs, seat = profile.payoffs, profile.seat
    layout, opposing = (_layout(payoffs.graph, profile.state, each) for each in (seat, 1 - seat))
    sequences = layout.sequences
    chance = draw_chances_with(profile.copies, profile.played).take(sequences.both_hands)
    plan = _plan(opposing, profile.weights[1 - seat], profile.opposing_entry, TREMBLE)
    by_terminal = chance * plan.take(sequences.opposing)
    values, opposing_reach = (
        np.bincount(layout.row_of_terminal, each, sequences.row_count).astype(float, copy=False)
        for each in (by_terminal * paid.take(sequences.outcome), by_terminal)
    )
    for rows, entry in later:
        np.add.at(values, rows, entry[0])
        np.add.at(opposing_reach, rows, entry[1])

    if settled is None:
        advised, undominated = profile.weights[seat].copy(), _undominated(payoffs, layout, chance)
        unreached = _plan(layout, advised, profile.own_entry, 0.0) == 0
    else:
        advised, undominated, _ = settled
    for parents, rows in reversed(layout.groups):
        action_values, reach = values[rows], opposing_reach[rows[0]]
        if settled is None:
            allowed = np.where(undominated[rows], action_values, -np.inf)
            good = allowed > allowed.max(axis=0) - TIE * reach
            best = np.where(good & (good.cumsum(axis=0) == 1), CERTAIN, 0)
            advised[rows] = np.where(unreached[parents], best, advised[rows])
        np.add.at(values, parents, (_mix(advised[rows]) * action_values).sum(axis=0))
        np.add.at(opposing_reach, parents, reach)
        opposing_reach[rows] = reach
    entry = np.stack([values[: sequences.entries], opposing_reach[: sequences.entries]])
    expected = (values / opposing_reach).astype(np.float32)
    return Valuation(ActionValues(advised, undominated, expected), entry)
