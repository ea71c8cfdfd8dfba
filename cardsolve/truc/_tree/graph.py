"""The rules of a round as a graph of situations, and an index of the rows of its public tree.

Millions of public histories pass through about a thousand situations. The plain rules are asked
about each situation once, here, and the public tree is then unfolded from the graph's arrays.

A *state* is the number of a situation. A *row* is a sequence: one action of one hand at one node.
An *outcome* is a terminal state together with a pair of hands, which fixes who wins and how much.

The redeal is left out, since it changes no value. Every bet is in, dominated or not.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Ints
from cardsolve._core.memo import memoise
from cardsolve.truc._rules.hands import cards_only, hands, joined, number_of
from cardsolve.truc._rules.rules import HAND_SIZE, RANKS, Hand, Play, Rules, Score, respelt
from cardsolve.truc._rules.situation import Situation

# An edge is a card, or one of these. LAST plays the sixth card, whichever it is.
LAST, RAISE, RESTE, ACCEPT, CONCEDE = range(len(RANKS), len(RANKS) + 5)
WORDS = (*RANKS, "last", "raise", "reste", "accept", "concede")
EDGES = {word: edge for edge, word in enumerate(WORDS)} | PLACES

NOBODY = 2  # The actor at a terminal state, and the winner of a void round.
LEVELS = 3  # A state's level is how many cards have been played: none, one, or more.


class Tables(NamedTuple):
    """The graph as arrays. States whose actors have the same choices share a *menu* of rows."""

    child: Ints  # (states, edges) the state that follows, or -1
    skip: Ints  # (states, edges) how many nodes later that child comes, depth first
    actor: Ints  # (states,)
    level: Ints  # (states,)
    held: Ints  # (states, 2) how many cards each seat holds
    menu: Ints  # (states,)
    first_outcome: Ints  # (states + 1,) where each state's outcomes start
    row_of: Ints  # (menus, hands, edges) an action's row within its node, or -1
    row_count: Ints  # (menus,)
    row_hand: NDArray[np.int32]  # (menus, rows) the hand that takes the action
    row_edge: NDArray[np.int32]  # (menus, rows) the action
    row_before: Ints  # (menus, edges, hands) the row by which the actor is left with that hand
    hand_count: Ints  # (4,) by the number of cards held


def action_name(edge: int, hand: Hand) -> str:
    """What the player who holds `hand` calls one of his edges."""
    if edge == LAST:
        return hand[0]
    return WORDS[edge] if edge > LAST else next(card for card in hand if PLACES[card] == edge)


def winner_of(situation: Situation) -> int:
    """The winner of a finished round, or NOBODY."""
    return NOBODY if situation.winner is None else situation.winner


def _sixth_card_due(situation: Situation) -> bool:
    return len(situation.tricks) == HAND_SIZE - 1 and situation.lead is not None


def _moves(situation: Situation, ranks: int) -> dict[int, Situation]:
    """By edge, what follows a situation. A sixth card with no bet to be had is a showdown."""
    if situation.over:
        return {}
    if situation.offer:
        # A concession keeps the offer that it answers, so that each has its own terminal state.
        conceded = situation._replace(conceder=situation.seat)
        return {ACCEPT: _merged(situation.after("accept")), CONCEDE: conceded}
    bets = {EDGES[bet]: situation.after(bet) for bet in situation.bets()}
    if _sixth_card_due(situation):
        return {LAST: situation._replace(has_bet=True)} | bets if bets else {}
    return {card: situation.after(RANKS[card]) for card in range(ranks)} | bets


def _merged(situation: Situation) -> Situation:
    """One situation for all that differ only in how the whole game came to be at stake."""
    if situation.ceiling is None or not situation.for_the_game:
        return situation
    return situation._replace(stake=situation.ceiling, barred=None, has_bet=False)


def _number_rows(ranks: int, held: int, edges: tuple[int, ...]) -> Ints:
    """One menu's part of `Tables.row_of`. Rows go hand by hand, and then edge by edge."""
    row_of = np.full((len(hands(ranks, HAND_SIZE)), len(WORDS)), -1)
    rows = [
        (number, edge)
        for number, hand in enumerate(hands(ranks, held))
        for edge in edges
        if edge >= LAST or edge in hand
    ]
    for row, place in enumerate(rows):
        row_of[place] = row
    return row_of


def _rows_before(ranks: int, held: int, row_of: Ints) -> Ints:
    """One menu's part of `Tables.row_before`. Entries past the last hand mean nothing."""
    rows = row_of.T.copy()
    for card, holders in enumerate(joined(ranks, 1, held - 1) if held else ()):
        rows[card, : len(holders)] = row_of[holders, card]
    return rows


@functools.cache
def _showdown(cards: Situation, ranks: int) -> tuple[int, ...]:
    """The winner of the round, by the sixth card."""
    return tuple(winner_of(cards.after(card)) for card in RANKS[:ranks])


class Graph:
    """Every situation that can follow an opening, each numbered after those that it leads to.

    Attributes:
        moves: By state and edge, the state that follows.
        size: By state, how many nodes there are from it on, up to where the next level starts.
        winner, stake: By outcome, how the round ends.
    """

    def __init__(self, ranks: int, opening: Situation) -> None:
        self.ranks = ranks
        self.situations: list[Situation] = []
        self.moves: list[dict[int, int]] = []
        self._states: dict[Situation, int] = {}
        self.root = self._add(opening._replace(may_propose=False))
        self.tables = self._tabulate()
        self.size = self._count_nodes()
        self.winner, self.stake = self._results()

    def rows_at(self, state: int) -> int:
        """How many rows a node in this state has."""
        return self.tables.row_count.item(self.tables.menu.item(state))

    def outcomes(self, state: int) -> slice:
        """Where a terminal state's outcomes lie: one for each pair of hands."""
        return slice(*self.tables.first_outcome[state : state + 2].tolist())

    @functools.cached_property
    def tricks(self) -> Ints:
        """By state, how many tricks are complete."""
        return np.array([len(situation.tricks) for situation in self.situations])

    def _add(self, situation: Situation) -> int:
        if situation not in self._states:
            moves = _moves(situation, self.ranks)
            self.moves.append({edge: self._add(after) for edge, after in moves.items()})
            self._states[situation] = len(self.situations)
            self.situations.append(situation)
        return self._states[situation]

    def _tabulate(self) -> Tables:
        child = np.full((len(self.moves), len(WORDS)), -1)
        menus: dict[tuple[int, tuple[int, ...]], int] = {}
        menu, actor = [], []
        for state, (situation, moves) in enumerate(zip(self.situations, self.moves, strict=True)):
            for edge, after in moves.items():
                child[state, edge] = after
            actor.append(situation.seat if moves else NOBODY)
            choices = (situation.held(situation.seat), tuple(moves))
            menu.append(menus.setdefault(choices, len(menus)))

        hand_count = np.array([len(hands(self.ranks, size)) for size in range(HAND_SIZE + 1)])
        held = np.array([(s.held(0), s.held(1)) for s in self.situations])
        outcomes = np.where(np.array(actor) == NOBODY, hand_count[held].prod(axis=1), 0)
        row_of = np.array([_number_rows(self.ranks, *choices) for choices in menus])
        row_count = row_of.max(axis=(1, 2)) + 1
        row_hand, row_edge = np.zeros((2, len(menus), row_count.max()), np.int32)
        row_before = []
        for number, (cards, _) in enumerate(menus):
            used = slice(row_count[number])
            row_hand[number, used], row_edge[number, used] = np.nonzero(row_of[number] >= 0)
            row_before.append(_rows_before(self.ranks, cards, row_of[number]))
        return Tables(
            child=child,
            skip=np.zeros_like(child),
            actor=np.array(actor),
            level=np.minimum(2 * HAND_SIZE - held.sum(axis=1), LEVELS - 1),
            held=held,
            menu=np.array(menu),
            first_outcome=np.concatenate([[0], outcomes.cumsum()]),
            row_of=row_of,
            row_count=row_count,
            row_hand=row_hand,
            row_edge=row_edge,
            row_before=np.array(row_before),
            hand_count=hand_count,
        )

    def _count_nodes(self) -> list[int]:
        """Add up the sizes from the terminals back, filling in `tables.skip` on the way."""
        sizes, level = [1] * len(self.moves), self.tables.level.tolist()
        for state, moves in enumerate(self.moves):
            for edge, after in moves.items():
                self.tables.skip[state, edge] = sizes[state]
                sizes[state] += sizes[after] if level[after] == level[state] else 1
        return sizes

    def _results(self) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        winner, stake = np.empty((2, self.tables.first_outcome[-1]), np.int8)
        for state in np.flatnonzero(self.tables.actor == NOBODY).tolist():
            situation, outcomes = self.situations[state], self.outcomes(state)
            stake[outcomes] = situation.stake
            if situation.over:
                winner[outcomes] = winner_of(situation)
            else:
                winner[outcomes] = _showdown(cards_only(situation), self.ranks)
        return winner, stake


class Location(NamedTuple):
    """Where a public history lies in the graph and in a stored policy."""

    state: int
    seat: int  # Who acts. It is NOBODY at a showdown, which has no rows.
    start: int  # That seat's first row here.


class InformationSet(NamedTuple):
    """One hand's actions at a node."""

    hand: int
    actions: list[str]
    rows: slice  # Among the node's.


class RowIndex:
    """Finds the rows of a history in a stored policy, without unfolding the tree.

    Rows are in *file order*: for each seat, public histories depth first, then hands, then actions.
    The size of a subtree depends only on its state, so a history's first row is the sum of the
    sizes of the subtrees that come before it.

    Attributes:
        sizes: How many rows each seat has in all.
        below: By state, how many each seat has there and after it. They lie together.
        steps: By state and action, the next state and how many rows of each seat are passed over.
    """

    def __init__(self, graph: Graph) -> None:
        tables = graph.tables
        self._graph, self._actors, self._menus = graph, tables.actor.tolist(), tables.menu.tolist()
        self._sets: dict[tuple[int, Hand], InformationSet] = {}
        self.steps: list[dict[str, tuple[int, int, int]]] = []
        self.below: list[list[int]] = []
        for state, moves in enumerate(graph.moves):  # Each comes after those that it leads to.
            rows = [0, 0]
            if moves:
                rows[self._actors[state]] = graph.rows_at(state)
            self.steps.append({})
            for edge, after in moves.items():
                self.steps[state][WORDS[edge]] = after, rows[0], rows[1]
                rows = [rows[0] + self.below[after][0], rows[1] + self.below[after][1]]
            self.below.append(rows)
        self.sizes = self.below[graph.root]

    def locate(self, play: Play) -> Location:
        """Where some legal actions lead."""
        state, starts = self._graph.root, [0, 0, 0]
        for word in respelt(play, sixes=False):
            state, first, second = self.steps[state][word]
            starts[0] += first
            starts[1] += second
        seat = self._actors[state]
        return Location(state, seat, starts[seat])

    def information_set(self, state: int, hand: Hand) -> InformationSet:
        """What the seat to act may do with a hand. Its cards keep the names that they have."""
        key = self._menus[state], hand
        if key not in self._sets:
            number = number_of(self._graph.ranks, hand)
            row_of = self._graph.tables.row_of[self._menus[state], number].tolist()
            edges = [edge for edge, row in enumerate(row_of) if row >= 0]
            actions, first = [action_name(edge, hand) for edge in edges], row_of[edges[0]]
            self._sets[key] = InformationSet(number, actions, slice(first, first + len(edges)))
        return self._sets[key]


# Scores that allow the same bets have the same opening situation, and share these.
graph_of = memoise(32)(Graph)
_shared_index = memoise(32)(RowIndex)


def index_of(rules: Rules, score: Score | None) -> RowIndex:
    """The index of a round."""
    return _shared_index(graph_of(rules.ranks, Situation.opening(rules, score)))
