"""Labels for the rows of a round's tree: the game's own words, the hand as dealt, and the bluffs.

A bet is for value if the bettor's hand, played face up, would beat more than half of the hands that
the unseen cards could make. Any other bet is a bluff. So a bluff is the same under every strategy.

`dealt_hands` and `bluffs` yield an array for each block in turn, by one seat's row and by lane.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, Ints
from cardsolve.truc._rules.hands import VALUE_ABOVE, hands, names, orderings, wins_face_up
from cardsolve.truc._rules.rules import HAND_SIZE, Hand, Play
from cardsolve.truc._rules.situation import DOWN, Situation, face_down
from cardsolve.truc._tree.graph import BETS, CONCEDE, EDGES, Graph, action_name, spoken
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Block, PublicTree, entry_rows, paths
from cardsolve.truc._tree.sweeps import terminal_values


class RowName(NamedTuple):
    """A row, as the player whose turn it is would put it."""

    hand: Hand  # The cards that he still holds.
    hidden: str | None  # The card that he has played face down.
    action: str

    def own(self, history: Play) -> Play:
        """A public history as he knows it, with his own face-down card named."""
        if self.hidden is None:
            return history
        return tuple(face_down(self.hidden) if word == DOWN else word for word in history)


class Wording:
    """Puts a round's tree into the words of its game."""

    def __init__(self, payoffs: Payoffs) -> None:
        self._rules, self._score, self._graph = payoffs.rules, payoffs.score, payoffs.graph
        self._scheme = Situation.opening(self._rules, self._score).scheme
        self._hands = [list(names(self._rules, size)) for size in range(HAND_SIZE + 1)]
        self._known: dict[tuple[int, int, int], RowName] = {}

    @functools.cached_property
    def alike(self) -> Ints:
        """By state, the first state whose rows have the same names."""
        firsts: dict[tuple[int, int, str], int] = {}
        kinds = (
            (each.unseen(each.seat), each.held(each.seat), each.spelt("raise"))
            for each in (state._replace(scheme=self._scheme) for state in self._graph.situations)
        )
        return np.array([firsts.setdefault(kind, state) for state, kind in enumerate(kinds)])

    def history(self, play: Play) -> Play:
        """A public history."""
        return spoken(self._rules, self._score, play)

    def paths(self, block: Block) -> dict[int, Play]:
        """For each node of a block at which somebody acts, the actions since the block's root."""
        states, routes = block.subtree.state.tolist(), paths(self._graph, block.subtree.state)
        nodes = np.union1d(*(each.node[each.entries :] for each in block.subtree.seats)).tolist()
        node_at = {routes[node]: node for node in nodes}
        found: dict[int, Play] = {0: ()}
        for node in nodes[1:]:  # Each comes after its parent.
            parent, word = node_at[routes[node][:-1]], routes[node][-1]
            said = DOWN if word == DOWN else self.row(states[parent], 0, EDGES[word]).action
            found[node] = *found[parent], said
        return found

    def row(self, state: int, hand: int, edge: int) -> RowName:
        """One action of the hand with that number."""
        if (key := (state, hand, edge)) not in self._known:
            situation = self._graph.situations[state]._replace(scheme=self._scheme)
            unseen = self._hands[situation.unseen(situation.seat)][hand]
            held = situation.held(situation.seat)
            hidden = unseen[held] if held < len(unseen) else None
            self._known[key] = RowName(unseen[:held], hidden, action_name(situation, edge, unseen))
        return self._known[key]


def dealt_hands(tree: PublicTree, seat: int) -> Iterator[NDArray[np.int16]]:
    """The number of the hand that the seat was dealt. Each row inherits it from its parent."""
    in_trunk = np.zeros((tree.trunk_rows, WIDTH), np.int16)
    for part in tree.parts[seat]:
        if part.block == 0:
            entering = np.indices((part.sequences.entries, WIDTH), np.int16)[0]
        else:
            entering = in_trunk.take(tree.links(part.block, seat))
        dealt = entering[entry_rows(part.treeplex)]
        if part.block in tree.trunk:
            in_trunk[part.rows] = dealt
        yield dealt


def _face_up_result(graph: Graph, situation: Situation, seat: int) -> NDArray[np.float64]:
    """By both seats' unseen cards, the seat's chance of the round if the rest is played face up.

    As in `strength`, either of the opponent's two may be the one that he did not hide.
    """
    wins, other = wins_face_up(situation, seat), 1 - seat
    if situation.hidden[other]:
        return np.asarray(wins.take(hands(graph.ranks, 2), axis=other).mean(axis=other + 1))
    return np.asarray(graph.by_unseen(situation, wins), float)


def bluffs(tree: PublicTree, seat: int) -> Iterator[NDArray[np.bool_]]:
    """Whether the row's action is a bet, and a bluff.

    A bet has one terminal with each opposing hand, at which that hand concedes. So if every hand
    concedes, and the payoff is the face-up result less a half, a bluff is a bet that earns nothing.
    """
    graph = tree.graph
    margin = np.zeros(len(graph.winner))
    for state, situation in enumerate(graph.situations):
        if situation.conceder == 1 - seat:
            wins = _face_up_result(graph, situation, seat)
            margin[graph.outcomes(state)] = wins.ravel() - VALUE_ABOVE
    paid = margin[tree.outcomes]
    dealt = np.zeros((HAND_SIZE + 1, graph.tables.hand_count[-1]))  # By cards held and hand.
    for size, count in enumerate(graph.tables.hand_count):
        dealt[size, :count] = orderings(graph.ranks, size)

    for number, block in enumerate(tree.blocks):
        own, other = block.subtree.seats[seat], block.subtree.seats[1 - seat]
        every_hand = dealt[graph.tables.held[other.state, 1 - seat], other.hand]
        plan = np.repeat(np.where(other.edge == CONCEDE, every_hand, 0)[:, None], WIDTH, axis=1)
        earned = np.empty((own.row_count, WIDTH))
        terminal_values(tree.flat, number, seat, paid, plan, earned)
        yield np.isin(own.edge, BETS)[:, None] & (earned <= 0)
