"""Gather the lines of a record into its settings and its deals, under their standard names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, name_title, without_title
from cardsolve.piquet._records.forms import AU_CENT, RUBICON, check_form, split_form
from cardsolve.piquet._records.lines.counted import COUNT_RESULT
from cardsolve.piquet._records.lines.dialogue import Dialogue
from cardsolve.piquet._records.lines.entries import (
    SETTINGS,
    VERSION,
    entries_in,
    is_content,
    is_heading,
    with_hands_joined,
)
from cardsolve.piquet._records.lines.names import (
    AUTHOR,
    BLANCHE_CARDS,
    CARTE_BLANCHE,
    COUNTED,
    HANDS,
    NAMES,
    OPPONENT,
    PICKS,
    SUBJECT,
    TURNED_UP,
    Entries,
    Entry,
    Line,
    subject_named,
)
from cardsolve.piquet._records.lines.options import Options
from cardsolve.piquet._records.lines.sentences import HOLDS, IS, SAYS
from cardsolve.piquet._records.lines.sheet import read_sheet
from cardsolve.piquet._records.lines.sheet_grid import lines_with_sheet
from cardsolve.piquet._rules.cards import read_seat
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import PLAY, Rules
from cardsolve.piquet._rules.speech import in_figures
from cardsolve.piquet._rules.spelling import cards_spelt

FORMAT_VERSION = 1

_MOST_LINES = 1000  # Eight deals with every card on a line of its own are a third of this.
_MOST_LINES_AU_CENT = 5000
_REPEATABLE = PLAY, COUNTED, *PICKS
_SHOWING = re.compile(
    r"(elder|younger)[ ,;:]+(?:(?:and )?show(?:s|ed|ing)[ :]+)?(.+)", re.IGNORECASE
)
_SO_MANY_CARDS = re.compile(r"(?:all )?([0-9]{1,2}|no|a(?= card))(?: cards?)?")


class Sections(NamedTuple):
    """A record's lines, by deal and by name."""

    rules: Rules
    players: tuple[str, str] | None  # Their names. The first is Elder in the first deal.
    deals: list[Entries]


def _plain_value(name: str, value: str) -> str:
    """A value without its full stop, and with a number of cards in figures."""
    if value.count(".") == 1:
        value = value.removesuffix(".")
    if name.endswith(("takes", "discards")) and (
        number := _SO_MANY_CARDS.fullmatch(in_figures(value))
    ):
        return {"no": "0", "a": "1"}.get(number[1], number[1])
    return value


def _carte_blanche(value: str) -> list[Entry]:
    """Who announced it, and apart from that any cards that he showed."""
    if (showing := _SHOWING.fullmatch(value)) and cards_spelt(showing[2]):
        return [(CARTE_BLANCHE, showing[1]), (BLANCHE_CARDS, showing[2])]
    return [(CARTE_BLANCHE, value)]


class _Section:
    """The lines of one deal so far, which tell what later ones leave to be understood."""

    def __init__(self) -> None:
        self.entries: Entries = {}
        self._dialogue = Dialogue()
        self._author: int | None = None

    def _seat(self, subject: str) -> int:
        if subject in HANDS:
            return HANDS.index(subject)
        given = [seat for seat, name in enumerate(HANDS) if name in self.entries]
        if self._author is None and len(given) != 1:
            raise InputError(
                "it is not known who is meant; write Elder or Younger, or first say 'I am Elder'"
            )
        author = given[0] if self._author is None else self._author
        return author if subject == AUTHOR else 1 - author

    def _with_seats(self, text: str) -> str:
        def seat(subject: re.Match[str]) -> str:
            return HANDS[self._seat(subject_named(subject[0]))]

        return re.sub(SUBJECT, seat, text, flags=re.IGNORECASE)

    def _standard(self, name: str, value: str) -> Iterator[Entry]:
        """An entry with its seat and its class spelt out."""
        subject, _, verb = name.partition(" ")
        if subject not in (*HANDS, AUTHOR, OPPONENT):
            subject, verb = "", name
        if verb == IS:
            if subject in HANDS:
                raise InputError("write 'I am Elder' or 'I am Younger'")
            self._author = read_seat(value) ^ (subject == OPPONENT)
            return
        seat = self._seat(subject) if subject else None
        result = COUNT_RESULT.fullmatch(value) if name == COUNTED else None
        if verb in (SAYS, *CLASSES):
            yield from self._dialogue.hear(seat, None if verb == SAYS else verb, value)
        elif result and not result["so_far"] and not self.entries.keys() & {*HANDS}:
            yield "count", f"{result['elder']}-{result['younger']}"
        elif name in (PLAY, COUNTED):
            yield name, self._with_seats(value)
        elif verb == CARTE_BLANCHE:
            yield from _carte_blanche(value if seat is None else f"{HANDS[seat]} {value}".strip())
        elif seat is None or verb == TURNED_UP:
            yield verb, value
        elif verb in (HOLDS, ""):
            yield HANDS[seat], value
        elif (standard := f"{HANDS[seat]} {verb}") in NAMES:
            yield standard, value
        else:
            raise InputError("only Elder sees cards of the talon that he does not draw")

    def says_it_again(self, name: str, line: Line) -> bool:
        """Whether a deal's number or score is repeated before its cards, as under a title."""
        if name not in self.entries or self.entries.keys() - {"deal", "score"}:
            return False
        return re.findall("[0-9]+", self.entries[name][0].text) == re.findall("[0-9]+", line.text)

    def add(self, written: str, line: Line) -> None:
        for name, value in self._standard(written, _plain_value(written, line.text)):
            if name in self.entries and name not in _REPEATABLE:
                first = self.entries[name][0].number
                raise InputError(f"{name!r} is on line {first} too; start a new deal with 'deal 2'")
            self.entries.setdefault(name, []).append(Line(line.number, value))


def _named_lines(path: FilePath, lines: list[tuple[int, str]]) -> Iterator[tuple[str, Line]]:
    in_partie = any(is_heading(text) for _, text in lines)
    for number, text in without_title(path, lines, lambda text: is_content(text, in_partie)):
        with at_line(path, number):
            entries, rest = entries_in(text)
        if rest:
            name_title(path, number, rest)
        yield from ((name, Line(number, value)) for name, value in entries)


def check_version(text: str) -> None:
    """Refuse a record of a later format."""
    if text != str(FORMAT_VERSION):
        raise InputError(f"this cardsolve reads records of version {FORMAT_VERSION}, not {text!r}")


def read_sections(path: FilePath) -> Sections:
    """The settings, the players' names, and each deal's lines by name."""
    form, lines = split_form(path, lines_with_sheet(path), may_be_a_title=True)
    check_form(path, form or RUBICON, (RUBICON, AU_CENT))
    au_cent = form == AU_CENT
    if len(lines) > (most := _MOST_LINES_AU_CENT if au_cent else _MOST_LINES):
        raise InputError(f"{path} has over {most:,} lines, far more than a partie needs")
    options, sections = Options(path, au_cent), [_Section()]
    players, lines = read_sheet(path, with_hands_joined(options.take_au_cent(lines)), au_cent)
    for name, line in _named_lines(path, lines):
        with at_line(path, line.number):
            if name == VERSION:
                check_version(line.text)
            elif name in SETTINGS:
                options.take(name, line)
            elif not sections[-1].says_it_again(name, line):
                if name == "deal" and sections[-1].entries.keys() - {"score"}:
                    sections.append(_Section())
                sections[-1].add(name, line)
    if not sections[0].entries:
        raise InputError(f"{path} holds no deal; start with a hand, as in 'elder: AS KS ...'")
    return Sections(options.rules, players, [section.entries for section in sections])
