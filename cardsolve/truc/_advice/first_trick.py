"""A round's first trick with its values, stored so that questions about it need no solving.

Finding those values takes the whole round, which has some 500 times as many rows. Beside the
round's own strategy are those of the subgames that ordinary questions would have to solve again.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats
from cardsolve._core.memo import memoise
from cardsolve._formats.archive import Arrays
from cardsolve.truc._advice.valuation import ActionValues
from cardsolve.truc._rules.rules import Play
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.graph import LEVELS, NOBODY, WORDS, Graph

FIRST_TRICKS_FORMAT, FIRST_TRICKS_VERSION = "cardsolve Le Truc first tricks", 2
FIRST_TRICK_ARRAYS = "numbers", "subgames", "valued", "weights", "changes", "sane", "values"


class Bounds(NamedTuple):
    """The non-dealer's value of a solved round, and what each seat's strategy guarantees."""

    value: float
    lower: float
    upper: float

    @property
    def exploitability(self) -> float:
        """Half the distance between the bounds."""
        return (self.upper - self.lower) / 2


class FirstTrickNode(NamedTuple):
    """A public node of the first trick, with its numbers of rows and of hands."""

    play: Play
    seat: int  # Who acts.
    rows: int
    hands: list[int]  # By seat.


@memoise(32)
def nodes_of(graph: Graph) -> list[FirstTrickNode]:
    """The nodes of the first trick at which somebody acts, depth first."""
    tables = graph.tables

    def below(state: int, play: Play) -> Iterator[FirstTrickNode]:
        if tables.actor[state] != NOBODY and tables.level[state] < LEVELS - 1:
            hands = tables.hand_count[tables.held[state]].tolist()
            yield FirstTrickNode(play, int(tables.actor[state]), graph.rows_at(state), hands)
            for edge, after in graph.moves[state].items():
                yield from below(after, (*play, WORDS[edge]))

    return list(below(graph.root, ()))


def nodes_from(graph: Graph, root: Play) -> list[FirstTrickNode]:
    """Those of the `nodes_of` a graph that are in the subgame after some actions."""
    return [node for node in nodes_of(graph) if node.play[: len(root)] == root]


class StoredNode(NamedTuple):
    """One strategy at one node. It has values only where advice would use them."""

    weights: Policy
    action_values: ActionValues | None = None
    round_chances: NDArray[np.float32] | None = None


class StoredSubgame(NamedTuple):
    """A subgame that was solved again, for the seat that acts at its root."""

    nodes: dict[Play, StoredNode]
    ranges: list[Floats]  # By seat, at its root.
    gain: float  # As in an `ActiveStrategy`.


class FirstTrick(NamedTuple):
    """One round's first trick."""

    bounds: Bounds
    dealers_values: list[NDArray[np.float32]]  # Before any play, by measure and the dealer's hand.
    nodes: dict[Play, StoredNode]
    subgames: dict[Play, StoredSubgame]

    def arrays(self, graph: Graph) -> Arrays:
        """All of it, for a file. Each array runs over the round's nodes and then each subgame's."""
        subgames = self.subgames.values()
        nodes = [*self.nodes.values(), *(node for each in subgames for node in each.nodes.values())]
        valued = [(node, node.action_values) for node in nodes if node.action_values]
        values = [each for node, rows in valued for each in (rows.values, node.round_chances)]
        numbers = [part for subgame in subgames for part in ([subgame.gain], *subgame.ranges)]
        plays = [node.play for node in nodes_of(graph)]
        # Advice differs from the weights only after one's own slip, so the change is mostly 0.
        changes = [rows.advised - node.weights for node, rows in valued]
        return {
            "numbers": np.concatenate([self.bounds, *numbers]),
            "subgames": np.array([plays.index(play) for play in self.subgames], np.uint16),
            "valued": np.array([node.action_values is not None for node in nodes], np.uint8),
            "weights": np.concatenate([node.weights for node in nodes]),
            "changes": np.concatenate(changes),
            "sane": np.concatenate([rows.undominated for _, rows in valued]).astype(np.uint8),
            "values": _as_bytes(np.concatenate([*self.dealers_values, *values])),
        }

    @classmethod
    def of_arrays(cls, graph: Graph, arrays: Arrays) -> Self:
        """The reverse of `arrays`. Any that do not fit raise ValueError or the like."""
        unread = {**arrays, "values": _from_bytes(arrays["values"])}

        def take(name: str, count: int) -> NDArray[Any]:
            taken, unread[name] = unread[name][:count], unread[name][count:]
            return taken.reshape(count)

        def take_node(node: FirstTrickNode) -> StoredNode:
            weights = take("weights", node.rows)
            if not take("valued", 1).item():
                return StoredNode(weights)
            advised = weights + take("changes", node.rows)
            undominated = take("sane", node.rows) > 0
            action_values = ActionValues(advised, undominated, take("values", node.rows))
            return StoredNode(weights, action_values, take("values", node.hands[node.seat]))

        def take_nodes(root: FirstTrickNode) -> dict[Play, StoredNode]:
            return {node.play: take_node(node) for node in nodes_from(graph, root.play)}

        every_node, bounds = nodes_of(graph), Bounds(*take("numbers", 3).tolist())
        dealers_values = [take("values", every_node[0].hands[1]) for _ in range(2)]
        nodes, subgames = take_nodes(every_node[0]), {}
        for number in take("subgames", len(arrays["subgames"])):
            root, gain = every_node[number], take("numbers", 1).item()
            ranges = [take("numbers", count) for count in root.hands]
            subgames[root.play] = StoredSubgame(take_nodes(root), ranges, gain)
        if any(len(rest) for rest in unread.values()):
            raise ValueError("its first trick does not fit the rules")
        return cls(bounds, dealers_values, nodes, subgames)


def _as_bytes(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """Single floats as four planes: all their first bytes, and so on. That compresses better."""
    return numbers.astype("<f4").view(np.uint8).reshape(-1, 4).T.copy()


def _from_bytes(planes: NDArray[np.uint8]) -> NDArray[np.float32]:
    return planes.T.copy().view("<f4").ravel()
