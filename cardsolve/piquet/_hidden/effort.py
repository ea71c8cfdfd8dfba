"""How much work one solve does, and how far its results are trusted.

The figures here are a judgement, meant to give most strength in the time that advice may take.
The benchmarks `piquet-search`, `piquet-endings` and `piquet-waits` measure the result.
"""

import math
from typing import NamedTuple

from cardsolve._engine.loop import Stop
from cardsolve.piquet._hidden.choices import Breadth
from cardsolve.piquet._hidden.game import Limits
from cardsolve.piquet._open.stakes import FOR_POINTS, LAST_DEAL, Stakes
from cardsolve.piquet._rules.cards import HAND_SIZE

_ROOM = 4_000_000  # The most terms, and rows of a seat, in a whole game.
_PAYMENT_A_POINT = 2.0  # Roughly, in a partie.

# At an effort of 1. At the first trick a search has so many pairs of hands, and values its first
# card against so many opposing hands.
_PAIRS, _VALUED = 600, 400
# Each trick that is gone makes a pair cheaper, so a search takes more. In a last deal every value
# needs a search of its own, which is slow at first, but a guess may be for the Rubicon.
_GROWTH, _LAST_DEAL_START, _LAST_DEAL_GROWTH, _MOST_GROWTH = 1.15, 0.5, 2.2, 8
# The open-hand values that the whole game may take: in the last five tricks, and before them.
_ENDING, _ENDING_WORK, _EARLIER_WORK = 5, 4e6, 5e5
_LINES = 3  # For each pair of hands in a search. Fewer cards leave time for more.
_MORE_LINES = {8: 4, 7: 6, 6: 16, 5: 50, 4: 50}
_MARGIN, _GUESS = 1 / 3, 1e-4  # In points, as in a `Breadth`. The margin is for each line.


class Care(NamedTuple):
    """How closely a game is solved, and how its solution is used.

    Attributes:
        accuracy: The exploitability that is asked for, in points.
        sweeps: The most that may go into that, in terms and rows times iterations.
        iterations: And the most iterations.
        least: A card that would be played less often than this is not played.
        floor: The share of a player's cards that are taken to be careless ones.
        slack: The points by which a promise may be broken.
        trust: However unlikely the card, the range that it implies has this weight beside gates.
        caution: The gates' weight. A promise is broken only for so many times as great a gain.
        surcharge: The first card pays so many times over for what it loses with open hands.
        point: What a point is roughly worth, in the unit of the stakes.
    """

    accuracy: float
    sweeps: float
    iterations: int
    least: float
    floor: float
    slack: float
    trust: float
    caution: float
    surcharge: float = 0.0
    point: float = 1.0

    def stop(self, size: int) -> Stop:
        """When the solve of a game of this size ends."""
        iterations = max(100, min(self.iterations, self.sweeps / size))
        return Stop(self.accuracy * self.point, int(iterations))


EXACT = Care(0.002, 1e8, 3000, least=0.001, floor=0.002, slack=0.002, trust=0.01, caution=10)
# A search's mix and promises rest on a sample, so they are trusted less. It also overrates a card
# that is meant to mislead: its opponent has few hands and few answers, and heeds every card.
SEARCHED = Care(
    0.01, 4e6, 1000, least=0.03, floor=0.002, slack=0.3, trust=0.3, caution=1, surcharge=2
)
# Most of a search's choices are ties, which an opponent may break otherwise. A low floor would read
# too much into his cards, and with a high one a smaller search will do. A seat's own floor must
# stay low: a mix is safe only for the range that it is really played with.
_READING_FLOOR, _READING_SHARE = 0.5, 0.5


def point_at(stakes: Stakes) -> float:
    """What a point is roughly worth. Au cent it is about one chance in a hundred."""
    return 1.0 if stakes.kind == FOR_POINTS or any(stakes.needs) else _PAYMENT_A_POINT


class Effort(NamedTuple):
    """The sizes of a solve.

    Attributes:
        stakes: What is played for.
        effort: As the user gives it. The work grows as its square root.
        reading: Whether the card is the opponent's, so that the solve only reads it.
    """

    stakes: Stakes
    effort: float
    reading: bool = False

    def _scale(self, cards: int) -> float:
        gone = HAND_SIZE - cards
        growth = _GROWTH**gone
        if self.stakes.kind == LAST_DEAL:
            growth = min(_LAST_DEAL_START * _LAST_DEAL_GROWTH**gone, _MOST_GROWTH)
        return math.sqrt(self.effort) * growth * (_READING_SHARE if self.reading else 1)

    def care(self, exact: bool) -> Care:
        """For the whole game, or for a search."""
        care = EXACT if exact else SEARCHED
        if self.reading and not exact:
            care = care._replace(floor=_READING_FLOOR)
        sweeps = care.sweeps * math.sqrt(self.effort)
        return care._replace(sweeps=sweeps, point=point_at(self.stakes))

    def exact_limits(self, cards: int, pairs: int) -> Limits | None:
        """What the whole game may take, or None if it is too large to be worth trying."""
        work = math.sqrt(self.effort) * (_ENDING_WORK if cards <= _ENDING else _EARLIER_WORK)
        # A pair of five-card hands takes some hundreds of values, and each card six times more.
        return Limits(work, _ROOM) if pairs * 500 * 6 ** (cards - _ENDING) <= work else None

    def most_hands(self, cards: int, own: int, other: int) -> int:
        """The most hands of a seat in a search. If one has few, the other may have more."""
        pairs = _PAIRS * self._scale(cards)
        return max(4, math.ceil(pairs / min(own, other, math.sqrt(pairs))))

    def most_valued(self, cards: int) -> int:
        """The most opposing hands against which a search values its first card."""
        return math.ceil(_VALUED * self._scale(cards))

    def breadth(self, cards: int) -> Breadth:
        """Of a search with so many cards a side."""
        point, lines = point_at(self.stakes), float(_MORE_LINES.get(cards, _LINES))
        return Breadth(lines, _MARGIN * lines * point, _GUESS * point, point)
