"""What the study table draws, in one shape for every game.

The pages know no rules. A deal comes to them as a list of *frames*, each the table after one move,
with its cards, its words and what may be pressed. A frame is made from what one player knows. He
sits at the near side, and every pair has his part first.

A *face* is a rank and a suit, such as "TS". Words spell it as "10♠".
"""

import math
import re
from collections.abc import Sequence
from typing import Any, TypeVar

from cardsolve._answers import answer

Part = TypeVar("Part")
Names = tuple[str, str]
Address = dict[str, Any]  # The fields of a page's URL.

NEAR, FAR = 0, 1
BACK = "?"  # In place of a face that cannot be seen.
YOU = "You"
ANYBODY: Names = YOU, "Your opponent"
LEAST_SHARE = 0.005  # Any less would be printed as 0%.

_SYMBOLS = dict(zip("SHDC", "♠♥♦♣", strict=True))
_FACE = re.compile(r"\b([AKQJT2-9])([SHDC])\b")
_ANY_OF = {2: "Either", 3: "Any of the three", 4: "Any of the four", 5: "Any of the five"}
# The least cost of each grade, in points or in percentage points of a game.
_GRADES = {"a blunder": 4.0, "a mistake": 1.0, "an inaccuracy": 0.1}


@answer
class Player:
    """The plate at one side of the table."""

    name: str
    role: str  # His seat.
    points: int
    detail: str  # Said after the points, as "of 12".


@answer
class Move:
    """An entry in the move list."""

    side: int
    words: str
    phase: str  # The title of its row, as "Trick 2".
    spoken: bool  # Whether it is shown as speech, at his side of the table.
    notes: Sequence[str] = ()  # News that is worth keeping under the row.


@answer
class Choice:
    """An action that can be pressed: a card if it has a `face`, and otherwise a button."""

    action: str
    words: str
    meaning: str = ""
    face: str | None = None


@answer
class Marking:
    """An action that is made by marking from `least` to `most` cards of the near hand."""

    verb: str
    least: int
    most: int


@answer
class Pile:
    """Cards in the middle of the table. A trick has a place for each side, which may be empty."""

    label: str
    faces: Sequence[str | None]
    is_trick: bool = True
    winner: int | None = None


@answer
class Table:
    """Rows of text."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    note: str = ""


@answer
class Result:
    """How a deal ended, or with it the whole game."""

    title: str
    lines: Sequence[str]
    gained: Sequence[int]  # In the deal.
    winner: int | None
    is_final: bool = False


@answer
class Frame:
    """The table after a move.

    Attributes:
        steps: How many actions the deal has had. Some, such as a forced pass, get no frame.
        fresh: The near side's cards that he has just drawn.
        news: Sentences on the move.
        turn: The side that is to act, unless the deal is over.
        choices: What that side may press.
        question: The body of a request for advice here, if there is any to be had.
        played: The action that comes next, if it is the near side's and can be judged.
        calls: For each class of Piquet's declarations: its name, and what both sides said.
        count: For each part of the deal's count so far: its name, and both sides' points.
        reminders: What a careful player would remember.
        lead: How many points the near side is ahead, in a game that is graphed by them.
    """

    steps: int
    players: Sequence[Player]
    hands: Sequence[Sequence[str]]
    fresh: Sequence[str] = ()
    piles: Sequence[Pile] = ()
    stake: str = ""
    move: Move | None = None
    news: Sequence[str] = ()
    turn: int | None = None
    prompt: str = ""
    choices: Sequence[Choice] = ()
    marking: Marking | None = None
    question: dict[str, Any] | None = None
    played: str | None = None
    calls: Sequence[Sequence[str]] = ()
    count: Sequence[Sequence[object]] = ()
    reminders: Sequence[str] = ()
    lead: int | None = None
    result: Result | None = None


@answer
class Deal:
    """A deal or a round, with the address that opens it in its game's explorer."""

    title: str
    frames: list[Frame]
    address: Address | None = None


@answer
class Picker:
    """The pack from which a hand of some `size` is picked, starting with the cards `held`.

    It is in rows. Each card has a "name" as an address spells it, a "face", and its "copies".
    """

    pack: Sequence[Sequence[dict[str, object]]]
    size: int
    held: Sequence[str] = ()


@answer
class Line:
    """Deals in their order, from one side of the table.

    Attributes:
        game: Its name in a path, as "truc" or "piquet".
        first: How many earlier deals are left out, since the page has them.
        history: In an explorer, every action of its one deal.
        notice: What the user should know of how his request was read.
    """

    game: str
    names: Names
    deals: list[Deal]
    first: int = 0
    history: Sequence[str] = ()
    notice: str = ""
    picker: Picker | None = None


@answer
class Option:
    """One action in a piece of advice. Its `kind` gives its colour."""

    action: str
    words: str
    share: float
    value: str = ""
    kind: str = "highest"


@answer
class Range:
    """What the far side may hold: the chance of each card, in rows, and the likeliest hands."""

    caption: str
    cards: Sequence[Sequence[tuple[str, float | None]]]
    hands: Sequence[tuple[str, float]] = ()


@answer
class Cell:
    """One hand in the grid of all hands, with the change of address that takes it."""

    words: str
    mix: Sequence[Option]
    is_rare: bool
    is_own: bool
    address: Address


@answer
class Advice:
    """What to do at a frame, or at the far side's turn what he does.

    Attributes:
        measure: What the options' values are.
        is_discard: Whether the options are sets of cards, of which the first is always thrown.
        chance: The near side's of the whole game, if that is known.
        warning: What was assumed, if best play does not come here.
        reasons: Sentences that are shown at once. Those of `method` are folded away.
    """

    headline: str
    options: Sequence[Option]
    measure: str = ""
    is_discard: bool = False
    chance: float | None = None
    warning: str = ""
    reasons: Sequence[str] = ()
    method: Sequence[str] = ()
    tables: Sequence[Table] = ()
    range: Range | None = None
    grid: Sequence[Cell] = ()


@answer
class Verdict:
    """What an action cost beside the advice, as a review has it.

    Attributes:
        unit: What is written straight after a cost, as " points".
        grade: One of `_GRADES`, or "" for an action that is as good as the best.
        chances: Of the game, by the advice and after the action, if they are known.
    """

    words: str
    best: str
    cost: float
    unit: str
    grade: str
    error: float = 0.0
    chances: tuple[float, float] | None = None


def grade_of(cost: float) -> str:
    """The word for a cost."""
    return next((grade for grade, least in _GRADES.items() if cost >= least), "")


def near_first(by_seat: Sequence[Part], seat: int) -> tuple[Part, Part]:
    """A pair that is in the order of the seats, as the player in one of them sees it."""
    return by_seat[seat], by_seat[1 - seat]


def side_of(other: int, seat: int) -> int:
    """Where a seat is, for the player in `seat`."""
    return NEAR if other == seat else FAR


def with_suits(text: str) -> str:
    """Text of the library's, with each card such as "TS" written as "10♠"."""
    return _FACE.sub(lambda card: card[1].replace("T", "10") + _SYMBOLS[card[2]], text)


def does(name: str, deed: str) -> str:
    """A clause such as "You win the game" or "Ann wins the game"."""
    verb, space, rest = deed.partition(" ")
    return f"{name} {deed}" if name == YOU else f"{name} {verb}s{space}{rest}"


def counted(number: int, noun: str) -> str:
    """A number with its noun, as "1 point" or "2 points"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def capitalised(text: str) -> str:
    """Text with a capital first letter. `str.capitalize` would lower all the others."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    """The reverse, for words that go in the middle of a sentence."""
    return text[:1].lower() + text[1:]


def headline_of(options: Sequence[Option]) -> str:
    """A mix in one sentence."""
    taken = sorted(
        (each for each in options if each.share >= LEAST_SHARE), key=lambda each: -each.share
    )
    if len(taken) == 1:
        return f"{taken[0].words}."
    words = [uncapitalised(each.words) for each in taken]
    if math.isclose(taken[0].share, taken[-1].share, abs_tol=LEAST_SHARE):
        any_of = _ANY_OF.get(len(taken), "Any of these")
        *others, last = words[0], *(said.removeprefix("play ") for said in words[1:])
        return f"{any_of}: {', '.join(others)} or {last}."
    parts = (f"{said} {each.share:.0%}" for said, each in zip(words, taken, strict=True))
    return f"Mix: {', '.join(parts)}."


def cut_notice(kept: int, reason: str) -> str:
    """For a line that an explorer could follow only so far."""
    return f"The line is cut after {counted(kept, 'move')}: {reason}."
