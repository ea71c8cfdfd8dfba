"""A game in sequence form, alone and with all that a user's game says of itself."""

import math
from typing import Any, NamedTuple

import numpy as np

from cardsolve._efg.protocol import Action
from cardsolve._engine.arrays import Floats, Treeplex

# One player's information sets, in the order of their rows, with the actions of each.
Labels = dict[str, tuple[Action, ...]]
Pair = tuple[Floats, Floats]  # For each player, an array over his rows.

_SMALL, _LARGE = 1, 100
_FAR_FROM_ZERO = 1000  # Times their typical size.


class SequenceForm(NamedTuple):
    """A game as two treeplexes and a matrix. Row 0 of each player is the empty sequence."""

    trees: tuple[Treeplex, Treeplex]
    payoffs: Any  # A CSR array: player 0's payoff times chance, by both players' rows.
    offset: float = (
        0.0  # Taken off every payoff first, so that their differences keep their digits.
    )


class Spread(NamedTuple):
    """How large a game's payoffs are. A few extreme ones move only the `span`."""

    middle: float
    typical: float  # The median distance from the middle, among payoffs that differ from it.
    span: float

    @classmethod
    def of(cls, payoffs: Floats) -> "Spread":
        """The spread of the payoffs at all of a game's ends."""
        places = [(len(payoffs) - 1) // 2, len(payoffs) // 2]
        middle = float(min(np.partition(payoffs, places)[places], key=abs))
        distances = np.abs(payoffs[payoffs != middle] - middle)
        typical = np.quantile(distances, 0.5, method="lower") if len(distances) else 0
        return cls(middle, float(typical), float(np.ptp(payoffs)))

    @property
    def offset(self) -> float:
        """What to take off every payoff. Usually nothing, which keeps the matrix sparse."""
        return self.middle if abs(self.middle) > _FAR_FROM_ZERO * self.typical else 0.0

    @property
    def magnitude(self) -> int:
        """The payoffs' size as a power of ten, which is 0 for all of an ordinary size."""
        if 0 < self.span < _SMALL:
            return math.floor(math.log10(self.span))
        return math.floor(math.log10(self.typical)) if self.typical >= _LARGE else 0


class WholeGame(NamedTuple):
    """A user's game, once all of it has been read."""

    form: SequenceForm
    labels: tuple[Labels, Labels]
    names: list[str]  # What the game calls each action: player 0's rows, and then player 1's.
    chances: Any  # Like `form.payoffs`, for a payoff of 1 at every end.
    spread: Spread
    total: float  # What the two players' payoffs add up to.


def end_to_end(by_row: Pair) -> Floats:
    """Both players' numbers in one array, as a policy holds them, without either's row 0."""
    return np.concatenate([by_row[0][1:], by_row[1][1:]])


def by_player(game: SequenceForm, policy: Floats) -> Pair:
    """The reverse of `end_to_end`, with a 1 in each row 0."""
    first, second = np.split(policy.astype(np.float64), [game.payoffs.shape[0] - 1])
    return np.insert(first, 0, 1.0), np.insert(second, 0, 1.0)
