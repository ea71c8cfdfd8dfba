"""The crib: a list of holdings to keep in the exchange, and how a player follows it.

Here and in the blueprint, `elder_took` says whose turn it is to discard. It is 0 for Elder, and for
Younger the number of cards that Elder took.
"""

import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Lines, Prose, shown
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import read_start
from cardsolve._core.memo import memoise
from cardsolve._core.public import public
from cardsolve._formats.archive import checking_contents, parse_json
from cardsolve._formats.notation import Text
from cardsolve.piquet._crib.lines import LAST_LINE, LINES, Line, laid_out
from cardsolve.piquet._rules.actions import discard_text
from cardsolve.piquet._rules.forms import (
    ELDER,
    ELDERS_SHARE,
    HAND_SIZE,
    SEATS,
    TALON_SIZE,
    read_hand,
    read_seat,
)
from cardsolve.piquet._rules.pack import Cards, in_order, without

SHIPPED = Path(__file__).parents[1] / "data" / "crib.json"
_MOST_BYTES = 100_000

DIRECTIONS = (
    "Elder keeps seven cards. Younger keeps four more than Elder took, so usually nine. Go down "
    "your list, and keep each holding that you have, unless that would make too many: then pass "
    "it over whole. A card that is already kept may be part of it, and is not counted twice. Throw "
    "what is left. Some lines let you keep more and take fewer, but Elder must throw one card.",
    "Hold your longest suit on the left and your shortest on the right. Of two as long, the one "
    "with the higher top card goes first, or else the higher second card, and so on; if they are "
    "alike, the order is spades, hearts, diamonds, clubs. Where a line fits several holdings, try "
    "them from the left, and in one suit from the top. Try sets and pairs from aces down. A trio "
    "is exactly three of a rank, and two aces exactly two. Honours are A K Q J T. A quint is a "
    "sequence of five, a sixième of six and a septième of seven. A line that starts 'With' is only "
    "for a hand that has that holding, or a longer one. Cards count 30 if they would score that "
    "or more in the declarations, with every call good.",
)


def read_turn(seat: int, elder_took: object) -> int:
    """A seat's `elder_took`, from a user's argument."""
    if seat != ELDER:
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


def most_to_keep(elder_took: int, extra: int) -> int:
    """How many it may keep by a line that allows `extra` cards. Elder must throw one."""
    return min(cards_to_keep(elder_took) + extra, HAND_SIZE if elder_took else HAND_SIZE - 1)


class Step(NamedTuple):
    """A holding that a line found while there was still room."""

    line: int  # From 1.
    holding: Cards
    fits: bool
    total: int  # The cards kept after it.


def follow(lines: Sequence[Line], cards: Cards, elder_took: int) -> tuple[Cards, list[Step]]:
    """Go down a crib's lines with a hand. Return the cards kept, and the steps taken."""
    kept: Cards = ()
    layout, steps = laid_out(cards), []
    for number, line in enumerate(lines, 1):
        for holding in line.holdings(layout):
            new, free = without(holding, kept), most_to_keep(elder_took, line.extra) - len(kept)
            if new and free > 0:
                fits = len(new) <= free
                if fits:
                    kept += new
                steps.append(Step(number, in_order(holding), fits, len(kept)))
    return kept, steps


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
        <Crib: 22 holdings for Elder, and 17 for Younger>
    """

    elder: tuple[str, ...]
    younger: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Crib: {len(self.elder)} holdings for Elder, and {len(self.younger)} for Younger>"

    def discard(self, hand: Text, seat: str = "elder", *, elder_took: int | None = None) -> Cards:
        """Follow the crib with one hand, just as its words say.

        Args:
            hand: Twelve cards, as dealt.
            seat: "elder" or "younger".
            elder_took: For Younger, how many cards Elder took. By default 5.

        Returns:
            The cards to throw. `look_up` also gives the working.

        Raises:
            InputError: If the hand is not twelve cards, or Elder cannot have taken so many.
        """
        return self._discard(read_hand(hand), read_turn(read_seat(seat), elder_took))

    def _discard(self, cards: Cards, elder_took: int) -> Cards:
        kept, _ = follow(self._lines(elder_took), cards, elder_took)
        return without(cards, kept)

    def _working(self, cards: Cards, elder_took: int) -> tuple[str, ...]:
        """How `discard` comes to its answer, in lines of text."""
        lines = self._lines(elder_took)
        kept, steps = follow(lines, cards, elder_took)
        held = "  ".join(map(" ".join, laid_out(cards)))
        text = [f"By the crib alone, {seat_name(elder_took).title()} keeps {len(kept)} of {held}:"]
        for number, tried in itertools.groupby(steps, lambda step: step.line):
            text.append(_numbered(number, lines[number - 1].words))
            for step in tried:
                verdict = f"keep, which makes {step.total}" if step.fits else "no room"
                text.append(f"      {' '.join(step.holding)}: {verdict}")
        return *text, f"Throw {discard_text(without(cards, kept))}."

    def _lines(self, elder_took: int) -> list[Line]:
        chosen = self.younger if elder_took else self.elder
        return [*(LINES[words] for words in chosen), LAST_LINE]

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


def crib_text(fitted: Crib) -> str:
    """A crib as the JSON of its shipped file."""
    return json.dumps(vars(fitted), indent=1) + "\n"


@memoise(1)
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
        >>> piquet.crib().discard("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C")
        ('9H', '7H', 'JD', '8D', '7C')
    """
    return _shipped()
