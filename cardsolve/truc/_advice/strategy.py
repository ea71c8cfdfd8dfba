"""Both seats' strategies in a round or a subgame, read one public node at a time.

Following a history from the root gives each seat's range at its node, by Bayes' rule. Nothing is
unfolded but the subtrees whose values are asked for, so only a compact strategy needs Numba.
"""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats
from cardsolve._core.memo import memoise, weak_method
from cardsolve.truc._advice.first_trick import StoredNode, nodes_from
from cardsolve.truc._advice.valuation import (
    RARE,
    TREMBLE,
    ActionValues,
    SubtreeProfile,
    Valuation,
    usual_opposing_reach,
    value_subtree,
)
from cardsolve.truc._rules.hands import (
    Copies,
    RankNumbers,
    counts,
    orderings,
    orderings_with,
    pair_chances,
)
from cardsolve.truc._rules.rules import DEALER, HAND_SIZE, Play
from cardsolve.truc._solver.layout import compact_index, tree_for
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.graph import ACCEPT, EDGES, LAST, LEVELS, RowIndex, index_of
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Root, Subtree, unfold

MOST_NODES = 30_000  # That are remembered.
_MOST_LEAVES = 32
_TREMBLES = np.array([[0.0], [TREMBLE]])

# What a valuation measures: the seat's payoff, or its chance of taking the round.
PAYOFF, ROUND_CHANCE = MEASURES = range(2)


class PublicNode(NamedTuple):
    """A public state: a history, and the ranges with which a strategy comes to it."""

    play: Play  # From the start of the round.
    state: int
    seat: int  # Who acts, or NOBODY.
    played: tuple[RankNumbers, RankNumbers]
    # By seat, of shape (2, hands): the reach of each hand that it may now hold. The second row
    # allows for trembles, and is what the other seat believes.
    ranges: tuple[Floats, Floats]
    starts: tuple[int, int]  # Where each seat's rows from here on start: see `weights_from`.
    subtree_root: Play  # The history at which its subtree starts.
    number: int  # Among that subtree's nodes.


def _commonness(copies: Copies, cards: RankNumbers) -> float:
    """How much likelier some cards are than in a pack with as many of each strength."""
    mean = sum(copies) / len(copies)
    return math.prod(copies[card] / mean for card in cards)


@functools.lru_cache(maxsize=1 << 14)
def _blocked_below(copies: Copies, played: tuple[RankNumbers, RankNumbers], seat: int) -> Floats:
    usual = usual_opposing_reach(len(copies), len(played[1 - seat]))
    held = counts(len(copies), HAND_SIZE - len(played[seat]))
    commonness_of_hands: Floats = ((np.array(copies) / np.mean(copies)) ** held).prod(axis=1)
    return RARE * usual * _commonness(copies, played[0] + played[1]) * commonness_of_hands


class Strategy:
    """A policy from some root on, with the beliefs and values that go with it.

    All is worked out on first need, and remembered.

    Args:
        weights: It gives each seat's, in file order. It is called only for what is not `known`.
        known: The nodes of the first trick, if they are stored.
        root: By default, the start of the round.
        compact: Whether the weights are a compact tree's. The root is then in the first trick.
        copies: The pack to value it with, if that is not the round's.
    """

    def __init__(
        self,
        payoffs: Payoffs,
        weights: Callable[[], Sequence[Policy]],
        known: Mapping[Play, StoredNode] | None = None,
        root: PublicNode | None = None,
        compact: bool = False,
        copies: Copies | None = None,
    ) -> None:
        self._compact, self._copies = compact, copies or payoffs.copies
        self.has_own_pack = copies is not None
        self.payoffs, self.graph, self._known = payoffs, payoffs.graph, known or {}
        self.index, self.weights = index_of(payoffs.rules, payoffs.score), memoise(1)(weights)
        if root is None:
            ones = np.ones((2, self.graph.tables.hand_count[HAND_SIZE]))
            state, seat = self.graph.root, self.graph.tables.actor.item(self.graph.root)
            root = PublicNode((), state, seat, ((), ()), (ones, ones), (0, 0), (), 0)
        self.root = root
        self.node = functools.lru_cache(MOST_NODES)(weak_method(self._node))
        self._mix = functools.lru_cache(MOST_NODES)(weak_method(self._mix_at))
        self.opposing_reach = functools.lru_cache(MOST_NODES)(weak_method(self._opposing_reach))
        self.action_values = functools.lru_cache(MOST_NODES)(weak_method(self._action_values))
        # The outer cache saves taking a lock, once a subtree has been valued.
        self.valuation = functools.cache(memoise(None)(weak_method(self._valuation)))
        self._subtree = functools.cache(weak_method(self._subtree_at))
        self.with_higher_hidden = memoise(8)(weak_method(self._hiding_the_higher))
        self._real_leaf = memoise(_MOST_LEAVES)(weak_method(self._expand_leaf))
        self._leaf_entries = memoise(None)(weak_method(self._value_leaves))
        self._paid = memoise(None)(weak_method(self._paid_by_outcome))

    def for_subgame(
        self,
        node: PublicNode,
        weights: Callable[[], Sequence[Policy]],
        ranges: Sequence[Floats],
        known: Mapping[Play, StoredNode] | None = None,
        copies: Copies | None = None,
    ) -> "Strategy":
        """Another strategy, for the subgame at `node`, which each seat enters with its range."""
        first, second = (each + _TREMBLES for each in ranges)
        root = node._replace(
            ranges=(first, second), starts=(0, 0), subtree_root=node.play, number=0
        )
        return Strategy(self.payoffs, weights, known, root, self.is_compact_at(node.state), copies)

    def _hiding_the_higher(self, play: Play, seat: int, kept: int, hidden: int) -> "Strategy":
        """The strategy that values a hand whose higher card is hidden, which the tree lacks.

        The pair of the kept card takes its place, in a pack with one more of that card and one
        fewer of the hidden one. The opponent's hands have the same chances, and play as before.
        """
        node, copies = self.node(play), list(self._copies)
        copies[kept] += 1
        copies[hidden] -= 1
        ranges = [each[1] for each in node.ranges]
        ranges[seat] = np.zeros(len(ranges[seat]))
        weights = self.weights_from(node)
        return self.for_subgame(node, lambda: weights, ranges, copies=tuple(copies))

    def is_compact_at(self, state: int) -> bool:
        """Whether the `weights_from` a node in this state are a compact tree's."""
        return self._compact and self.graph.tables.level.item(state) < LEVELS - 1

    def _index_at(self, state: int) -> RowIndex:
        return compact_index(self.graph) if self.is_compact_at(state) else self.index

    def _weights_around(self, node: PublicNode) -> Sequence[Policy]:
        """The arrays in which a node's `starts` lie. A compact strategy's leaf has its own."""
        if self._compact and not self.is_compact_at(node.state):
            return self._real_leaf(node.subtree_root)
        return self.weights()

    def _expand_leaf(self, play: Play) -> Sequence[Policy]:
        from cardsolve.truc._solver.compact import real_leaf

        parent, index = self.node(play[:-1]), compact_index(self.graph)
        state, *skipped = index.steps[parent.state][play[-1]]
        places = zip(self.weights(), parent.starts, skipped, index.below[state], strict=True)
        stored = [weights[start + skip :][:count] for weights, start, skip, count in places]
        return real_leaf(self.payoffs, state, stored)

    def weights_at(self, node: PublicNode) -> Policy:
        """The weights of a node's rows."""
        if known := self._known.get(node.play):
            return known.weights
        start = node.starts[node.seat]
        return self._weights_around(node)[node.seat][start : start + self.graph.rows_at(node.state)]

    def weights_from(self, node: PublicNode) -> list[Policy]:
        """Each seat's weights in the subgame at a node."""
        sizes = self._index_at(node.state).below[node.state]
        places = zip(self._weights_around(node), node.starts, sizes, strict=True)
        return [weights[start : start + count] for weights, start, count in places]

    def _mix_at(self, play: Play) -> Floats:
        """The probability of each of a node's rows, without trembles and with them."""
        node = self.node(play)
        weights = self.weights_at(node)
        hand = self.graph.tables.row_hand[self.graph.tables.menu[node.state], : len(weights)]
        totals = np.bincount(hand, weights)[hand]
        if not totals.all():  # No weight at all means an even mix.
            weights = np.where(totals == 0, 1, weights)
            totals = np.bincount(hand, weights)[hand]
        mix: Floats = weights / totals + _TREMBLES
        return mix

    def _node(self, play: Play) -> PublicNode:
        """Where some legal actions lead. They must start with those that lead to the root."""
        if len(play) == len(self.root.play):
            return self.root
        parent, word, tables = self.node(play[:-1]), play[-1], self.graph.tables
        edge, seat, menu = EDGES[word], parent.seat, tables.menu[parent.state]
        state, first, second = self._index_at(parent.state).steps[parent.state][word]
        # For each hand that the actor may now hold, the row by which he came to hold it.
        rows = tables.row_before[menu, edge, : tables.hand_count[tables.held[state, seat]]]
        ranges, played = list(parent.ranges), list(parent.played)
        reach = ranges[seat].take(tables.row_hand[menu].take(rows), 1)
        with np.errstate(under="ignore"):
            ranges[seat] = reach * self._mix(parent.play).take(rows, 1)
        if edge < LAST:
            played[seat] += (edge,)
        same_subtree = tables.level[state] == tables.level[parent.state]
        starts = parent.starts[0] + first, parent.starts[1] + second
        if self.is_compact_at(parent.state) and not self.is_compact_at(state):
            starts = 0, 0
        return PublicNode(
            play,
            state,
            tables.actor.item(state),
            (played[0], played[1]),
            (ranges[0], ranges[1]),
            starts,
            parent.subtree_root if same_subtree else play,
            parent.number + tables.skip.item(parent.state, edge) if same_subtree else 0,
        )

    def chances(self, node: PublicNode, seat: int) -> Floats:
        """By the seat's hand and the other's, the `draw_chances` of all six cards."""
        played = tuple(sorted(node.played[0] + node.played[1]))
        return pair_chances(self._copies, played, HAND_SIZE - len(node.played[seat]))

    def plan(self, node: PublicNode, seat: int) -> Floats:
        """By hand, the seat's realisation plan: its reach times the hand's `orderings`."""
        plan: Floats = node.ranges[seat][0] * orderings_with(self.graph.ranks, node.played[seat])
        return plan

    def believed_plan(self, node: PublicNode, seat: int) -> Floats:
        """The same with trembles, as the other seat believes it to be."""
        plan: Floats = node.ranges[seat][1] * orderings_with(self.graph.ranks, node.played[seat])
        return plan

    def _opposing_reach(self, play: Play, seat: int) -> Floats:
        """By the seat's hand, the opposing reach at a node."""
        node = self.node(play)
        with np.errstate(under="ignore"):
            by_pair = self.chances(node, seat) * self.believed_plan(node, 1 - seat)
        reach: Floats = by_pair.sum(axis=1)
        return reach

    def opponents_frequency(self, node: PublicNode, seat: int) -> float:
        """Roughly how often the opponent of `seat` plays this way, given the cards for it."""
        ranks, held = self.graph.ranks, HAND_SIZE - len(node.played[seat])
        total = float((self.opposing_reach(node.play, seat) * orderings(ranks, held)).sum())
        usual = usual_opposing_reach(ranks, len(node.played[1 - seat]))
        usual *= _commonness(self._copies, node.played[0] + node.played[1])
        return float(total / ranks**held / usual)

    def opponent_has_slipped(self, node: PublicNode, seat: int) -> bool:
        """Whether the opponent of `seat` has slipped on the way to a node."""
        return self.opponents_frequency(node, seat) < RARE

    def blocked_below(self, node: PublicNode) -> Floats:
        """By the hand of the seat to act, the opposing reach below which a hand is *blocked*.

        Such a hand holds cards that rule out every hand that the opponent plays this way.
        """
        return _blocked_below(self._copies, node.played, node.seat)

    def _action_values(self, play: Play) -> ActionValues:
        """Those of a node's rows."""
        if (known := self._known.get(play)) and known.action_values:
            return known.action_values
        return self.valued_rows(self.node(play), PAYOFF)

    def round_chances(self, node: PublicNode) -> NDArray[np.float32]:
        """By hand, the chance of taking the round. Facing a bet, it is that after accepting."""
        if (known := self._known.get(node.play)) and known.round_chances is not None:
            return known.round_chances
        tables, (advised, _, values) = self.graph.tables, self.valued_rows(node, ROUND_CHANCE)
        rows = tables.menu[node.state], slice(len(values))
        if self.graph.situations[node.state].offer:
            weights = np.where(tables.row_edge[rows] == ACCEPT, 1.0, 0.0)
        else:
            weights = advised.astype(np.float64)
        hand = tables.row_hand[rows]
        with np.errstate(all="ignore"):
            chances = np.bincount(hand, weights * values) / np.bincount(hand, weights)
            return chances.astype(np.float32)

    def dealers_values(self, measure: int) -> NDArray[np.float32]:
        """By the dealer's hand, what he expects before any play."""
        rows, entry = self.valuation((), DEALER, measure)
        return rows.values[: entry.shape[1]]

    def valued_rows(self, node: PublicNode, measure: int) -> ActionValues:
        """A node's rows, with their values by some measure."""
        start = self._subtree(node.subtree_root).first_row.item(node.number, node.seat)
        valuation = self.valuation(node.subtree_root, node.seat, measure)
        return valuation.rows.at(slice(start, start + self.graph.rows_at(node.state)))

    def _subtree_at(self, play: Play) -> Subtree:
        state = self.node(play).state
        return unfold(self.graph, state, self.graph.tables.level.item(state))

    def _paid_by_outcome(self, seat: int, measure: int) -> Floats:
        if measure == ROUND_CHANCE:
            return np.where(self.graph.winner == seat, 1.0, 0.0)
        return self.payoffs.by_outcome(seat)

    def _weights_in_subtree(self, root: PublicNode, seat: int) -> Policy:
        """One seat's weights by its rows in a subtree, which leave out all that follows an exit."""
        subtree, weights = self._subtree(root.play), self.weights_from(root)[seat]
        row, at, below = subtree.seats[seat].entries, 0, self._index_at(root.state).below
        parts = [np.zeros(row, np.uint16)]
        for node in subtree.exits:
            count = subtree.first_row.item(node, seat) - row
            parts.append(weights[at : at + count])
            row, at = row + count, at + count + below[subtree.state[node]][seat]
        return np.concatenate([*parts, weights[at:]])

    def _valuation(self, play: Play, seat: int, measure: int) -> Valuation:
        """Value the subtree that starts after some actions, and first all those below it."""
        root, later = self.node(play), []
        subtree = self._subtree(play)
        for node, (path, last_row) in subtree.exits.items():
            if self._compact and not self.is_compact_at(subtree.state[node]):
                entry = self._leaf_entries(seat, measure)[(play + path)[len(self.root.play) :]]
            else:
                entry = self.valuation(play + path, seat, measure).entry
            later.append((last_row[seat, : entry.shape[1]].astype(np.int64), entry))
        # Whatever is measured, the seat plays for its payoff.
        settled = None if measure == PAYOFF else self.valuation(play, seat, PAYOFF).rows
        with np.errstate(all="ignore"):
            profile = SubtreeProfile(
                self.payoffs,
                self._copies,
                root.state,
                root.played[0] + root.played[1],
                seat,
                [self._weights_in_subtree(root, each) for each in (0, 1)],
                self.plan(root, seat),
                self.believed_plan(root, 1 - seat),
            )
            return value_subtree(profile, self._paid(seat, measure), later, settled)

    def _value_leaves(self, seat: int, measure: int) -> dict[Play, Floats]:
        from cardsolve.truc._advice.leaf_values import leaf_entries

        root = self.root
        tree = tree_for(self.payoffs, True, Root(root.state, root.played))
        policy, ranges = tree.from_file_order(self.weights()), root.ranges
        believed = ranges[seat][0], ranges[1 - seat][1]
        return leaf_entries(self.payoffs, tree, policy, seat, believed, measure == ROUND_CHANCE)

    def first_trick(self, seats: Sequence[int]) -> dict[Play, StoredNode]:
        """Its nodes in the first trick, with values wherever one of `seats` faces no slip."""
        nodes = {}
        for play, seat, _, _ in nodes_from(self.graph, self.root.play):
            node = self.node(play)
            if seat in seats and not self.opponent_has_slipped(node, seat):
                values, chances = self.action_values(play), self.round_chances(node)
                nodes[play] = StoredNode(self.weights_at(node), values, chances)
            else:
                nodes[play] = StoredNode(self.weights_at(node))
        return nodes
