"""The shipped crib, with its directions."""

import itertools
import json
from dataclasses import dataclass
from pathlib import Path

from cardsolve._core.display import Block, Lines, Prose, shown
from cardsolve._core.files import checking_contents, parse_json, read_start
from cardsolve._core.notation import Text
from cardsolve._core.once import remember
from cardsolve._core.public import public
from cardsolve.piquet._crib.follow import follow
from cardsolve.piquet._crib.lines import LAST_LINE, LINES, Line, laid_out
from cardsolve.piquet._crib.turn import read_turn, seat_name
from cardsolve.piquet._rules.cards import SEATS, Cards, read_hand, without
from cardsolve.piquet._rules.rules import ELDERS_SHARE, discard_text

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
        cards, took = read_hand(hand), read_turn(seat, elder_took)
        kept, _ = follow(self._lines(took), cards, took)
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
        >>> piquet.crib().discard("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C")
        ('9H', '7H', 'JD', '8D', '7C')
    """
    return _shipped()
