"""The crib, and how it is followed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Lines, Prose, shown
from cardsolve._core.errors import InputError
from cardsolve._core.files import checking_contents, parse_json, read_start
from cardsolve._core.notation import Text
from cardsolve._core.once import remember
from cardsolve._core.public import public
from cardsolve.piquet._crib.lines import LAST_LINE, LINES, Line, laid_out
from cardsolve.piquet._rules.cards import (
    ELDER,
    HAND_SIZE,
    SEATS,
    TALON_SIZE,
    Cards,
    in_order,
    read_hand,
    read_seat,
    without,
)
from cardsolve.piquet._rules.rules import ELDERS_SHARE, discard_text

SHIPPED = Path(__file__).parents[1] / "data" / "crib.json"
_MOST_BYTES = 100_000

DIRECTIONS = (
    "Elder keeps seven cards. Younger keeps four more than Elder took, so usually nine. Go down "
    "your list, and keep each holding that you have, unless that would make too many: then pass "
    "it over whole. A card that is already kept may be part of it, and is not counted twice. Throw "
    "what is left.",
    "Hold your longest suit on the left and your shortest on the right. Of two as long, the one "
    "with the higher top card goes first, or else the higher second card, and so on; if they are "
    "alike, the order is spades, hearts, diamonds, clubs. Where a line fits several holdings, try "
    "them from the left, and in one suit from the top. Try sets and pairs from aces down. A trio "
    "is exactly three of a rank, and two aces exactly two. Honours are A K Q J T.",
)


@public
class CribStep(NamedTuple):
    """A holding that a line of the crib finds in a hand.

    Attributes:
        line: The number of that line, from 1.
        words: What it says.
        cards: The holding.
        kept: Whether there was room for it.
        total: How many cards are kept after this step.

    Examples:
        >>> from cardsolve import piquet
        >>> step = piquet.crib().discard("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C").steps[0]
        >>> step.cards, step.kept, step.total
        (('AS', 'KS', 'QS', '8S', '7S'), True, 5)
    """

    line: int
    words: str
    cards: Cards
    kept: bool
    total: int


@public
@shown
@dataclass(frozen=True)
class CribDiscard:
    """What the crib throws from a hand, with the working. `print` shows it as the command does.

    Attributes:
        seat: Whose list was followed: "elder" or "younger".
        suits: The hand as the crib has it held, from left to right.
        room: How many cards he was to keep.
        steps: Each holding that was tried while there was room, or that was kept.
        discard: The cards to throw.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.crib().discard("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", "younger")
        <CribDiscard: '7H 8D 7C'>
    """

    seat: str
    suits: tuple[Cards, ...]
    room: int
    steps: tuple[CribStep, ...]
    discard: Cards

    def __repr__(self) -> str:
        return f"<CribDiscard: {discard_text(self.discard)!r}>"

    def _blocks(self) -> list[Block]:
        held = "  ".join(map(" ".join, self.suits))
        lines, last = [f"By the crib, {self.seat.title()} keeps {self.room} of {held}:"], 0
        for step in self.steps:
            if step.line != last:
                lines.append(_numbered(step.line, step.words))
            verdict = f"keep, which makes {step.total}" if step.kept else "no room"
            lines.append(f"      {' '.join(step.cards)}: {verdict}")
            last = step.line
        return [Lines([*lines, f"Throw {discard_text(self.discard)}."])]


@public
@shown
@dataclass(frozen=True)
class Crib:
    """For each seat, the holdings to keep, best first. `print` shows it with its directions.

    `crib` gives one. It is for a deal that is played for points.

    Attributes:
        elder: The words of Elder's lines. Single cards then fill any room that is left.
        younger: Those of Younger's.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.crib()
        <Crib: 12 holdings for Elder, and 8 for Younger>
    """

    elder: tuple[str, ...]
    younger: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Crib: {len(self.elder)} holdings for Elder, and {len(self.younger)} for Younger>"

    def discard(
        self, hand: Text, seat: str = "elder", *, elder_took: int | None = None
    ) -> CribDiscard:
        """Follow the crib with one hand, just as its words say.

        Args:
            hand: Twelve cards, as dealt.
            seat: "elder" or "younger".
            elder_took: For Younger, how many cards Elder took. By default 5.

        Returns:
            The cards to throw, and the working.

        Raises:
            InputError: If the hand is not twelve cards, or Elder cannot have taken so many.
        """
        cards, took = read_hand(hand), read_turn(seat, elder_took)
        room = cards_to_keep(took)
        kept, steps = follow(self._lines(took), cards, room)
        suits = tuple(laid_out(cards))
        return CribDiscard(seat_name(took), suits, room, steps, without(cards, kept))

    def _lines(self, elder_took: int) -> list[Line]:
        return [
            *(LINES[words] for words in (self.younger if elder_took else self.elder)),
            LAST_LINE,
        ]

    def _lists(self) -> dict[str, list[str]]:
        """Each seat's whole list, as it is printed."""
        return {
            seat: [line.words for line in self._lines(took)]
            for seat, took in zip(SEATS, (0, ELDERS_SHARE), strict=True)
        }

    def _blocks(self) -> list[Block]:
        lists = [
            Lines([f"{seat} keeps:", *(_numbered(*line) for line in enumerate(lines, 1))])
            for seat, lines in self._lists().items()
        ]
        return [*map(Prose, DIRECTIONS), *lists]


def _numbered(number: int, words: str) -> str:
    return f"{number:2}. {words}"


def read_turn(seat: object, elder_took: object) -> int:
    """Whose discard it is: for Younger's the cards that Elder took, and 0 for Elder's own."""
    if read_seat(seat) != ELDER:
        given = ELDERS_SHARE if elder_took is None else elder_took
        return whole_number("the cards that Elder took", given, 1, ELDERS_SHARE)
    if elder_took is not None:
        raise InputError("how many cards Elder took is for Younger's advice, not for Elder's own")
    return 0


def seat_name(elder_took: int) -> str:
    """The seat that discards, as tables and results spell it."""
    return SEATS[min(elder_took, 1)].lower()


def cards_to_keep(elder_took: int) -> int:
    """How many cards a seat keeps if it takes all that it may."""
    return HAND_SIZE - (TALON_SIZE - elder_took if elder_took else ELDERS_SHARE)


def follow(
    lines: Sequence[Line], cards: Cards, room: int, kept: Cards = ()
) -> tuple[Cards, tuple[CribStep, ...]]:
    """The cards that some lines keep, beginning with those `kept`, and the working."""
    layout, steps = laid_out(cards), []
    for number, line in enumerate(lines, 1):
        for holding in line.holdings(layout):
            new, free = without(holding, kept), room + line.extra - len(kept)
            if new and free > 0:
                fits = len(new) <= free
                if fits:
                    kept += new
                steps.append(CribStep(number, line.words, in_order(holding), fits, len(kept)))
    return kept, tuple(steps)


def crib_text(fitted: Crib) -> str:
    """A crib as it is shipped."""
    return json.dumps(vars(fitted), indent=1) + "\n"


@remember(1)
def _shipped() -> Crib:
    text = read_start(SHIPPED, _MOST_BYTES)
    with checking_contents(SHIPPED):
        stored = parse_json(text)
        elder, younger = (
            tuple(LINES[words].words for words in stored[seat.lower()]) for seat in SEATS
        )
    return Crib(elder, younger)


@public
def crib() -> Crib:
    """Get the crib for discarding: a short list for each seat, to follow at the table.

    Returns:
        The one that comes with cardsolve.

    Raises:
        FileError: If the installed file is damaged.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.crib().discard("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C").discard
        ('9H', '7H', 'JD', '8D', '7C')
    """
    return _shipped()
