"""A score sheet at the top of a record: the players' names, and a line for each deal.

Its columns are the players', who change seats after each deal. It is turned into the `deal` and
`count` lines that say the same by seat.
"""

import itertools

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, name_title, notice
from cardsolve.piquet._records.lines.entries import SHEET_FORMS, heading_in, is_setting
from cardsolve.piquet._records.lines.names import HANDS
from cardsolve.piquet._records.lines.sheet_lines import (
    CORNER,
    PLAYERS,
    RULED,
    RUNNING,
    SEATING,
    Lines,
    Names,
    Pair,
    Row,
    bare,
    extent,
    is_a_title,
    is_note,
    row_in,
    two_names,
)

_LEAST_IN_A_DEAL = 13  # Twelve leads and the last trick.
_ENOUGH_TO_SUSPECT = 3  # Rows that only rise, and so may be running totals.


def _is_by_seat(names: tuple[str, ...]) -> bool:
    return {name.lower() for name in names} == {*HANDS}


def _agree(players: tuple[str, ...], header: Names) -> bool:
    """Whether a header names these players, or their seats."""
    return _is_by_seat(header) or {*map(str.lower, players)} == {*map(str.lower, header)}


def _sums(points: list[Pair]) -> Pair:
    return sum(pair[0] for pair in points), sum(pair[1] for pair in points)


class _Sheet:
    """The lines of a sheet, and what they come to."""

    def __init__(self, path: FilePath, lines: Lines, au_cent: bool) -> None:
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
        if words and self._rows and (names := two_names(words[-1][1])):
            # Beside other names, two words are a header only if they agree.
            others = two_names(stated[0][1]) if stated else self._rows[0].names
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
                header = two_names(text)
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
            if seating := SEATING.fullmatch(text):
                with at_line(self._path, number):
                    name = seating["elder"] or seating["dealer"] or seating["named_dealer"]
                    self._names = self._names or (("A", "B") if name in "AB" else None)
                    elder_then = self._column(name) ^ (not seating["elder"])
                    earlier, first = first, elder_then ^ (int(seating["deal"] or 1) - 1) % 2
                    if earlier not in (None, first):
                        raise InputError("the players change seats after each deal")
        return first

    def _elder_in(self, deal: int) -> int:
        return (self._first_elder or 0) ^ (deal - 1) % 2

    def _by_column(self, row: Row, deal: int) -> Pair:
        names = row.names or self._header
        if not names:
            raise InputError(f"it is not known whose these points are: {SHEET_FORMS}")
        if _is_by_seat(names):
            if row.is_totals:
                raise InputError("the players change seats, so totals need their names")
            column = self._elder_in(deal) ^ HANDS.index(names[0].lower())
        elif (column := self._column(names[0])) == self._column(names[1]):
            raise InputError(f"{quoted(names[0])} is named twice")
        return row.points[column], row.points[1 - column]

    def _check_totals(self, totals: Pair, counts: list[Pair]) -> None:
        if totals != (sums := _sums(counts)):
            hint = "; if those are running totals, put the line 'running totals' above them"
            raise InputError(
                "the deals above add up to {} and {}".format(*sums) + hint * (totals in counts[-1:])
            )

    def _check_no_points_missing(self) -> None:
        """In "2 60", the first figure may be the deal's number, beside one player's points."""
        rows = [row for row in self._rows if not row.is_totals]
        if not rows or rows[0].deal is not None or rows[0].names:
            return
        is_headed = any(CORNER.match(text) for _, text in self._lines)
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

    def standard_lines(self) -> Lines:
        """A `deal` and a `count` line for each row."""
        running = any(RUNNING.fullmatch(text) for _, text in self._lines)
        lines, counts = Lines(), list[Pair]()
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

    def players(self, more_deals: bool) -> Names | None:
        """The names, with the first deal's Elder first."""
        if not self._names:
            return None
        first, second = self._names
        if more_deals and self._rows and self._first_elder is None:
            doubt = (
                f"{quoted(first)} is named first, so is taken to be Elder in deal 1. If not, add "
                f"the line {quoted(f'{first} deals first')}"
            )
            notice(self._path, self._rows[0].line, doubt)
        return (second, first) if self._first_elder else (first, second)


def read_sheet(path: FilePath, lines: Lines, au_cent: bool) -> tuple[Names | None, Lines]:
    """The players' names if a record has them, and its lines with any sheet in standard form."""
    end = extent(lines, au_cent)
    top, rest = lines[:end], lines[end:]
    if not top or is_a_title(top, rest, au_cent):
        return None, lines
    sheet = _Sheet(path, [line for line in top if not is_setting(line[1])], au_cent)
    standard = sheet.standard_lines()
    # "Deal 6: Bob is Elder" may head a deal that is given by its cards.
    if rest and (seating := SEATING.fullmatch(bare(top[-1][1]))) and seating["deal"]:
        rest = [(top[-1][0], f"deal {seating['deal']}"), *rest]
    if standard and rest and not heading_in(rest[0][1]):
        with at_line(path, rest[0][0]):
            raise InputError(
                f"{quoted(rest[0][1])} is not understood: {SHEET_FORMS}. A deal that is given by "
                f"its cards starts with its number, as in 'deal {len(standard) // 2 + 1}'"
            )
    settings = [line for line in top if is_setting(line[1])]
    return sheet.players(more_deals=bool(rest)), [*settings, *standard, *rest]
