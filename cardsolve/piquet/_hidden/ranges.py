"""What both seats know of each other's hands, and how a card changes it."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._hidden.game import Spot, legal_cards, position_after
from cardsolve.piquet._model.inference import Hands
from cardsolve.piquet._open.open_position import OpenPosition

NO_PROMISE = np.inf

Each = TypeVar("Each")


class Range(NamedTuple):
    """The hands that one seat may hold.

    Attributes:
        masks: What is left of each, with this trick's lead if it is his.
        chances: Given all that he has played.
        unread: As they would be if his choice of cards said nothing.
        promised: The most that each could get against the opponent's strategy, as that stood when
            the opponent last played. The opponent's next solve keeps to it.
        trust: The chance of the cards that he has played since then, or some least value.
    """

    masks: Ints
    chances: Floats
    unread: Floats
    promised: Floats
    trust: float

    @classmethod
    def of(cls, hands: Hands) -> "Range":
        """The range of a seat whose play has not yet been read."""
        return cls(*hands, hands.chances, np.full(len(hands.masks), NO_PROMISE), 1.0)

    @property
    def hands(self) -> Hands:
        """The hands and their chances."""
        return Hands(self.masks, self.chances)

    def able(self, card: int, led: int) -> NDArray[np.bool_]:
        """Which of the hands may play a card."""
        return np.asarray(legal_cards(self.masks, led) & card != 0)

    def read(self, card: int, led: int, likelihoods: Floats, least_trust: float) -> "Range":
        """The range once he has played a card, which each hand does with some likelihood."""
        able = self.able(card, led)
        chances, unread = (self.chances * likelihoods)[able], self.unread[able]
        chance = float(chances.sum())
        return Range(
            self.masks[able],
            chances / chance,
            unread / unread.sum(),
            self.promised[able],
            max(self.trust * chance, least_trust),
        )


class State(NamedTuple):
    """All that is public at one card of the play.

    The fields are as in a `Spot`, and `searched` says whether a search made the promises.
    """

    positions: tuple[OpenPosition, ...]
    showing: Ints
    led: int
    ranges: tuple[Range, Range]
    searched: bool = False

    @property
    def spot(self) -> Spot:
        """The position, with every hand."""
        elder, younger = self.ranges
        return Spot(self.positions, self.showing, self.led, (elder.hands, younger.hands))

    def without_promises(self) -> "State":
        """The same state, as a fresh start."""
        elder, younger = (Range.of(each.hands)._replace(unread=each.unread) for each in self.ranges)
        return self._replace(ranges=(elder, younger), searched=False)

    def after(self, card: int, ranges: tuple[Range, Range]) -> "State":
        """The state after a card, from ranges that have allowed for it."""
        at, led, gone = position_after(self.positions[0], self.led, card)
        elder, younger = (each._replace(masks=each.masks & ~gone) for each in ranges)
        return State((at,), np.zeros(len(younger.masks), np.int64), led, (elder, younger))


def by_seat(seat: int, own: Each, other: Each) -> tuple[Each, Each]:
    """Elder's and Younger's, from a seat's own and the other's."""
    return (other, own) if seat else (own, other)
