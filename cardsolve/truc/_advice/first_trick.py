"""A round's first trick with its values, which is enough to answer questions about it.

Finding those values takes the whole round, which has some 500 times as many rows. The arrays run
over the first trick's nodes, depth first. Values are kept only where the opponent has not slipped.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.files import Arrays
from cardsolve._core.once import remember
from cardsolve._engine.arrays import Floats
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.graph import LEVELS, NOBODY, WORDS, Graph

Play = tuple[str, ...]

ARRAYS = "bounds", "valued", "weights", "changes", "sane", "values", "chances"


class Figures(NamedTuple):
    """By row at one node, as in `valuation.Valued`."""

    advised: Policy
    sane: NDArray[np.bool_]
    values: NDArray[np.float32]


class Bounds(NamedTuple):
    """The non-dealer's value of a solved round, and what each seat's strategy guarantees."""

    value: float
    lower: float
    upper: float

    @property
    def exploitability(self) -> float:
        """Half the distance between the bounds."""
        return (self.upper - self.lower) / 2


class Node(NamedTuple):
    """A node of the first trick, and how much it has."""

    play: Play
    rows: int
    hands: int


@remember(32)
def nodes_of(graph: Graph) -> list[Node]:
    """The nodes of the first trick at which somebody acts, depth first."""
    tables = graph.tables

    def below(state: int, play: Play) -> Iterator[Node]:
        if tables.actor[state] != NOBODY and tables.level[state] < LEVELS - 1:
            hands = tables.hand_count[tables.held[state, tables.actor[state]]]
            yield Node(play, int(tables.row_count[tables.menu[state]]), int(hands))
            for edge, after in graph.moves[state].items():
                yield from below(after, (*play, WORDS[edge]))

    return list(below(graph.root, ()))


def _as_bytes(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """Single floats, with their first bytes together, and so on. That packs better."""
    return numbers.astype("<f4").view(np.uint8).reshape(-1, 4).T.copy()


def _from_bytes(planes: NDArray[np.uint8]) -> NDArray[np.float32]:
    return planes.T.copy().view("<f4").ravel()


class FirstTrick:
    """One round's first trick.

    Attributes:
        arrays: All of it, as it is stored.
        bounds: Those of the round.
    """

    def __init__(self, graph: Graph, arrays: Arrays) -> None:
        """Arrays that do not fit raise ValueError or the like."""
        self.arrays, self.bounds = arrays, Bounds(*arrays["bounds"].tolist())
        self._values, self._chances = (_from_bytes(arrays[name]) for name in ("values", "chances"))
        self._rows: dict[Play, slice] = {}
        self._valued: dict[Play, tuple[slice, slice]] = {}  # Among the values, and the chances.
        hands = nodes_of(graph)[0].hands
        self._outlook = self._values[:hands], self._chances[:hands]
        row, value, chance = 0, hands, hands
        for node, valued in zip(nodes_of(graph), arrays["valued"].tolist(), strict=True):
            self._rows[node.play] = slice(row, row := row + node.rows)
            if valued:
                self._valued[node.play] = (
                    slice(value, value := value + node.rows),
                    slice(chance, chance := chance + node.hands),
                )
        sizes = [len(arrays[name]) for name in ("weights", "changes", "sane")]
        if [*sizes, len(self._values), len(self._chances)] != [row, row, row, value, chance]:
            raise ValueError("its first trick does not fit the rules")

    @classmethod
    def of(
        cls,
        graph: Graph,
        bounds: Bounds,
        weights: list[Policy],
        valued: list[tuple[Figures, Floats] | None],
        outlook: tuple[Floats, Floats],
    ) -> Self:
        """Pack the `weights` at each of the `nodes_of` the graph.

        `valued` has the figures and the round chances at each, if they are to be kept. `outlook` is
        the dealer's value and round chance for each hand, before any play.
        """
        # Advice differs from the weights only after one's own slip, so the change is mostly 0.
        changes = [v[0].advised - w if v else 0 * w for w, v in zip(weights, valued, strict=True)]
        sane = [v[0].sane if v else w * 0 for w, v in zip(weights, valued, strict=True)]
        kept = [each for each in valued if each]
        arrays = {
            "bounds": np.array(bounds),
            "valued": np.array([each is not None for each in valued], np.uint8),
            "weights": np.concatenate(weights),
            "changes": np.concatenate(changes),
            "sane": np.concatenate(sane).astype(np.uint8),
            "values": _as_bytes(np.concatenate([outlook[0], *(each.values for each, _ in kept)])),
            "chances": _as_bytes(np.concatenate([outlook[1], *(each for _, each in kept)])),
        }
        return cls(graph, arrays)

    def weights(self, play: Play) -> Policy:
        """The policy's weights at a node."""
        return self.arrays["weights"][self._rows[play]]

    def figures(self, play: Play) -> Figures | None:
        """Those of a node, if they are kept."""
        if play not in self._valued:
            return None
        rows = self._rows[play]
        advised = self.weights(play) + self.arrays["changes"][rows]
        return Figures(advised, self.arrays["sane"][rows] > 0, self._values[self._valued[play][0]])

    def round_chances(self, play: Play) -> Floats:
        """As for a `Strategy`, at a node that has figures."""
        return self._chances[self._valued[play][1]].astype(np.float64)

    def dealers_outlook(self, round_only: bool) -> Floats:
        """As for a `Strategy`."""
        return self._outlook[round_only].astype(np.float64)
