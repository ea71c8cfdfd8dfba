"""`solve_ending`: an ending in which each hand is hidden, and drawn from a range that both know."""

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._core.checks import amount, items_of, positive, whole_number
from cardsolve._core.display import Block, facts, shown
from cardsolve._core.errors import InputError
from cardsolve._core.memory import check_memory
from cardsolve._core.public import public
from cardsolve._formats.notation import Text
from cardsolve.piquet._advice.card_play import play_of
from cardsolve.piquet._advice.options import Advice
from cardsolve.piquet._blueprint.beliefs import Range, holding_chances
from cardsolve.piquet._hidden.abstraction import EXACT, whole_game
from cardsolve.piquet._hidden.ranges import PublicRange, PublicState
from cardsolve.piquet._hidden.resolving import solution_after, state_after
from cardsolve.piquet._hidden.solution import Solution
from cardsolve.piquet._hidden.subgame import Limits, TooLargeError
from cardsolve.piquet._masks import union
from cardsolve.piquet._open.open_hand import read_pique, read_tricks
from cardsolve.piquet._open.position import OpenPosition
from cardsolve.piquet._open.stakes import (
    COUNTS,
    FOR_POINTS,
    LAST_DEAL,
    Stakes,
    point_stakes,
    settlements,
)
from cardsolve.piquet._rules.forms import ELDER, HAND_SIZE, SEATS, YOUNGER, read_seat
from cardsolve.piquet._rules.pack import BIT, PACK, Cards, cards_in, mask_of, read_cards

if TYPE_CHECKING:
    import pyarrow


_LIMITS = Limits(work=3e8, room=20_000_000)  # About half a minute, and a gigabyte or two.
_BYTES_A_ROW = 48  # What a solve adds to its game.
_FINEST = 1e-6
_COLUMNS = "played", "seat", "hand", "card", "probability", "value", "reach"

_MOST_TOTAL = 100_000  # Payoffs are single-precision numbers.


class Question(NamedTuple):
    """An ending, checked.

    Attributes:
        ranges: Elder's and Younger's.
        position: With no declarations, and as few lead changes as there can have been.
        totals: Those of the partie so far, if this is its last deal.
    """

    ranges: tuple[Range, Range]
    position: OpenPosition
    totals: tuple[int, int] | None

    @property
    def cards(self) -> int:
        """How many each seat holds."""
        return int(self.ranges[ELDER].masks[0]).bit_count()

    def state(self) -> PublicState:
        """The public state before its first card."""
        elder, younger = map(PublicRange.of, self.ranges)
        return PublicState((self.position,), np.zeros_like(younger.masks), 0, (elder, younger))

    def stakes(self) -> Stakes:
        """Its stakes. The kernels count the whole play, so the earlier tricks are taken off."""
        elder, younger = self.position.won, HAND_SIZE - self.cards - self.position.won
        if self.position.leader == YOUNGER:
            elder += 1  # For the lead that he lost.
        if self.totals is None:
            return Stakes(point_stakes().payoffs - (elder - younger), FOR_POINTS)
        payoffs = settlements(self.totals[ELDER] - elder, self.totals[YOUNGER] - younger, COUNTS)
        return Stakes(payoffs.astype(np.float32), LAST_DEAL)

    def unit(self, seat: int) -> str:
        """The unit of a seat's values."""
        if self.totals is None:
            return f"{SEATS[seat]}'s points from here less {SEATS[1 - seat]}'s"
        return f"the final payment to {SEATS[seat]}"


def _read_range(given: Any, seat: int) -> Range:
    """A user's range. A hand that is listed twice has both weights, and one of none is dropped."""
    weights: dict[int, float] = {}
    for hand, weight in given.items() if isinstance(given, Mapping) else [(given, 1)]:
        cards = read_cards(hand, f"hand of {SEATS[seat]}")
        mask = mask_of(cards)
        weights[mask] = weights.get(mask, 0) + amount(f"the weight of {' '.join(cards)}", weight)
    most = max(weights.values(), default=0)
    if not 0 < most < math.inf:
        raise InputError(f"{SEATS[seat]}'s range needs a hand with a finite weight above 0")
    shares = {mask: weight / most for mask, weight in sorted(weights.items()) if weight}
    chances = np.maximum(list(shares.values()), 1e-30)  # So that no line's chance rounds to 0.
    return Range(np.array(list(shares), np.int64), chances / chances.sum())


def _cards_a_side(elder: Range, younger: Range) -> int:
    sizes = np.unique(np.bitwise_count(np.concatenate([elder.masks, younger.masks]))).tolist()
    if len(sizes) > 1 or not 1 <= sizes[0] <= HAND_SIZE:
        raise InputError(
            f"the hands have {' and '.join(map(str, sizes))} cards, and must all have the same "
            f"number, from 1 to {HAND_SIZE}"
        )
    if both := union(elder.masks) & union(younger.masks):
        raise InputError(
            f"{cards_in(both)[0]} is in both ranges; the hands are drawn independently, so a card "
            "may be in only one"
        )
    return int(sizes[0])


def question_of(
    elder: object,
    younger: object,
    leader: object,
    elder_tricks: object,
    counted: object,
    totals: object,
) -> Question:
    """The arguments of `solve_ending`, checked."""
    ranges = _read_range(elder, ELDER), _read_range(younger, YOUNGER)
    cards, seat = _cards_a_side(*ranges), read_seat(leader)
    played = HAND_SIZE - cards
    won = read_tricks("Elder", "elder_tricks", elder_tricks, cards, seat == ELDER, counted)
    if not (won, played - won)[seat] and (played or seat == YOUNGER):
        raise InputError(
            f"{SEATS[seat]} cannot be on lead, as he has won none of the {played} tricks so far; "
            "check leader and elder_tricks"
        )
    pique, both = read_pique(counted, won, cards, *SEATS), None
    if totals is not None:
        given = items_of(totals, "totals are Elder's and Younger's, such as (95, 88)", 2)
        first, second = (whole_number("a total", each, 0, _MOST_TOTAL) for each in given)
        both = first, second
    return Question(ranges, OpenPosition(0, 0, seat, won, seat, pique, 0, 0), both)


class _Solver:
    """The `Start` of an ending, for continual re-solving. Every state is solved whole."""

    def __init__(self, question: Question, exploitability: float) -> None:
        self.question, self._exploitability = question, exploitability

    def first(self) -> PublicState:
        return self.question.state()

    def solve(self, state: PublicState) -> Solution:
        accuracy, least = self._exploitability, min(self._exploitability, EXACT.threshold)
        tuning = EXACT._replace(accuracy=accuracy, threshold=least, tremble=least, slack=least)
        is_first = state.root.cards == self.question.cards and not state.led
        if is_first:
            tuning = tuning._replace(sweeps=math.inf, iterations=200_000)
        try:
            abstraction = whole_game(state, self.question.stakes(), _LIMITS, tuning)
        except TooLargeError:
            hands = " and ".join(f"{len(each.masks):,}" for each in state.ranges)
            raise InputError(
                f"an ending of {state.root.cards} cards a side, with {hands} hands, is too large "
                f"to solve exactly: the limit is {_LIMITS.work:,.0f} open-hand values, or "
                f"{_LIMITS.room:,.0f} rows. Give fewer cards or hands, or use piquet.advise, "
                "which searches"
            ) from None
        check_memory("solving this ending", _BYTES_A_ROW * abstraction.game.size)
        return Solution(abstraction, job="Piquet ending" if is_first else None)


@public
@shown
class Ending:
    """An ending with hidden cards, solved. `solve_ending` makes one.

    Attributes:
        value: What Elder expects when both play as solved.
        lower: What his strategy guarantees him against an exact best response.
        upper: The most that an exact best response gets him against Younger's strategy.
        exploitability: Half the distance between the bounds. At 0 the play is an equilibrium.
        unit: The unit of those four.

    Examples:
        >>> from cardsolve import piquet
        >>> elder, younger = {"AS 7H": 1, "AS 7D": 1}, {"8H 8D": 1}
        >>> piquet.solve_ending(elder, younger, elder_tricks=10)
        <Ending: 26.5000, bounds 26.5000 to 26.5000>
    """

    def __init__(self, solver: "_Solver") -> None:
        self._solver = solver
        certified = solution_after(solver, ()).certified
        self.value, self.lower, self.upper = certified.value, certified.lower, certified.upper
        self.exploitability = max(0.0, certified.exploitability)
        self.unit = solver.question.unit(ELDER)

    def __repr__(self) -> str:
        return f"<Ending: {self.value:.4f}, bounds {self.lower:.4f} to {self.upper:.4f}>"

    def _blocks(self) -> list[Block]:
        lines = [
            ("Value", f"{self.value:.4f} ({self.unit})"),
            ("Bounds", f"{self.lower:.4f} to {self.upper:.4f}"),
            ("Exploitability", f"{self.exploitability:.2e}"),
        ]
        return [facts(lines)]

    def advise(self, hand: Text, played: Text = "") -> Advice:
        """Advise the seat that is to play. Each later card is solved again, safely.

        Args:
            hand: The cards that it holds now.
            played: The cards played since the ending began, in order.

        Returns:
            Every legal card, with how often to play it and its value to that seat.

        Raises:
            InputError: If no hands of the ranges can play those cards, or leave that hand.
        """
        cards, held = read_cards(played, "play"), mask_of(read_cards(hand, "hand"))
        if len(cards) >= 2 * self._solver.question.cards:
            raise InputError("the ending is over, so there is nothing to advise")
        state = state_after(self._solver, cards)
        seat = state.root.seat
        if held not in state.ranges[seat].masks:
            raise InputError(
                f"{SEATS[seat]} is to play, and no hand of his range has "
                f"{' '.join(cards_in(held)) or 'no cards'} left"
            )
        play = play_of(solution_after(self._solver, cards), held)
        return Advice(
            phase="play",
            options=tuple(play.options),
            unit=self._solver.question.unit(seat),
            note=play.note,
            hands=len(play.opposing.masks),
            opponent=holding_chances(play.opposing, cards),
            description=f"{SEATS[seat]} holds {' '.join(cards_in(held))}, and is to play.",
            seat=SEATS[seat].lower(),
            method=play.method,
            exploitability=play.exploitability,
        )

    def table(self, least: float = 1e-4) -> "pyarrow.Table":
        """List the solved play, with a row for each card of each hand in each position.

        Args:
            least: Leave out lines of play that are less likely than this.

        Returns:
            The columns `played`, `seat`, `hand` and `card`; the card's `probability`, and its
            `value` to that seat; and `reach`, the chance of that hand and those cards so far. The
            last trick is left out.

        Raises:
            InputError: If `least` is not above 0 and at most 1.
        """
        import pyarrow

        first = solution_after(self._solver, ())
        chances = [each.chances for each in first.state.ranges]
        rows = list(self._rows(first, (), chances, positive("least", least, 1)))
        kinds = [pyarrow.string()] * 4 + [pyarrow.float64()] * 3
        listed = [dict(zip(_COLUMNS, row, strict=True)) for row in rows]
        return pyarrow.Table.from_pylist(listed, pyarrow.schema(zip(_COLUMNS, kinds, strict=True)))

    def _rows(
        self, solution: Solution, played: Cards, reach: list[Floats], least: float
    ) -> Iterator[tuple[Any, ...]]:
        """The rows of a position and all after it. `reach` is by seat and hand, with no tremble."""
        state = solution.state
        seat, cards = state.root.seat, state.root.cards
        if cards == 1:
            return
        masks, opposing = state.ranges[seat].masks, reach[1 - seat].sum()
        onward: dict[str, Floats] = {}
        for place in np.flatnonzero(reach[seat]).tolist():
            hand = int(masks[place])
            chances, values = solution.probabilities(hand), solution.values(hand)
            where = " ".join(played), SEATS[seat].lower(), " ".join(cards_in(hand))
            for card in (card for card in cards_in(hand) if BIT[card] in chances):
                chance = chances[BIT[card]]
                yield *where, card, chance, values[BIT[card]], reach[seat][place] * opposing
                onward.setdefault(card, np.zeros(len(masks)))[place] = reach[seat][place] * chance
        for card in (card for card in PACK if card in onward):
            if onward[card].sum() * opposing >= least:
                after, later = solution.after(BIT[card]), reach.copy()
                later[seat] = onward[card][state.ranges[seat].can_play(1 << BIT[card], state.led)]
                if after.root.cards > 1:
                    yield from self._rows(self._solver.solve(after), (*played, card), later, least)


@public
def solve_ending(
    elder: Mapping[str, float] | Text,
    younger: Mapping[str, float] | Text,
    *,
    leader: int | str = "elder",
    elder_tricks: int | None = None,
    counted: int | None = None,
    totals: tuple[int, int] | None = None,
    exploitability: float = 1e-3,
) -> Ending:
    """Solve the last tricks of a deal by CFR, with both hands hidden.

    Each seat's hand is drawn from its own range, independently, and both know both ranges.

    Args:
        elder: His range: each hand that he may hold, with a weight. Or one hand, if it is known.
        younger: His range. No card may be in both.
        leader: Who is to lead: "elder" or "younger".
        elder_tricks: The tricks that Elder has won so far. They may be left out only where they
            can be told: with eleven or twelve cards, or with `counted`.
        counted: If Elder has won every trick and Younger has counted nothing, Elder's count in
            this deal before the next lead. The value then includes any pique still to be made.
        totals: In the last deal of a partie, Elder's total and Younger's with all that they have
            counted so far. The value is then the final payment.
        exploitability: Solve until the bounds are within this of their middle.

    Returns:
        The value with its bounds, and the play that gets it.

    Raises:
        InputError: If the hands differ in size, the ranges share a card, the tricks are needed
            and not given or do not fit the hands, or the ending is too large.

    Examples:
        >>> from cardsolve import piquet
        >>> elder, younger = {"AS 7H": 1, "AS 7D": 1}, {"8H 8D": 1}
        >>> ending = piquet.solve_ending(elder, younger, elder_tricks=10)
        >>> ending.advise("AS 7H").best  # It makes Younger guess what to keep.
        'AS'
        >>> ending.value  # Half of the time he guesses wrong, and Elder makes the capot.
        26.5
    """
    question = question_of(elder, younger, leader, elder_tricks, counted, totals)
    if (accuracy := positive("exploitability", exploitability, math.inf)) < _FINEST:
        raise InputError(
            f"exploitability {accuracy:g} is finer than the {_FINEST:g} that is offered"
        )
    return Ending(_Solver(question, accuracy))
