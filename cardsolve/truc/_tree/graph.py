"""The rules of a round as tables: every situation once, and the edges between them.

Millions of public histories pass through about a thousand situations. The plain rules engine is
asked about each situation here; the histories are then unfolded without knowing any rules.

The redeal is left out, since it changes no value. Every bet is in, dominated or not.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve.truc._rules.hands import hands, joined
from cardsolve.truc._rules.rules import HAND_SIZE, PLACES, RANKS, Hand, Situation
from cardsolve.truc._tree.face_up import cards_only

# An edge is a card, or one of these. LAST plays the sixth card, whichever it is.
LAST, RAISE, RESTE, ACCEPT, CONCEDE = range(len(RANKS), len(RANKS) + 5)
WORDS = (*RANKS, "last", "raise", "reste", "accept", "concede")
EDGES = {word: edge for edge, word in enumerate(WORDS)} | PLACES

NOBODY = 2  # The actor once a round has ended, and the winner of a void one.
LEVELS = 3  # Before the first card, before the second, and the rest.


class Tables(NamedTuple):
    """The graph as arrays. A *state* is the number of a situation."""

    child: NDArray[np.int64]  # (states, edges) the state that follows, or -1
    skip: NDArray[np.int64]  # (states, edges) how much later that node comes, depth first
    actor: NDArray[np.int64]  # (states,)
    level: NDArray[np.int64]  # (states,)
    held: NDArray[np.int64]  # (states, 2) the cards that each seat holds
    menu: NDArray[np.int64]  # (states,) which of `slot` applies
    cell: NDArray[np.int64]  # (states + 1,) where an ending's cells start: one a pair of hands
    slot: NDArray[np.int64]  # (menus, hands, edges) an action's row within its node, or -1
    row_count: NDArray[np.int64]  # (menus,) how many rows a node has
    # By menu and row within the node: the hand, and the action. What is past the last row is 0.
    row_hand: NDArray[np.int32]
    row_edge: NDArray[np.int32]
    row_before: NDArray[np.int64]  # (menus, edges, hands) the row that leaves the actor that hand
    hand_count: NDArray[np.int64]  # (4,) by the cards held


def action_name(edge: int, hand: Hand) -> str:
    """What the player who holds `hand` calls one of his edges."""
    if edge == LAST:
        return hand[0]
    return WORDS[edge] if edge > LAST else next(card for card in hand if PLACES[card] == edge)


def is_showdown(situation: Situation) -> bool:
    """Whether nothing is left but to turn up the sixth card."""
    return _sixth_card_due(situation) and not situation.offer and not situation.bets()


def _sixth_card_due(situation: Situation) -> bool:
    return len(situation.tricks) == HAND_SIZE - 1 and situation.lead is not None


def _moves(situation: Situation, ranks: int) -> dict[int, Situation]:
    if situation.over or is_showdown(situation):
        return {}
    if situation.offer:
        # A concession keeps the offer it answers, so that each has an ending of its own.
        conceded = situation._replace(conceder=situation.seat)
        return {ACCEPT: _merged(situation.after("accept")), CONCEDE: conceded}
    if _sixth_card_due(situation):
        plays = {LAST: situation._replace(has_bet=True)}
    else:
        plays = {card: situation.after(RANKS[card]) for card in range(ranks)}
    return plays | {EDGES[bet]: situation.after(bet) for bet in situation.bets()}


def _merged(situation: Situation) -> Situation:
    """One situation for all that differ only in how the whole game came to be at stake."""
    if situation.ceiling is None or not situation.for_the_game:
        return situation
    return situation._replace(stake=situation.ceiling, barred=None, has_bet=False)


def _slots(ranks: int, held: int, edges: tuple[int, ...]) -> NDArray[np.int64]:
    """Number a node's rows, hand by hand."""
    slot = np.full((len(hands(ranks, HAND_SIZE)), len(WORDS)), -1)
    rows = [
        (number, edge)
        for number, hand in enumerate(hands(ranks, held))
        for edge in edges
        if edge >= LAST or edge in hand
    ]
    for row, place in enumerate(rows):
        slot[place] = row
    return slot


def _rows_before(ranks: int, held: int, slot: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each edge, the row that leaves the actor with each hand. Spare entries mean nothing."""
    rows = slot.T.copy()
    for card, holders in enumerate(joined(ranks, 1, held - 1) if held else ()):
        rows[card, : len(holders)] = slot[holders, card]
    return rows


class Graph:
    """Every situation that can follow an opening, each numbered after those it leads to.

    Attributes:
        size: By state, how many nodes there are from it on, up to where the next level starts.
        winner, stake: By cell, how the round ends.
    """

    def __init__(self, ranks: int, opening: Situation) -> None:
        self.ranks = ranks
        self.situations: list[Situation] = []
        self.moves: list[dict[int, int]] = []
        self._states: dict[Situation, int] = {}
        self.root = self._add(opening._replace(may_propose=False))
        self.tables = self._tabulate()
        self.size = self._measure()
        self.winner, self.stake = self._endings()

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
        cells = hand_count[held].prod(axis=1) * (np.array(actor) == NOBODY)
        slots = [_slots(self.ranks, *choices) for choices in menus]
        row_count = np.array([slot.max() + 1 for slot in slots])
        rows = np.zeros((2, len(menus), row_count.max()), np.int32)
        for number, slot in enumerate(slots):
            rows[:, number, : row_count[number]] = np.nonzero(slot >= 0)
        before = [_rows_before(self.ranks, n, s) for (n, _), s in zip(menus, slots, strict=True)]
        return Tables(
            child=child,
            skip=np.zeros_like(child),
            actor=np.array(actor),
            level=np.minimum(2 * HAND_SIZE - held.sum(axis=1), LEVELS - 1),
            held=held,
            menu=np.array(menu),
            cell=np.concatenate([[0], cells.cumsum()]),
            slot=np.array(slots),
            row_count=row_count,
            row_hand=rows[0],
            row_edge=rows[1],
            row_before=np.array(before),
            hand_count=hand_count,
        )

    def _measure(self) -> list[int]:
        """Add up the sizes from the endings back, filling in `tables.skip` on the way."""
        sizes, level = [1] * len(self.moves), self.tables.level.tolist()
        for state, moves in enumerate(self.moves):
            for edge, after in moves.items():
                self.tables.skip[state, edge] = sizes[state]
                sizes[state] += sizes[after] if level[after] == level[state] else 1
        return sizes

    def _endings(self) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        cell = self.tables.cell
        winner = np.empty(cell[-1], dtype=np.int8)
        stake = np.empty(cell[-1], dtype=np.int8)
        for state in np.flatnonzero(self.tables.actor == NOBODY):
            situation = self.situations[state]
            cells = slice(cell[state], cell[state + 1])
            stake[cells] = situation.stake
            if situation.over:
                winner[cells] = winner_of(situation)
            else:
                winner[cells] = showdown(cards_only(situation), self.ranks)
        return winner, stake


def winner_of(situation: Situation) -> int:
    """The winner of a finished round, or NOBODY."""
    return NOBODY if situation.winner is None else situation.winner


@functools.cache
def showdown(cards: Situation, ranks: int) -> tuple[int, ...]:
    """The winner of the round, by the sixth card."""
    return tuple(winner_of(cards.after(card)) for card in RANKS[:ranks])


graph_of = remember(32)(Graph)
