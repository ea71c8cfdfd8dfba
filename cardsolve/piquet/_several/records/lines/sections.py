"""Gather the lines of a record into its settings and its deals, with every seat and class named."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.display import is_printable
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, record_lines, without_title
from cardsolve.piquet._records.forms import RUBICON, NumberedLines, check_form, split_form
from cardsolve.piquet._records.lines.entries import VERSION
from cardsolve.piquet._records.lines.names import COUNTED
from cardsolve.piquet._records.lines.sentences import HOLDS, IS, SAYS
from cardsolve.piquet._rules.cards import HAND_SIZE
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import PLAY
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._several.records.lines.dialogue import Dialogue
from cardsolve.piquet._several.records.lines.entries import (
    BLANCHE_SHOWN,
    DEAL,
    PARTNER,
    PLAYERS,
    SCORE,
    SETTINGS,
    Written,
    entries_in,
    is_content,
    with_hands_joined,
)
from cardsolve.piquet._several.records.lines.subjects import is_a_side, is_relative, seat_meant
from cardsolve.piquet._several.rules.form import FORMS, Form, Rules, form_named

FORMAT_VERSION = 1

_MOST_LINES = 5000  # Twenty deals, with every card and count on a line, are under half of this.
_LONGEST_HAND = 500  # Characters.
_LONGEST_NAME = 40
_REPEATABLE = PLAY, COUNTED, *CLASSES
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


class Entry(NamedTuple):
    """One thing that a record says, on the line of this number."""

    number: int
    seat: int | None
    name: str
    text: str


# A line that is read in a way that its author may not expect, and why.
Doubt = tuple[Entry | None, str]


class Section:
    """The entries of one deal.

    Attributes:
        author: The seat that "I" means, if the deal tells.
        entries: In the record's order.
    """

    def __init__(self, path: FilePath, form: Form, lines: Sequence[tuple[int, Written]]) -> None:
        self.path, self.form = path, form
        self.author = self._author_in(lines)
        self.entries: list[Entry] = []
        self._first_line, self._dialogue = lines[0][0], Dialogue(form)
        for number, written in lines:
            with at_line(path, number):
                self._add(number, written)

    def _author_in(self, lines: Sequence[tuple[int, Written]]) -> int | None:
        """The seat that the author says is his, or else the one whose hand alone is given."""
        seats: dict[str, list[int]] = {IS: [], HOLDS: []}
        for number, (subject, name, value) in lines:
            if name in seats and not is_relative(subject):
                with at_line(self.path, number):
                    seat = seat_meant(self.form, subject, None)
                    is_partner = (name, value) == (IS, PARTNER)
                    seats[name].append(seat_meant(self.form, PARTNER, seat) if is_partner else seat)
                    if len({*seats[IS]}) > 1:
                        raise InputError(f"you are already {self.form.seat_names[seats[IS][0]]}")
        return next(iter(seats[IS]), seats[HOLDS][0] if len(seats[HOLDS]) == 1 else None)

    def _add(self, number: int, written: Written) -> None:
        subject, name, text = written
        seat = seat_meant(self.form, subject, self.author) if subject else None
        if subject and is_a_side(subject) and name != COUNTED:
            raise InputError(f"{quoted(subject)} is two players; name the seat")
        if seat is not None and name in (SAYS, *CLASSES):
            heard = self._dialogue.hear(seat, None if name == SAYS else name, text)
            self.entries += [Entry(number, seat, kind, words) for kind, words in heard]
            return
        if name not in (*_REPEATABLE, IS) and (earlier := self.find(name, seat)):
            who = "" if seat is None else self.form.seat_names[seat].lower()
            label = f"{who} {name * (name != HOLDS)}".strip()
            raise InputError(
                f"{label!r} is on line {earlier.number} too; start a new deal with 'deal 2'"
            )
        self.entries.append(Entry(number, seat, name, text))

    def named(self, *names: str) -> list[Entry]:
        """The entries with any of these names, of any seat."""
        return [entry for entry in self.entries if entry.name in names]

    def find(self, name: str, seat: int | None = None) -> Entry | None:
        """The first entry with a name and a seat."""
        return next((entry for entry in self.named(name) if entry.seat == seat), None)

    def at(self, entry: Entry | None) -> AbstractContextManager[None]:
        """Lay any complaint to an entry's line, or else to the deal's first."""
        return at_line(self.path, entry.number if entry else self._first_line)


class Sections(NamedTuple):
    """A record's settings, and its entries by deal."""

    form: Form
    rules: Rules
    players: tuple[str, ...]  # In the order of play in deal 1. Empty unless they are named.
    deals: list[Section]


def _is_of_two_hands(lines: NumberedLines) -> bool:
    texts = [text[:_LONGEST_HAND] for _, text in lines]
    hands = (re.match(r"elder\s*:(.*)", text, re.IGNORECASE) for text in texts)
    return any(re.match(r"younger\b", text, re.IGNORECASE) for text in texts) or any(
        hand and cards_spelt(hand[1]) == HAND_SIZE for hand in hands
    )


def _form_of(path: FilePath, named: str | None, wanted: object, lines: NumberedLines) -> Form:
    """The form that a record names or its reader wants. A two-hand record need not name its own."""
    accepted = [*FORMS] if wanted is None else [form_named(wanted).name]
    if named is None and _is_of_two_hands(lines):
        named = RUBICON
    if named is None and len(accepted) > 1:
        raise InputError(
            f"{path} does not name its form; start it with 'game: normand' or 'game: voleur'"
        )
    check_form(path, named or accepted[0], accepted)
    return FORMS[named or accepted[0]]


def _read_players(form: Form, text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in re.split(r",? and |[,;]", text))
    is_plain = all(0 < len(name) <= _LONGEST_NAME and is_printable(name) for name in names)
    if not is_plain or not len(names) == len({name.lower() for name in names}) == form.seats:
        raise InputError(
            f"{form.title} takes {form.seats} different names, with commas between them and "
            f"Elder's first, not {quoted(text)}"
        )
    return names


class _Settings:
    """The lines that are for the whole record."""

    def __init__(self, form: Form, blanche_shown: bool) -> None:
        self._form, self._given = form, dict[str, int]()
        self.blanche_shown, self.players = blanche_shown, tuple[str, ...]()

    def read(self, number: int, name: str, text: str) -> None:
        if self._given.setdefault(name, number) != number:
            raise InputError(f"{name!r} is on line {self._given[name]} too")
        if name == VERSION and text != str(FORMAT_VERSION):
            raise InputError(
                f"this cardsolve reads records of version {FORMAT_VERSION}, not {quoted(text)}"
            )
        if name == PLAYERS:
            self.players = _read_players(self._form, text)
        if name == BLANCHE_SHOWN:
            if text.lower() not in _YES_OR_NO:
                raise InputError(f"{name} is yes or no, not {quoted(text)}")
            if self.blanche_shown and not _YES_OR_NO[text.lower()]:
                raise InputError("the record is played without --blanche-shown")
            self.blanche_shown = _YES_OR_NO[text.lower()]


def _written(path: FilePath, form: Form, lines: NumberedLines) -> Iterator[tuple[int, Written]]:
    lines = with_hands_joined(form, lines)
    for number, text in without_title(path, lines, lambda text: is_content(form, text)):
        with at_line(path, number):
            entries = entries_in(form, text)
        yield from ((number, entry) for entry in entries)


def read_sections(path: FilePath, wanted: object, blanche_shown: bool) -> Sections:
    """Read a record of the form that is wanted, or of either if that is None.

    `blanche_shown` sets that rule for a record that does not mention it.
    """
    lines = record_lines(path)
    if len(lines) > _MOST_LINES:
        raise InputError(f"{path} has over {_MOST_LINES:,} lines, far more than a game needs")
    named, lines = split_form(path, lines)
    form = _form_of(path, named, wanted, lines)
    settings, deals = _Settings(form, blanche_shown), list[list[tuple[int, Written]]]([[]])
    for number, entry in _written(path, form, lines):
        if entry.name in SETTINGS:
            with at_line(path, number):
                settings.read(number, entry.name, entry.value)
            continue
        if entry.name == DEAL and any(each.name not in (SCORE, IS) for _, each in deals[-1]):
            deals.append([])
        deals[-1].append((number, entry))
    if not deals[0]:
        raise InputError(f"{path} holds no deal; start with a hand, as in 'elder: AS KS ...'")
    sections = [Section(path, form, entries) for entries in deals]
    return Sections(form, Rules(settings.blanche_shown), settings.players, sections)
