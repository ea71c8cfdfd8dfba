"""One player's sequences in a game that is given by its public tree.

A walk of that tree finds his *public* sequences, as if he had only one hand, and which hands can
take each. His true sequences are the pairs of one with the other, in order of public information
set, hand and action. They are made an array at a time.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, Treeplex
from cardsolve._cfr.general.blocks import Lanes, Side
from cardsolve._cfr.general.game import Hand
from cardsolve._cfr.general.hands import Mask
from cardsolve._cfr.general.reader import Infoset
from cardsolve._cfr.general.sequence_form import Labels


class PairedSequences:
    """The pairs of a public sequence and a hand that can take it.

    Args:
        infosets: The public information sets, by their text.
        taken: For each of them, by action and hand, whether the hand can take the action there.
        hands: How many hands there are.

    Attributes:
        numbers: By public sequence and hand, the number of that pair; 0 if there is none.
        tree: The treeplex of the pairs.
    """

    def __init__(self, infosets: dict[str, Infoset], taken: list[Mask], hands: int) -> None:
        self._infosets, self._taken = infosets, taken
        exists = np.vstack([np.zeros(hands, bool), *taken])
        public, hand = np.nonzero(exists)
        public_set = np.repeat(np.arange(len(taken)), [len(each) for each in taken])[public - 1]
        order = np.argsort(public_set * hands + hand, kind="stable")
        self._public, self._hand = public[order], hand[order]  # Of each pair, after the empty one.
        self.numbers: NDArray[np.uint32] = np.zeros(exists.shape, np.uint32)
        self.numbers[self._public, self._hand] = np.arange(1, len(order) + 1)

        sizes = np.array([each.sum(axis=0) for each in taken], np.int64).reshape(-1, hands)
        self._sets = np.nonzero(sizes)  # Each one's public set, and its hand.
        parents = np.array([each.parent for each in infosets.values()], np.int64)
        self.tree = Treeplex(
            parent=self.numbers[parents[self._sets[0]], self._sets[1]],
            first=np.cumsum(np.insert(sizes[self._sets], 0, 1)).astype(np.uint32),
        )

    def labels(self, hands: Sequence[Hand]) -> Labels:
        """The actions of each information set."""
        texts, offered = list(self._infosets), [each.actions for each in self._infosets.values()]
        columns = (each.tolist() for each in (*self._sets, np.diff(self.tree.first)))
        labels: Labels = {}
        for public, hand, size in zip(*columns, strict=True):
            actions = offered[public]
            if size < len(actions):
                actions = tuple(actions[at] for at in np.flatnonzero(self._taken[public][:, hand]))
            labels[texts[public], hands[hand]] = actions
        return labels

    def names(self) -> list[str]:
        """What the game calls the last action of each sequence but the empty one."""
        names = ["", *(name for each in self._infosets.values() for name in each.names)]
        return list(np.array(names, object)[self._public])

    def in_lanes(self, side: Side, last: list[int]) -> Lanes | None:
        """The same sequences with eight hands to a vector, unless an action needs certain hands.

        `side` is his part in the payoff matrix, and `last` his public sequence at each block.
        """
        if any((each != each.any(axis=0)).any() for each in self._taken):
            return None
        blocks, hands = side.factors.shape
        vectors = -(-hands // WIDTH)
        all_taken = [np.ones((len(each), vectors), bool) for each in self._taken]
        rows = PairedSequences(self._infosets, all_taken, vectors)
        vector, lane = np.divmod(self._hand, WIDTH)
        places = rows.numbers[self._public, vector].astype(np.int64) * WIDTH + lane
        factors = np.zeros((blocks, vectors, WIDTH), np.uint8)  # Bytes spare the cache.
        factors.reshape(blocks, -1)[:, :hands] = side.factors
        by_vector = Side(rows.numbers[last], factors, side.tiles)
        return Lanes(rows.tree, by_vector, np.insert(places, 0, 0))
