"""The abstraction of a public state: the whole game where that is small, and else a search.

A search has a sample of each range, takes touching cards as alike, and follows only the cards that
matter. The figures here are a judgement, meant to give most strength in the time that advice may
take. The benchmarks `piquet-search`, `piquet-endings` and `piquet-waits` measure the result.
"""

import contextlib
import math
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.loop import Stop
from cardsolve.piquet._hidden.pruning import EVERY_CARD, Breadth, Oracle
from cardsolve.piquet._hidden.ranges import (
    Buckets,
    PublicState,
    bucketed,
    by_seat,
    subsampled,
    unbucketed,
)
from cardsolve.piquet._hidden.subgame import (
    NO_LIMITS,
    Limits,
    Root,
    Subgame,
    TooLargeError,
    build_subgame,
)
from cardsolve.piquet._hidden.touching import (
    canonical_hands,
    concealing_weights,
    representatives_of,
    touching_groups,
)
from cardsolve.piquet._masks import card_matrix, union
from cardsolve.piquet._open.search import new_search_memory
from cardsolve.piquet._open.stakes import LAST_DEAL, Stakes, point_at
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.forms import ELDER, HAND_SIZE, YOUNGER

_ROOM = 4_000_000  # The most payoffs, and sequences of a seat, in a whole game.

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


class Tuning(NamedTuple):
    """How closely a subgame is solved, and how its solution is used.

    Attributes:
        accuracy: The exploitability that is asked for, in points.
        sweeps: The most work that may go into that: the subgame's size times the iterations.
        iterations: And the most iterations.
        threshold: A card that would be played less often than this is not played.
        tremble: The share of a player's cards that are taken to be slips, when ranges are updated.
        slack: The points that are added to every opt-out value.
        least_reach: The least weight of the believed range in the gadget, however unlikely its
            cards.
        gadget_weight: The weight that the opponent's hands may add in the gadget. One gets more
            than its opt-out value only if that gains so many times as much against the believed
            range.
        penalty: The first card pays so many times over for what it loses with open hands.
        point: What a point is roughly worth, in the unit of the stakes.
    """

    accuracy: float
    sweeps: float
    iterations: int
    threshold: float
    tremble: float
    slack: float
    least_reach: float
    gadget_weight: float
    penalty: float = 0.0
    point: float = 1.0

    def stop(self, size: int) -> Stop:
        """When the solve of a game of this size ends."""
        iterations = max(100, min(self.iterations, self.sweeps / size))
        return Stop(self.accuracy * self.point, int(iterations))


EXACT = Tuning(
    accuracy=0.002,
    sweeps=1e8,
    iterations=3000,
    threshold=0.001,
    tremble=0.002,
    slack=0.002,
    least_reach=0.01,
    gadget_weight=10,
)
# A search's mix and values rest on a sample, so they are trusted less. It also overrates a card
# that is meant to mislead: its opponent has few hands and few answers, and heeds every card.
SEARCHED = Tuning(
    accuracy=0.01,
    sweeps=4e6,
    iterations=1000,
    threshold=0.03,
    tremble=0.002,
    slack=0.3,
    least_reach=0.3,
    gadget_weight=1,
    penalty=2,
)
# Most of a search's choices are ties, which an opponent may break otherwise. A low tremble would
# read too much into his cards, and with a high one a smaller search will do. A seat's own tremble
# must stay low: a mix is safe only for the range that it is really played with.
_OPPONENTS_TREMBLE, _OPPONENTS_SHARE = 0.5, 0.5


class Effort(NamedTuple):
    """Sizes one solve, from the effort that the user asks for.

    Attributes:
        stakes: What is played for.
        effort: As the user gives it. The work grows as its square root.
        for_opponent: Whether the card is the opponent's, so that the solve only updates his range.
    """

    stakes: Stakes
    effort: float
    for_opponent: bool = False

    def _scale(self, cards: int) -> float:
        gone = HAND_SIZE - cards
        growth = _GROWTH**gone
        if self.stakes.kind == LAST_DEAL:
            growth = min(_LAST_DEAL_START * _LAST_DEAL_GROWTH**gone, _MOST_GROWTH)
        return math.sqrt(self.effort) * growth * (_OPPONENTS_SHARE if self.for_opponent else 1)

    def tuning(self, exact: bool) -> Tuning:
        """The tuning of the whole game, or of a search."""
        tuning = EXACT if exact else SEARCHED
        if self.for_opponent and not exact:
            tuning = tuning._replace(tremble=_OPPONENTS_TREMBLE)
        sweeps = tuning.sweeps * math.sqrt(self.effort)
        return tuning._replace(sweeps=sweeps, point=point_at(self.stakes))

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
        """How many cards a search follows, with so many cards a side."""
        point, lines = point_at(self.stakes), float(_MORE_LINES.get(cards, _LINES))
        return Breadth(lines, _MARGIN * lines * point, _GUESS * point, point)


class Abstraction(NamedTuple):
    """A subgame, and how real hands and cards map to it.

    Attributes:
        state: What it stands for.
        game: What is solved.
        buckets: By seat, the hands that are in it.
        representatives: By a card's bit, that of the touching card which the game plays for it.
        preference: By a card's bit. Cards with one representative are played in proportion to this.
        exact: Whether the game has every hand and every card.
        tuning: How it is to be solved and used.
    """

    state: PublicState
    game: Subgame
    buckets: tuple[Buckets, Buckets]
    representatives: Ints
    preference: Floats
    exact: bool
    tuning: Tuning


def _oracle(stakes: Stakes) -> Oracle:
    return Oracle(tablebase(), stakes, new_search_memory())


def _showing(state: PublicState, seat: int) -> Ints:
    return state.showing if seat == YOUNGER else np.zeros_like(state.ranges[ELDER].masks)


def _root(state: PublicState, buckets: tuple[Buckets, Buckets]) -> Root:
    elder, younger = buckets
    return Root(
        state.positions, younger.showing, state.led, (elder.range.hands, younger.range.hands)
    )


def _mask_of(bits: Ints) -> int:
    return union(1 << bits)


def whole_game(state: PublicState, stakes: Stakes, limits: Limits, tuning: Tuning) -> Abstraction:
    """The whole game from a state, or TooLargeError.

    It drops opt-out values that came from a search, whose errors would cost more than they save.
    """
    state = state.without_opt_outs() if state.searched else state
    root = state.root
    hands, others = root.ranges[root.seat].masks, root.ranges[1 - root.seat].masks
    representatives = representatives_of(hands, union(others))
    holders = card_matrix(hands).sum(axis=0)
    game = build_subgame(_oracle(stakes), root, root, _mask_of(representatives), EVERY_CARD, limits)
    elder, younger = (
        unbucketed(state.ranges[seat], _showing(state, seat)) for seat in (ELDER, YOUNGER)
    )
    # A card is played in place of its representative only if the very same hands hold both.
    preference = np.where(holders == holders[representatives], 1.0, 0.0)
    return Abstraction(state, game, (elder, younger), representatives, preference, True, tuning)


def sampled_game(state: PublicState, effort: Effort, keep: int | None = None) -> Abstraction:
    """A game with some of the hands and some of the lines, in which touching cards are alike.

    `keep` is the place of a hand in the mover's range that must be in it.
    """
    seat, size, led = state.root.seat, state.root.cards, state.led
    cards = [union(each.masks) for each in state.ranges]

    def buckets_of(side: int) -> Buckets:
        masks = state.ranges[side].masks
        alike = canonical_hands(masks & ~led, cards[1 - side]) | (masks & led)
        return bucketed(state.ranges[side], _showing(state, side), alike)

    own, other = buckets_of(seat), buckets_of(1 - seat)
    most = effort.most_hands(size, len(own.showing), len(other.showing))
    own = subsampled(own, most, keep)
    buckets = by_seat(seat, own, subsampled(other, most))
    wider = by_seat(seat, own, subsampled(other, max(most, effort.most_valued(size))))

    representatives, tuning = np.arange(32), effort.tuning(exact=False)
    for group in touching_groups(cards[seat], cards[1 - seat]):
        representatives[group] = group[0]
    game = build_subgame(
        _oracle(effort.stakes),
        _root(state, buckets),
        _root(state, wider),
        _mask_of(representatives),
        effort.breadth(size),
        NO_LIMITS,  # Its hands and its breadth bound it.
        tuning.penalty,
    )
    preference = concealing_weights(*state.ranges[seat].hands)
    return Abstraction(state, game, buckets, representatives, preference, False, tuning)


def abstraction_of(state: PublicState, effort: Effort) -> Abstraction:
    """The whole game if the effort allows it, and else a search."""
    pairs = math.prod(len(each.masks) for each in state.ranges)
    if limits := effort.exact_limits(state.root.cards, pairs):
        with contextlib.suppress(TooLargeError):
            return whole_game(state, effort.stakes, limits, effort.tuning(exact=True))
    return sampled_game(state, effort)
