"""The rules of a round as a graph of situations, and an index of the rows of its public tree.

Millions of public histories pass through about a thousand situations. The plain rules are asked
about each situation once, here, and the public tree is then unfolded from the graph's arrays.

A *state* is the number of a situation. A *row* is a sequence: one action of one hand at one node.
An *outcome* is a terminal state together with a pair of hands, which fixes who wins and how much.

The redeal is left out, since it changes no value. So are the face-down cards, and the one raise,
that can never gain anything: `_advice/pointless.py` says why, and answers them. Every other bet is
in, dominated or not. A player who has hidden a card keeps the *hand* that he had, and plays the
higher of its two cards last.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Ints
from cardsolve._core.memo import memoise
from cardsolve.truc._rules.hands import RankNumbers, cards_only, hands, joined
from cardsolve.truc._rules.rules import HAND_SIZE, TREE_CARDS, Hand, Play, Rules, Score
from cardsolve.truc._rules.situation import DOWN, Situation, face_down, is_down

# An edge is a card, or one of these. LAST plays the sixth card, whichever it is. RERAISE answers a
# raise with the next, and HIDE plays the lower of two cards face down.
LAST, RAISE, RESTE, ACCEPT, CONCEDE, RERAISE, HIDE = range(len(TREE_CARDS), len(TREE_CARDS) + 7)
BETS = RAISE, RESTE, RERAISE
WORDS = (*TREE_CARDS, "last", "raise", "reste", "accept", "concede", "reraise", DOWN)
EDGES = {word: edge for edge, word in enumerate(WORDS)}

NOBODY = 2  # The actor at a terminal state, and the winner of a void round.
LEVELS = 3  # A state's level is how many cards have been played: none, one, or more.


class Tables(NamedTuple):
    """The graph as arrays. States whose actors have the same choices share a *menu* of rows."""

    child: Ints  # (states, edges) the state that follows, or -1
    skip: Ints  # (states, edges) how many nodes later that child comes, depth first
    actor: Ints  # (states,)
    level: Ints  # (states,)
    held: Ints  # (states, 2) how many cards each seat has not shown
    menu: Ints  # (states,)
    first_outcome: Ints  # (states + 1,) where each state's outcomes start
    row_of: Ints  # (menus, hands, edges) an action's row within its node, or -1
    row_count: Ints  # (menus,)
    row_hand: NDArray[np.int32]  # (menus, rows) the hand that takes the action
    row_edge: NDArray[np.int32]  # (menus, rows) the action
    row_before: Ints  # (menus, edges, hands) the row by which the actor is left with that hand
    hand_count: Ints  # (4,) by the number of cards held


def action_name(situation: Situation, edge: int, hand: Hand) -> str:
    """What the player who has `hand` calls one of his edges. The situation names his cards."""
    if edge == LAST:
        return hand[0]
    return face_down(hand[-1]) if edge == HIDE else _word_for(situation, edge)


def _word_for(situation: Situation, edge: int) -> str:
    if edge < LAST:
        return situation.cards[edge]
    return situation.spelt("raise") if edge in (RAISE, RERAISE) else WORDS[edge]


def edge_of(situation: Situation, action: str) -> int | None:
    """The edge for a legal action, or None if the tree leaves it out. Any hidden card is HIDE."""
    if is_down(action):
        return HIDE if _hiding_can_help(situation) else None
    if action in situation.cards:
        return LAST if _sixth_card_due(situation) else situation.cards.index(action)
    if action in ("reste", "accept", "concede"):
        return EDGES[action]
    if not situation.offer:
        return RAISE
    return None if _sixth_card_due(situation) else RERAISE


@functools.lru_cache(maxsize=1 << 15)
def tree_play(rules: Rules, score: Score | None, play: Play) -> Play | None:
    """Some legal actions in the tree's words, or None if it leaves one of them out."""
    situation, words = Situation.opening(rules, score), []
    for action in play:
        if (edge := edge_of(situation, action)) is None:
            return None
        words.append(WORDS[edge])
        situation = situation.after(action)
    return tuple(words)


def spoken(rules: Rules, score: Score | None, play: Play) -> Play:
    """The reverse of `tree_play`, as far as the sixth card."""
    situation, actions = Situation.opening(rules, score), []
    for word in play:
        actions.append(_word_for(situation, EDGES[word]))
        if word != WORDS[LAST]:
            situation = situation.after(actions[-1])
    return tuple(actions)


def winner_of(situation: Situation) -> int:
    """The winner of a finished round, or NOBODY."""
    return NOBODY if situation.winner is None else situation.winner


def _sixth_card_due(situation: Situation) -> bool:
    return len(situation.tricks) == HAND_SIZE - 1 and situation.lead is not None


def _hiding_can_help(situation: Situation) -> bool:
    """Whether the winner of the first trick is to lead to the second, and may do so face down."""
    leads = situation.tricks == (situation.leader,) and situation.lead is None
    return leads and situation.scheme.face_down


def _moves(situation: Situation) -> dict[int, Situation]:
    """By edge, what follows a situation. A sixth card with no bet to be had is a showdown."""
    if situation.over:
        return {}
    edges = ((edge_of(situation, bet), bet) for bet in situation.bets())
    bets = {edge: situation.after(bet) for edge, bet in edges if edge is not None}
    if situation.offer:
        # A concession keeps the offer that it answers, so that each has its own terminal state.
        conceded = situation._replace(conceder=situation.seat)
        return {ACCEPT: _merged(situation.after("accept")), CONCEDE: conceded} | bets
    if _sixth_card_due(situation):
        return {LAST: situation._replace(has_bet=True)} | bets if bets else {}
    hides = {HIDE: situation.after(DOWN)} if _hiding_can_help(situation) else {}
    return dict(enumerate(map(situation.after, situation.cards))) | bets | hides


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
def _showdown(cards: Situation) -> NDArray[np.int8]:
    """By both hands, of which one is the sixth card, the winner of the round."""
    winners = np.array([[winner_of(cards.after(card))] for card in cards.cards], np.int8)
    return winners.swapaxes(0, cards.due)


class Graph:
    """Every situation that can follow an opening, each numbered after those that it leads to.

    Attributes:
        moves: By state and edge, the state that follows.
        size: By state, how many nodes there are from it on, up to where the next level starts.
        winner, stake: By outcome, how the round ends.
    """

    def __init__(self, opening: Situation) -> None:
        self.ranks = len(opening.cards)
        self.situations: list[Situation] = []
        self.moves: list[dict[int, int]] = []
        self._states: dict[Situation, int] = {}
        self.root = self._add(opening)
        self.tables = self._tabulate()
        self.size = self._count_nodes()
        self.winner, self.stake = self._results()

    def rows_at(self, state: int) -> int:
        """How many rows a node in this state has."""
        return self.tables.row_count.item(self.tables.menu.item(state))

    def outcomes(self, state: int) -> slice:
        """Where a terminal state's outcomes lie: one for each pair of hands."""
        return slice(*self.tables.first_outcome[state : state + 2].tolist())

    def by_unseen(self, situation: Situation, by_held: NDArray[Any]) -> NDArray[Any]:
        """Widen an array by the cards that both seats hold, to one by their hands in the tree."""
        for seat, hidden in enumerate(situation.hidden):
            if hidden:
                by_held = by_held.take([kept for kept, _ in hands(self.ranks, 2)], axis=seat)
        return by_held

    @functools.cached_property
    def tricks(self) -> Ints:
        """By state, how many tricks are complete."""
        return np.array([len(situation.tricks) for situation in self.situations])

    def _add(self, situation: Situation) -> int:
        if situation not in self._states:
            moves = _moves(situation)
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
            choices = (situation.unseen(situation.seat), tuple(moves))
            menu.append(menus.setdefault(choices, len(menus)))

        hand_count = np.array([len(hands(self.ranks, size)) for size in range(HAND_SIZE + 1)])
        held = np.array([(s.unseen(0), s.unseen(1)) for s in self.situations])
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
                winners = _showdown(cards_only(situation))
                winner[outcomes] = self.by_unseen(situation, winners).ravel()
        return winner, stake


class Location(NamedTuple):
    """Where a public history lies in the graph and in a stored policy."""

    state: int
    seat: int  # Who acts. It is NOBODY at a showdown, which has no rows.
    start: int  # That seat's first row here.


class InformationSet(NamedTuple):
    """One hand's actions at a node."""

    hand: int
    edges: list[int]
    rows: slice  # Among the node's.


class RowIndex:
    """Finds the rows of a history in a stored policy, without unfolding the tree.

    Rows are in *file order*: for each seat, public histories depth first, then hands, then actions.
    The size of a subtree depends only on its state, so a history's first row is the sum of the
    sizes of the subtrees that come before it.

    Args:
        counts: By state, how many rows a node has, if they are not the real game's.

    Attributes:
        sizes: How many rows each seat has in all.
        below: By state, how many each seat has there and after it. They lie together.
        steps: By state and action, the next state and how many rows of each seat are passed over.
    """

    def __init__(self, graph: Graph, counts: Ints | None = None) -> None:
        tables = graph.tables
        self._graph, self._actors, self._menus = graph, tables.actor.tolist(), tables.menu.tolist()
        self._sets: dict[tuple[int, RankNumbers], InformationSet] = {}
        self.steps: list[dict[str, tuple[int, int, int]]] = []
        self.below: list[list[int]] = []
        for state, moves in enumerate(graph.moves):  # Each comes after those that it leads to.
            rows = [0, 0]
            if moves:
                rows[self._actors[state]] = (
                    graph.rows_at(state) if counts is None else counts.item(state)
                )
            self.steps.append({})
            for edge, after in moves.items():
                self.steps[state][WORDS[edge]] = after, rows[0], rows[1]
                rows = [rows[0] + self.below[after][0], rows[1] + self.below[after][1]]
            self.below.append(rows)
        self.sizes = self.below[graph.root]

    def locate(self, play: Play) -> Location:
        """Where some actions lead. They are in the tree's words."""
        state, starts = self._graph.root, [0, 0, 0]
        for word in play:
            state, first, second = self.steps[state][word]
            starts[0] += first
            starts[1] += second
        seat = self._actors[state]
        return Location(state, seat, starts[seat])

    def information_set(self, state: int, cards: RankNumbers) -> InformationSet:
        """What the seat to act may do with a hand."""
        key = self._menus[state], cards
        if key not in self._sets:
            number = hands(self._graph.ranks, len(cards)).index(cards)
            row_of = self._graph.tables.row_of[self._menus[state], number].tolist()
            edges = [edge for edge, row in enumerate(row_of) if row >= 0]
            first = row_of[edges[0]]
            self._sets[key] = InformationSet(number, edges, slice(first, first + len(edges)))
        return self._sets[key]


# Scores that allow the same bets have the same opening situation, and share these.
_shared_graph = memoise(32)(Graph)
real_index = memoise(32)(RowIndex)


@functools.lru_cache(maxsize=32)
def graph_of(rules: Rules, score: Score | None) -> Graph:
    """The graph of a round."""
    return _shared_graph(Situation.opening(rules, score).for_a_tree())


def index_of(rules: Rules, score: Score | None) -> RowIndex:
    """The index of a round."""
    return real_index(graph_of(rules, score))
