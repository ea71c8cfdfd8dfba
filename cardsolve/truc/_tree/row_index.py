"""Find the rows of a history, without unfolding the tree.

Rows are numbered in the order of the file format: for each seat, public histories depth first, then
hands, then actions. A history's number is then the sum of all that lies on the branches before it.
A stored policy is indexed by it directly, and `Forest.locate` turns it into a place in a block.
"""

from typing import NamedTuple

from cardsolve._core.once import remember
from cardsolve.truc._rules.hands import number_of
from cardsolve.truc._rules.rules import Hand, Rules, Score, Situation
from cardsolve.truc._rules.sixes import respelt
from cardsolve.truc._tree.graph import NOBODY, WORDS, Graph, action_name, graph_of


class Place(NamedTuple):
    """A public history."""

    state: int  # In the graph.
    seat: int  # Who acts. It is NOBODY for a sixth card with no bet to be had, which has no rows.
    start: int  # That seat's first row here.


class Choice(NamedTuple):
    """One hand's actions at a node."""

    hand: int
    actions: list[str]
    first: int  # Its first row among the node's.


class RowIndex:
    """The index of one round.

    Attributes:
        sizes: How many rows each seat has in all.
        below: By state, how many each seat has there and after it. They lie together.
        steps: By state and action, the next state and how many rows of each seat are passed over.
    """

    def __init__(self, graph: Graph) -> None:
        tables = graph.tables
        self._graph, self._actors, self._menus = graph, tables.actor.tolist(), tables.menu.tolist()
        self._choices: dict[tuple[int, Hand], Choice] = {}
        own_rows = tables.row_count.tolist()  # By menu.
        self.steps: list[dict[str, tuple[int, int, int]]] = []
        below: list[list[int]] = []
        for state, moves in enumerate(graph.moves):  # Each comes after those that it leads to.
            rows = [own_rows[self._menus[state]] * (self._actors[state] == seat) for seat in (0, 1)]
            self.steps.append({})
            for edge, after in moves.items():
                self.steps[state][WORDS[edge]] = after, rows[0], rows[1]
                rows = [rows[0] + below[after][0], rows[1] + below[after][1]]
            below.append(rows)
        self.sizes, self.below = below[graph.root], below

    def place(self, play: tuple[str, ...]) -> Place:
        """Where some actions lead. They must be legal, with no talk of a redeal."""
        state, starts = self._graph.root, [0, 0, 0]
        for word in respelt(play, sixes=False):
            state, first, second = self.steps[state][word]
            starts[0] += first
            starts[1] += second
        seat = self._actors[state]
        return Place(state, seat, starts[seat])

    def rows(self, place: Place, hand: Hand) -> tuple[list[str], int]:
        """The actions of an information set, and the first of its rows, which lie together."""
        assert place.seat != NOBODY
        _, actions, first = self.choice(place.state, hand)
        return actions, place.start + first

    def choice(self, state: int, hand: Hand) -> Choice:
        """What the seat to act may do with a hand. Its cards keep the names that they have."""
        key = self._menus[state], hand
        if key not in self._choices:
            number = number_of(self._graph.ranks, hand)
            slots = self._graph.tables.slot[self._menus[state], number].tolist()
            edges = [edge for edge, slot in enumerate(slots) if slot >= 0]
            actions = [action_name(edge, hand) for edge in edges]
            self._choices[key] = Choice(number, actions, slots[edges[0]])
        return self._choices[key]


_shared_index = remember(32)(RowIndex)


def index_of(rules: Rules, score: Score | None) -> RowIndex:
    """The index of a round. Scores that allow the same bets share one."""
    return _shared_index(graph_of(rules.ranks, Situation.opening(rules, score)))
