"""A score sheet that is laid out as a grid, where a figure's column says what it is.

Such a sheet comes from a spreadsheet. Its rows are rewritten as somebody would type them, with the
deal first, no blank and no remark, and `score_sheets` then reads those.
"""

import itertools
import re
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._formats import grid
from cardsolve._formats.grid import Row, is_number, number_in
from cardsolve._formats.notation import DASH, at_line, lines_of, plain, record_text
from cardsolve.piquet._records.entries import NumberedLines
from cardsolve.piquet._records.score_sheets import (
    MOST_LINES_ABOVE,
    OVER_DEALS,
    PLAYERS,
    bare,
    is_note,
    names_in,
)

_LONGEST_SHEET = 100_000  # Characters.
_MOST_HEADINGS = 100  # Each is compared with every row.
_NO_POINTS = re.compile(f"{DASH}?")
_TOTAL = re.compile(r"\W*(?:grand )?(?:totals?|sum)\W*", re.IGNORECASE)
_OVER_SUMS = re.compile(r"\b(?:totals?|sum|diff\w*|margin|running|cumulative)\b", re.IGNORECASE)


class _Columns(NamedTuple):
    deal: int | None
    players: list[int]


def _numbers_the_deals(heading: Row) -> bool:
    """Whether a row is the headings of the deals' numbers and of at least two other columns."""
    filled = [cell for cell in heading.cells if cell]
    return len(filled) > 2 and any(map(OVER_DEALS.fullmatch, filled))


def _without_comment(row: Row, separator: str) -> Row:
    """A row up to any comment. A # starts none if it heads the deals, or is among the figures."""
    at = next((at for at, cell in enumerate(row.cells) if "#" in cell), None)
    if at is None or (separator != " " and _numbers_the_deals(row)):
        return row
    if at and separator != " " and any(map(is_number, row.cells[at + 1 :])):
        return row
    kept = row.cells[at].partition("#")[0].strip()
    return row._replace(cells=[*row.cells[:at], kept] if kept else row.cells[:at])


def _has_figures(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _counts_from(first: int, cells: list[str]) -> bool:
    numbers = [number_in(cell) for cell in cells if is_number(cell)]
    return numbers == list(range(first, first + len(numbers)))


def _columns(heading: Row, body: list[Row], named: list[str]) -> _Columns:
    """Which columns are which. Those `named` on a line of players are theirs."""
    names = heading.cells
    cells = [[row.cell(at) for row in body] for at in range(len(names))]
    deals = [at for at, name in enumerate(names) if OVER_DEALS.fullmatch(name)]
    figures = [
        at
        for at, name in enumerate(names)
        if at not in deals
        and not grid.REMARKS.search(name)
        and (any(map(is_number, cells[at])) or (name and not any(cells[at])))
        and (name or not any(names) or not _counts_from(0, cells[at]))  # That is pandas's index.
    ]
    while len(figures) > 2 and not any(cells[figures[-1]]):
        figures.pop()
    if len(figures) > 2 and not deals:
        deals = [at for at in figures if not names[at] or _counts_from(1, cells[at])][:1]
        figures = [at for at in figures if at not in deals]
    for likelier in (
        [at for at in figures if names[at] and not _OVER_SUMS.search(names[at])],
        [at for at in figures if names[at].lower() in named],
    ):
        figures = likelier if len(likelier) > 1 else figures
    return _Columns(deals[-1] if deals else None, figures)


class _Grid:
    """The rows under some headings, for as long as they have figures."""

    def __init__(
        self, path: FilePath, separator: str, heading: Row, below: list[Row], named: list[str]
    ) -> None:
        self._path, self._is_spaced = path, separator == " "
        self._body = list(itertools.takewhile(_has_figures, below))
        if heading.width == 2 and any(is_number(row.cell(2)) for row in self._body):
            heading = heading._replace(cells=["", *heading.cells])  # The deals have no heading.
        self._heading = heading._replace(cells=heading.cells[:_MOST_HEADINGS])
        self._deal, self._players = _columns(self._heading, self._body, named)

    def is_a_sheet(self) -> bool:
        """Whether it has two players' columns. If only spaces part them, the deals' is needed."""
        if not any(is_number(row.cell(at)) for row in self._body for at in self._players):
            return False
        if self._is_spaced:
            words = [name for name in self._heading.cells if name and not grid.REMARKS.search(name)]
            return _numbers_the_deals(self._heading) and len(words) == len(self._players) + 1 == 3
        names = [self._heading.cells[at] for at in self._players]
        if len(names) > 2 and all(names):
            raise InputError(
                f"{self._path}, line {self._heading.line}: {', '.join(map(quoted, names))} all "
                "have figures, and two play; name those two above, as in 'players: Ann, Bob'"
            )
        return len(names) == 2

    def rewrite(self, lines: list[str]) -> None:
        """Put its rows into a record's lines. Any that does not fit the columns stays as it is."""
        heading = self._heading
        for at in range(len(heading.cells)):
            if at not in (self._deal, *self._players) and any(row.cell(at) for row in self._body):
                grid.name_skipped_column(self._path, heading, at)
        names = [heading.cells[at] for at in self._players]
        corner = [] if self._deal is None else ["Deal"]
        typed = [(heading, "\t".join([*corner, *names]))] if heading.width else []
        for row in self._body:
            with at_line(self._path, row.line):
                if (text := self._typed(row)) is not None:
                    typed.append((row, text))
        for row, text in typed:
            lines[row.line - 1 : row.last_line] = [text, *[""] * (row.last_line - row.line)]

    def _typed(self, row: Row) -> str | None:
        headings = self._heading.cells
        label = "" if self._deal is None else row.cell(self._deal)
        points = [row.cell(at) for at in self._players]
        if all(map(_NO_POINTS.fullmatch, points)):
            return ""  # It is not yet played.
        overflows = row.width > len(headings) and not grid.REMARKS.search(headings[-1])
        if overflows or grid.lacks_cells(row, headings):
            return None
        figures = ["0" if _NO_POINTS.fullmatch(cell) else _whole(cell) for cell in points]
        for cell, figure in zip(points, figures, strict=True):
            if not figure and self._is_spaced:
                return None
            if not figure:
                raise InputError(f"a player's points must be a whole number, not {quoted(cell)}")
        label = "Total" if any(map(_TOTAL.fullmatch, row.cells)) else _whole(label) or label
        return " ".join([label, *figures])


def _whole(cell: str) -> str:
    """The digits of a cell's number, if that is whole and not negative."""
    number = number_in(cell)
    is_whole = number is not None and number >= 0 and number.denominator == 1
    return str(number) if is_whole and not cell.endswith("%") else ""


def _grid_in(path: FilePath, lines: list[str]) -> _Grid | None:
    text = "\n".join(lines)[:_LONGEST_SHEET]
    separator = grid.separator_of(text)
    rows = [_without_comment(row, separator) for row in grid.rows_in(path, text, separator)]
    stated = (PLAYERS.fullmatch(bare(line)) for line in lines[:MOST_LINES_ABOVE])
    named = [name.lower() for players in stated if players for name in names_in(players["names"])]
    rows = [row for row in rows if row.width and not is_note(bare(lines[row.line - 1]))]
    top = rows[: MOST_LINES_ABOVE + 1]
    for at, row in enumerate(top):
        if _has_figures(row):
            continue
        if (found := _Grid(path, separator, row, rows[at + 1 :], named)).is_a_sheet():
            if at and _numbers_the_deals(rows[at - 1]) and not _numbers_the_deals(row):
                raise InputError(
                    f"{path}, line {row.line}: {quoted(row.text)} is under the headings, and is "
                    "not a deal; a sheet has one row of headings"
                )
            return found
    for at, row in enumerate(top):
        if len(row.cells) > 1 and all(is_number(cell) for cell in row.cells if cell):
            unheaded = row._replace(cells=[""] * len(row.cells))
            found = _Grid(path, separator, unheaded, rows[at:], named)
            return found if found.is_a_sheet() else None
    return None


def lines_without_grid(path: FilePath) -> NumberedLines:
    """The lines of a record, with any grid at its top rewritten as a sheet is typed."""
    lines = plain(record_text(path), "record", "").splitlines()
    if found := _grid_in(path, lines):
        found.rewrite(lines)
    return lines_of("\n".join(lines))
