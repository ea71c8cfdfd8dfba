"""A score sheet at the top of a two-hand record: the players' names, and a line for each deal.

Its columns are the players', who change seats after each deal. It is turned into the `deal` and
`count` lines that say the same by seat.
"""

import itertools
import re
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.display import is_printable
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.notation import DASH, at_line, name_title, notice
from cardsolve.piquet._records.entries import NumberedLines
from cardsolve.piquet._records.parsing import (
    SHEET_FORMS,
    gives_a_score,
    heading_in,
    is_setting,
    looks_like_content,
)
from cardsolve.piquet._records.subjects import AUTHOR, OPPONENT

Names = tuple[str, str]
Pair = tuple[int, int]

MOST_LINES_ABOVE = 15  # Of a title, above the first row.

_LONGEST_LINE = 200  # Characters.
_LEAST_IN_A_DEAL = 13  # Twelve leads and the last trick.
_ENOUGH_TO_SUSPECT = 3  # Rows that only rise, and so may be running totals.
_SEATS = ["elder", "younger"]

_FLAGS = re.IGNORECASE | re.VERBOSE
_MARKS = rf"(?: [\s,;|:/\"] | {DASH}(?=\s) | (?<=[0-9]){DASH} )+"
_GAP = rf"{_MARKS} (?: to {_MARKS} )?"
# Many scripts need marks and joiners between their letters, which `\w` leaves out.
_LETTER = r"(?: [^\W\d] | (?!\w) [\u0300-\u1dff\u200c\u200d] )"
_A_DEAL = "deal|round|hand"
_SUBJECT = rf"\b(?a:{'|'.join(map(re.escape, [*_SEATS, *OPPONENT, *AUTHOR]))})\b"
# A name has no figures, and does not start like a sentence of a deal, such as "Elder holds ...".
_NAME = rf"""(?! (?:deal|score|total)s?\b | {_SUBJECT} (?:['\u2019]|\ +[^\W\d]) )
    [^\W\d] (?: (?:{_LETTER}|['\u2019.\ -])*? {_LETTER} )?"""
_POINTS = rf"""(?: (?P<first_name> {_NAME} ) [\s:=]+ )? (?P<first> [0-9]{{1,4}} ) {_GAP}
    (?: (?P<second_name> {_NAME} ) [\s:=]+ )? (?P<second> [0-9]{{1,4}} )"""
# By whether a sheet may have over nine rows. Where it may not, a date is not taken for one.
_ROWS = {
    is_long: re.compile(
        rf"""(?: (?:(?:{_A_DEAL})\s*)? (?P<deal>{number}) (?:st|nd|rd|th)? (?:\s+(?:{_A_DEAL}))?
        (?:[.)]\s*|{_GAP}) )? {_POINTS} \.?""",
        _FLAGS,
    )
    for is_long, number in {False: "[0-9]", True: "[0-9]{1,3}"}.items()
}
_TOTALS = re.compile(
    rf"""(?:totals?|sum) {_GAP} {_POINTS}
    (?: \. (?: \ (?:winner:|deals\ left:|the\ partie\ is\ drawn) .* )? )?""",
    _FLAGS,
)
_SEATING = re.compile(
    rf"""(?: deal \s* (?P<deal>[0-9]) \W+ )? (?!(?:i|you|he|she)\b) (?:
        (?P<elder> {_NAME} ) \s+ (?:is|was) \s+ elder (?:\s+first)?
        | (?P<dealer> {_NAME} ) \s+ (?:deals|dealt) (?:\s+first)?
        | (?:first\s+)? dealer \s*[:=]\s* (?P<named_dealer> {_NAME} )
    ) \.?""",
    _FLAGS,
)
PLAYERS = re.compile(r"players? \s*[:=] (?P<names>.*)", _FLAGS)
_RUNNING = re.compile(r"\W* running\ totals? \W*", _FLAGS)
RULED = re.compile(rf"(?:[\s=_|:+]|{DASH})*", _FLAGS)
_NUMBER = r"(?:no|nr|number|n°|\#) \.?"
OVER_DEALS = re.compile(rf"(?:{_A_DEAL}|game|partie)s? (?:\ ?{_NUMBER})? | {_NUMBER}", _FLAGS)
_CORNER = re.compile(rf"^\W* (?:{OVER_DEALS.pattern}) (?!\w) \W*", _FLAGS)
_BETWEEN_NAMES = re.compile(r"[,;|/&\u060c\u3001] | \sand\s | \s\s", _FLAGS)
_AGAINST = re.compile(r"\s(?:vs?\.?|versus|against)\s", _FLAGS)


class Row(NamedTuple):
    """A line of figures."""

    line: int
    deal: int | None
    points: Pair
    names: tuple[str, ...]  # Those written beside the points.
    is_totals: bool


def bare(text: str) -> str:
    """A line without the edges of its table. One too long for a sheet becomes none of its lines."""
    return text.strip(' \t|,;"') if len(text) <= _LONGEST_LINE else "?"


def row_in(number: int, text: str, is_long: bool) -> Row | None:
    """A deal's points or the totals, if the line has them."""
    match = _TOTALS.fullmatch(text) or _ROWS[is_long].fullmatch(text)
    if not match:
        return None
    names = tuple(name for name in match.group("first_name", "second_name") if name)
    deal, points = match.groupdict().get("deal"), (int(match["first"]), int(match["second"]))
    row = Row(number, int(deal) if deal else None, points, names, match.re is _TOTALS)
    return None if len(names) == 1 else row


def is_note(text: str) -> bool:
    """Whether a line belongs to a sheet, and is neither its header nor its figures."""
    return any(each.fullmatch(text) for each in (PLAYERS, _SEATING, _RUNNING, RULED))


def names_in(text: str) -> list[str]:
    """The names in a list. Between tabs, they may hold anything."""
    parts = text.split("\t") if "\t" in text.strip() else _BETWEEN_NAMES.split(text)
    names = [name for part in parts if (name := part.strip(' \t",;|'))]
    return names[0].split() if len(names) == 1 else names


def _two_names(text: str) -> Names | None:
    """The names in a header, if it has two."""
    names = names_in(_AGAINST.sub("\t", _CORNER.sub("", text)))
    if len(names) != 2 or names[0].lower() == names[1].lower():
        return None
    # A row with a slip in it, such as "2x4 7", must not pass for names.
    are_names = all(name[0].isalpha() and is_printable(name) for name in names)
    return (names[0], names[1]) if are_names else None


def _sheet_length(lines: NumberedLines, is_long: bool) -> int:
    """How many lines at the top are a sheet's, with its title and any settings among them."""
    end, has_rows = 0, False
    for at, (number, text) in enumerate(lines):
        is_row = bool(row_in(number, bare(text), is_long))
        if is_row or is_note(bare(text)):
            end, has_rows = at + 1, has_rows or is_row
        elif not is_setting(text) and (
            has_rows
            or at > MOST_LINES_ABOVE
            or looks_like_content(text[:_LONGEST_LINE], in_partie=True)
        ):
            break
    # "Deal 6: 70-82" is no row if that deal's own lines follow. It has the totals before them.
    while 0 < end < len(lines) and (number_of_deal := heading_in(lines[end - 1][1])):
        if heading_in(lines[end][1]) not in (None, number_of_deal):
            break
        end -= 1
    return end


def _is_a_title(top: NumberedLines, rest: NumberedLines, is_long: bool) -> bool:
    """Whether lines that look like a sheet only decorate a record that is whole without them."""
    if any(looks_like_content(text, in_partie=False) and not is_setting(text) for _, text in top):
        return False
    content = [text for _, text in rest if looks_like_content(text[:_LONGEST_LINE], in_partie=True)]
    if not content:
        return not any(row_in(number, bare(text), is_long) for number, text in top)
    return heading_in(content[0]) in (None, 1) or any(map(gives_a_score, content))


def _is_by_seat(names: tuple[str, ...]) -> bool:
    return {name.lower() for name in names} == {*_SEATS}


def _agree(players: tuple[str, ...], header: Names) -> bool:
    """Whether a header names these players, or their seats."""
    return _is_by_seat(header) or {*map(str.lower, players)} == {*map(str.lower, header)}


def _sums(points: list[Pair]) -> Pair:
    return sum(pair[0] for pair in points), sum(pair[1] for pair in points)


class _Sheet:
    """The lines of a sheet, and what they come to."""

    def __init__(self, path: FilePath, lines: NumberedLines, au_cent: bool) -> None:
        self._path, self._au_cent = path, au_cent
        self._lines = [(number, bare(text)) for number, text in lines]
        self._rows = [row for line in self._lines if (row := row_in(*line, au_cent))]
        self._mark_the_totals()
        headers = self._read_headers()
        self._header = headers[-1] if headers else None
        named = (*reversed(headers), *(row.names for row in self._rows))
        self._names = next((each for each in named if each and not _is_by_seat(each)), None)
        self._first_elder = self._read_seating()

    def _mark_the_totals(self) -> None:
        """A last line may be the totals without saying so."""
        if len(self._rows) < 2 or self._rows[-1].deal is not None or self._rows[-1].is_totals:
            return
        *above, last = self._rows
        ruled = [number for number, text in self._lines if RULED.fullmatch(text)]
        rules_among_rows = [number for number in ruled if above[0].line < number < last.line]
        ruled_off = len(above) > 1 and rules_among_rows and rules_among_rows[0] > above[-1].line
        adds_up = len(above) > 1 and last.points == _sums([row.points for row in above])
        # Under numbered rows, "3 24" is more likely the third with a figure missing.
        unnumbered = all(row.deal for row in above) and last.points[0] != len(self._rows)
        if ruled_off or unnumbered or adds_up:
            self._rows[-1] = last._replace(is_totals=True)
        if adds_up and not (ruled_off or unnumbered):
            doubt = "this is the sum of the lines above, so it is read as the totals"
            notice(self._path, last.line, f"{doubt}. If it is a deal, number the deals")

    def _read_headers(self) -> list[Names]:
        """The names above the rows, of which the last head the columns. Other words are a title."""
        rows = {row.line for row in self._rows}
        words = [line for line in self._lines if not (is_note(line[1]) or line[0] in rows)]
        stated = [(n, m["names"]) for n, text in self._lines if (m := PLAYERS.fullmatch(text))]
        if words and self._rows and (names := _two_names(words[-1][1])):
            # Beside other names, two words are a header only if they agree.
            others = _two_names(stated[0][1]) if stated else self._rows[0].names
            if not others or _agree(others, names):
                stated.append(words.pop())
        if words and not stated and not all(row.names for row in self._rows):
            with at_line(self._path, words[-1][0]):
                raise InputError(
                    f"{quoted(words[-1][1])} is not two names or a deal: {SHEET_FORMS}"
                )
        for number, text in words:
            name_title(self._path, number, text)
        headers: list[Names] = []
        for number, text in stated:
            with at_line(self._path, number):
                header = _two_names(text)
                if not header or (headers and not _agree(headers[0], header)):
                    raise InputError("a partie has two players, as in 'players: Ann, Bob'")
            headers.append(header)
        return headers

    def _column(self, name: str) -> int:
        known = [each.lower() for each in self._names or ()]
        if name.lower() not in known:
            players = " and ".join(self._names or ()) or "not named"
            raise InputError(f"{quoted(name)} is not one of the players, who are {players}")
        return known.index(name.lower())

    def _read_seating(self) -> int | None:
        """The column of the player who is Elder in the first deal, if the sheet says."""
        first = None
        for number, text in self._lines:
            if seating := _SEATING.fullmatch(text):
                with at_line(self._path, number):
                    name = seating["elder"] or seating["dealer"] or seating["named_dealer"]
                    self._names = self._names or (("A", "B") if name in "AB" else None)
                    elder_then = self._column(name) if seating["elder"] else 1 - self._column(name)
                    earlier, first = first, (elder_then + int(seating["deal"] or 1) - 1) % 2
                    if earlier not in (None, first):
                        raise InputError("the players change seats after each deal")
        return first

    def _elder_in(self, deal: int) -> int:
        return ((self._first_elder or 0) + deal - 1) % 2

    def _by_column(self, row: Row, deal: int) -> Pair:
        names = row.names or self._header
        if not names:
            raise InputError(f"it is not known whose these points are: {SHEET_FORMS}")
        if _is_by_seat(names):
            if row.is_totals:
                raise InputError("the players change seats, so totals need their names")
            column = (self._elder_in(deal) + _SEATS.index(names[0].lower())) % 2
        elif (column := self._column(names[0])) == self._column(names[1]):
            raise InputError(f"{quoted(names[0])} is named twice")
        return row.points[column], row.points[1 - column]

    def _check_totals(self, totals: Pair, counts: list[Pair]) -> None:
        if totals != (sums := _sums(counts)):
            hint = "; if those are running totals, put the line 'running totals' above them"
            added = "the deals above add up to {} and {}".format(*sums)
            raise InputError(added + hint if totals in counts[-1:] else added)

    def _check_no_points_missing(self) -> None:
        """In "2 60", the first figure may be the deal's number, beside one player's points."""
        rows = [row for row in self._rows if not row.is_totals]
        if not rows or rows[0].deal is not None or rows[0].names:
            return
        is_headed = any(_CORNER.match(text) for _, text in self._lines)
        counting = all(row.points[0] == deal for deal, row in enumerate(rows, 1))
        if counting and (is_headed or len(rows) > 1):
            with at_line(self._path, rows[0].line):
                raise InputError(
                    "the first figure on each line may be the deal's number, with one player's "
                    "points left out; give the number and both players' points, with 0 for none"
                )

    def _check_not_running(self, counts: list[Pair]) -> None:
        gains = [(c - a, d - b) for (a, b), (c, d) in itertools.pairwise(counts)]
        rising = all(min(gain) >= 0 and sum(gain) >= _LEAST_IN_A_DEAL for gain in gains)
        if rising and len(counts) >= _ENOUGH_TO_SUSPECT:
            with at_line(self._path, self._rows[0].line):
                raise InputError(
                    "both columns only rise, so they may be running totals. If so, put the line "
                    "'running totals' above them; if not, end with 'totals {} {}'".format(
                        *_sums(counts)
                    )
                )

    def standard_lines(self) -> NumberedLines:
        """A `deal` and a `count` line for each row."""
        running = any(_RUNNING.fullmatch(text) for _, text in self._lines)
        lines, counts = NumberedLines(), list[Pair]()
        for row in self._rows:
            with at_line(self._path, row.line):
                deal = len(counts) + 1
                points = self._by_column(row, deal)
                if row.is_totals:
                    self._check_totals(points, counts)
                    continue
                if (row.deal is None) != (self._rows[0].deal is None):
                    raise InputError("number every deal or none, and give both players' points")
                if row.deal not in (None, deal):
                    raise InputError(f"deal {deal} comes next on the sheet, not deal {row.deal}")
                before = _sums(counts) if running else (0, 0)
                counts.append((points[0] - before[0], points[1] - before[1]))
                if min(counts[-1]) < 0:
                    raise InputError("a running total cannot fall")
                if sum(counts[-1]) < _LEAST_IN_A_DEAL and not self._au_cent:
                    raise InputError(f"the two counts of a deal make at least {_LEAST_IN_A_DEAL}")
            elder = self._elder_in(deal)
            count = f"count: {counts[-1][elder]}-{counts[-1][1 - elder]}"
            lines += [(row.line, f"deal {deal}"), (row.line, count)]
        self._check_no_points_missing()
        if not running and not any(row.is_totals for row in self._rows):
            self._check_not_running(counts)
        return lines

    def players(self, more_deals: bool) -> tuple[str, ...]:
        """The names, with the first deal's Elder first."""
        if not self._names:
            return ()
        first, second = self._names
        if more_deals and self._rows and self._first_elder is None:
            doubt = (
                f"{quoted(first)} is named first, so is taken to be Elder in deal 1. If not, add "
                f"the line {quoted(f'{first} deals first')}"
            )
            notice(self._path, self._rows[0].line, doubt)
        return (second, first) if self._first_elder else (first, second)


def with_sheet_read(
    path: FilePath, lines: NumberedLines, au_cent: bool
) -> tuple[tuple[str, ...], NumberedLines]:
    """The players' names if a record has them, and its lines with any sheet in standard form."""
    end = _sheet_length(lines, au_cent)
    top, rest = lines[:end], lines[end:]
    if not top or _is_a_title(top, rest, au_cent):
        return (), lines
    sheet = _Sheet(path, [line for line in top if not is_setting(line[1])], au_cent)
    standard = sheet.standard_lines()
    # "Deal 6: Bob is Elder" may head a deal that is given by its cards.
    if rest and (seating := _SEATING.fullmatch(bare(top[-1][1]))) and seating["deal"]:
        rest = [(top[-1][0], f"deal {seating['deal']}"), *rest]
    if standard and rest and not heading_in(rest[0][1]):
        with at_line(path, rest[0][0]):
            raise InputError(
                f"{quoted(rest[0][1])} is not understood: {SHEET_FORMS}. A deal that is given by "
                f"its cards starts with its number, as in 'deal {len(standard) // 2 + 1}'"
            )
    settings = [line for line in top if is_setting(line[1])]
    return sheet.players(more_deals=bool(rest)), [*settings, *standard, *rest]
