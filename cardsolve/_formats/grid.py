"""Read text as rows of cells, and cells as numbers, however they were saved or typed.

Matrices, score sheets and edited tables are all read here. Each says what its own columns mean.
"""

import csv
import functools
import io
import itertools
import math
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.notation import name_title, normalized, notice

# The headings of columns that people add for their own notes, and that are not data.
REMARKS = re.compile(r"\b(?:remark|note|comment|description|date|time)s?\b", re.IGNORECASE)

SEPARATORS = "\t;|,"  # Commas come last, since beside another they may be decimal marks.
_SAMPLE = 1 << 16  # The characters at the top from which the separator is found.
_EXCELS_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_DECORATION = re.compile(r"[-=:+]{3,}|```\w*")  # A ruled line, or the fence of a block of code.

# The lengths are limited, or one number could take hours to work out.
_NUMERAL = re.compile(
    r"[-+]?(?:\d{1,400}/0*[1-9]\d{0,400}|(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,3})?)"
)
_LONGEST_NUMERAL = 805
_MINUS_SIGNS = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}", "-"))


@functools.lru_cache(1 << 12)
def exact_number(text: str) -> Fraction | None:
    """The whole number, decimal or fraction that some text spells, if any."""
    text = text.translate(_MINUS_SIGNS)
    return Fraction(text) if len(text) <= _LONGEST_NUMERAL and _NUMERAL.fullmatch(text) else None


def number_in(cell: str) -> Fraction | None:
    """The number in a grid's cell, which may have a decimal comma or be a percentage."""
    number = exact_number(cell.removesuffix("%").rstrip().replace(",", "."))
    return number / 100 if number and cell.endswith("%") else number


def float_in(cell: str) -> float:
    """`number_in` as a float, which is not a number if the cell holds none."""
    try:  # A table can have millions of plain numbers, and this is far quicker than `number_in`.
        return float(cell.replace(",", "."))
    except ValueError:
        number = number_in(cell)
    return math.nan if number is None or abs(number) > sys.float_info.max else float(number)


def is_number(cell: str) -> bool:
    """Whether a grid's cell holds a number."""
    return number_in(cell) is not None


class Row(NamedTuple):
    """The trimmed cells of a row, and the lines on which it starts and ends."""

    line: int
    last_line: int
    cells: list[str]

    @property
    def width(self) -> int:
        """How many cells it has, up to the last that holds anything."""
        blanks = itertools.takewhile(lambda cell: not cell, reversed(self.cells))
        return len(self.cells) - len(list(blanks))

    @property
    def text(self) -> str:
        """What it holds, for a message."""
        return " ".join(filter(None, self.cells))

    def cell(self, column: int) -> str:
        """The cell in a column, which is blank if the row stops short of it."""
        return self.cells[column] if column < len(self.cells) else ""


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def separator_of(text: str) -> str:
    """The separator that yields the most cells with a number. A space is the last resort."""
    if hint := _EXCELS_HINT.match(text):
        return hint[1]
    lines = text[:_SAMPLE].splitlines()

    def numeric_cells(separator: str) -> int:
        rows = (cells for cells in _reader(lines, separator) if len(cells) > 1)
        return sum(is_number(cell.strip()) for cells in rows for cell in cells)

    present = [separator for separator in SEPARATORS if separator in text[:_SAMPLE]]
    best = max(present or ",", key=numeric_cells)
    return " " if not numeric_cells(best) and numeric_cells(" ") else best


def rows_in(path: FilePath, text: str, separator: str) -> Iterator[Row]:
    """The rows that hold anything. A quoted cell may run over several lines."""
    reader, line = _reader(io.StringIO(text, newline=None), separator), 1
    has_hint = _EXCELS_HINT.match(text)
    try:
        for typed in reader:
            cells = [normalized("NFC", " ".join(cell.split())) for cell in typed]
            is_filled = any(cell and not _DECORATION.fullmatch(cell) for cell in cells)
            if is_filled and not (has_hint and line == 1):
                yield Row(line, reader.line_num, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def lacks_cells(row: Row, headings: Sequence[str]) -> bool:
    """Whether a row is too short for the columns of data, so that its cells may have shifted."""
    return any(heading and not REMARKS.search(heading) for heading in headings[len(row.cells) :])


def check_width(path: FilePath, row: Row, heading: Row) -> None:
    """Refuse a row whose cells do not line up with the headings."""
    if row.width > len(heading.cells) or lacks_cells(row, heading.cells):
        raise InputError(
            f"{path}, line {row.line}: it has {row.width} cells, "
            f"and line {heading.line} has {heading.width}"
        )


def name_titles(path: FilePath, rows: Iterable[Row]) -> None:
    """Warn that some rows above a grid are skipped as titles."""
    for row in rows:
        name_title(path, row.line, row.text)


def name_skipped_column(path: FilePath, heading: Row, column: int) -> None:
    """Warn that a column is skipped."""
    name = quoted(heading.cell(column)) if heading.cell(column) else column + 1
    notice(path, heading.line, f"the column {name} is skipped")
