"""Find the rows of a history, without unfolding the tree.

Rows are numbered in the order of the file format: for each seat, public histories depth first, then
hands, then actions. A history's number is then the sum of all that lies on the branches before it.
A stored policy is indexed by it directly, and `Forest.locate` turns it into a place in a block.
"""

from typing import NamedTuple

from cardsolve._core.once import remember
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.rules import Hand, Rules, Score, Situation
from cardsolve.truc._tree.graph import LAST, NOBODY, WORDS, Graph, graph_of


class Place(NamedTuple):
    """A public history."""

    state: int  # In the graph.
    seat: int  # Who acts. It is NOBODY for a sixth card with no bet to be had, which has no rows.
    start: int  # That seat's first row here.


class RowIndex:
    """The index of one round.

    Attributes:
        sizes: How many rows each seat has in all.
    """

    def __init__(self, graph: Graph) -> None:
        tables = graph.tables
        self._graph, self._actors, self._menus = graph, tables.actor.tolist(), tables.menu.tolist()
        own_rows = (tables.slot.max(axis=(1, 2)) + 1).tolist()  # By menu.
        # By state and action: the next state, and the rows of each seat that are passed over.
        self._steps: list[dict[str, tuple[int, int, int]]] = []
        below: list[list[int]] = []  # By state: each seat's rows there and after it.
        for state, moves in enumerate(graph.moves):  # Each comes after those that it leads to.
            rows = [own_rows[self._menus[state]] * (self._actors[state] == seat) for seat in (0, 1)]
            self._steps.append({})
            for edge, after in moves.items():
                self._steps[state][WORDS[edge]] = after, rows[0], rows[1]
                rows = [rows[0] + below[after][0], rows[1] + below[after][1]]
            below.append(rows)
        self.sizes = below[graph.root]

    def place(self, play: tuple[str, ...]) -> Place:
        """Where some actions lead. They must be legal, with no talk of a redeal."""
        state, starts = self._graph.root, [0, 0, 0]
        for word in play:
            state, first, second = self._steps[state][word]
            starts[0] += first
            starts[1] += second
        seat = self._actors[state]
        return Place(state, seat, starts[seat])

    def places(self, play: tuple[str, ...]) -> list[Place]:
        """The place before each of the actions."""
        return [self.place(play[:done]) for done in range(len(play))]

    def rows(self, place: Place, hand: Hand) -> tuple[list[str], int]:
        """The actions of an information set, and the first of its rows, which lie together."""
        assert place.seat != NOBODY
        number = names(self._graph.ranks, len(hand))[hand]
        slots = self._graph.tables.slot[self._menus[place.state], number].tolist()
        edges = [edge for edge, slot in enumerate(slots) if slot >= 0]
        actions = [hand[0] if edge == LAST else WORDS[edge] for edge in edges]
        return actions, place.start + slots[edges[0]]


_shared_index = remember(32)(RowIndex)


def index_of(rules: Rules, score: Score | None) -> RowIndex:
    """The index of a round. Scores that allow the same bets share one."""
    return _shared_index(graph_of(rules.ranks, Situation.opening(rules, score)))
