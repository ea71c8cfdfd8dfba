"""What a record says, once its wording has been read: entries, and the section for each deal.

However a line is worded, it comes to entries with one of the names below. "He took three" and
"younger takes: 3" are both `Entry(number, YOUNGER, TAKES, ...)`.
"""

import functools
from contextlib import AbstractContextManager
from dataclasses import Field, fields
from typing import NamedTuple

from cardsolve._core.filesystem import FilePath
from cardsolve._formats.notation import at_line, notice
from cardsolve.piquet._rules.forms import Form
from cardsolve.piquet._rules.several import classes_of

NumberedLines = list[tuple[int, str]]

# For the whole record.
VERSION, PLAYERS = "version", "players"
BLANCHE_SHOWN, SMALL_CARDS = "blanche shown", "small cards count"

# For a deal. The phases TALON, EXCHANGE and PLAY are names too, and so are the three classes.
DEAL, SCORE, COUNT = "deal", "score", "count"
HOLDS, CARTE_BLANCHE = "holds", "carte blanche"
DISCARDS, TAKES, DRAWS, SEES, TURNED_UP = "discards", "takes", "draws", "sees", "turned up"
COUNTED = "counted"  # One item of a count. For "Elder leads AS +1 makes 5", its text is "1 5".
RESULT, SO_FAR = "result", "so far"  # Every side's count: "Elder 24, Younger 7", perhaps "so far".

# Only clauses have these names. They are settled before a section is made.
IS = "is"  # "I am Elder".
SAYS = "says"  # A call or an answer that does not name its class.
LENGTHS_TIE = "the lengths tie"

NO = "no", "none", "nobody", ""  # Values that say so.


def switches_of(form: Form) -> dict[str, Field[bool]]:
    """The yes-or-no fields of a form's `Rules`, by the names of their lines.

    `SMALL_CARDS` is not among them, as it is read and written with the target.
    """
    named = {each.name.replace("_", " "): each for each in fields(classes_of(form).rules)}
    return {name: each for name, each in named.items() if each.type is bool and name != SMALL_CARDS}


@functools.cache
def settings_of(form: Form) -> tuple[str, ...]:
    """The names of the lines that are for a whole record."""
    return VERSION, PLAYERS, *switches_of(form)


class Clause(NamedTuple):
    """One thing that a line says, with its subject as worded: "Elder", "my partner", or ""."""

    subject: str
    name: str
    text: str


class Entry(NamedTuple):
    """One thing that a record says of a deal, with its line's number and the seat that it is of."""

    number: int
    seat: int | None
    name: str
    text: str


class Section:
    """The entries of one deal.

    Attributes:
        form: With the record's rule options.
        entries: In the record's order.
        author: The seat that "I" means, if the record tells.
    """

    def __init__(self, path: FilePath, form: Form, first_line: int) -> None:
        self.path, self.form, self._first_line = path, form, first_line
        self.entries: list[Entry] = []
        self.author: int | None = None
        self._doubts: list[tuple[int, str]] = []

    def named(self, *names: str) -> list[Entry]:
        """The entries with any of these names, of any seat."""
        return [entry for entry in self.entries if entry.name in names]

    def find(self, name: str, seat: int | None = None) -> Entry | None:
        """The first entry with a name and a seat."""
        return next((entry for entry in self.named(name) if entry.seat == seat), None)

    def label(self, name: str, seat: int | None = None) -> str:
        """An entry's name as a record spells it before the colon: "elder", "elder draws"."""
        if seat is None:
            return name
        who = self.form.seat_names[seat].lower()
        return who if name == HOLDS else f"{who} {name}"

    def at(self, entry: Entry | None) -> AbstractContextManager[None]:
        """Blame any error on an entry's line, or else on the deal's first."""
        return at_line(self.path, entry.number if entry else self._first_line)

    def doubt(self, entry: Entry | None, why: str) -> None:
        """Note that a line is read in a way that its author may not expect."""
        if entry:
            self._doubts.append((entry.number, why))

    def tell_doubts(self) -> None:
        """Give a notice for each doubt. They wait for this so that an error comes alone."""
        for number, why in sorted(self._doubts):
            notice(self.path, number, why)
