"""Read a payoff matrix from a CSV file, with or without labels for its rows and columns."""

import csv
import io
import re
from typing import NamedTuple

import numpy as np

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, name_title, notice
from cardsolve._interop.matrices.matrix import Matrix
from cardsolve._interop.numerals import exact_number

_DELIMITERS = "\t;|,"  # Commas come last, since beside another they are decimal marks.
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_LOOKS_NUMERIC = re.compile(r"[-+\N{MINUS SIGN}$€£( ]*(\d[\d.,/ ]*|nan|inf)[%) ]*", re.I)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|average|mean|min|max|minimum|maximum):?", re.I)


class _Row(NamedTuple):
    line: int
    cells: list[str]


def _rows(path: FilePath, text: str, delimiter: str) -> list[_Row]:
    """The rows that hold anything, without the empty columns on either side of them all."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        raise InputError(f"{path} is empty")
    filled = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    return [_Row(line, cells[min(filled) : max(filled) + 1]) for line, cells in rows]


def _delimiter_of(text: str) -> str:
    """That of the last line, which is always a row of payoffs."""
    last = re.sub(r'"[^"]*"', "", text.rstrip().rpartition("\n")[2].rpartition("\r")[2])
    return next((each for each in _DELIMITERS if each in last), ",")


def _is_label(cell: str) -> bool:
    return bool(cell) and exact_number(cell) is None and not _LOOKS_NUMERIC.fullmatch(cell)


def _payoff(cell: str, decimal_comma: bool, delimiter: str) -> float:
    # With semicolons a comma is the decimal mark. Anywhere else 1,250 could be either.
    if _THOUSANDS.fullmatch(cell) and decimal_comma and ("." in cell or delimiter != ";"):
        raise InputError(f"{quoted(cell)} could be thousands or a decimal; write 1250 or 1.2500")
    number = exact_number(cell.replace(",", ".") if decimal_comma and delimiter != "," else cell)
    if number is None:
        found = quoted(cell) if cell else "an empty cell"
        raise InputError(f"a payoff must be one number, such as -2, 0.5 or 1/3, not {found}")
    return float(number)


def _without_title(path: FilePath, rows: list[_Row]) -> list[_Row]:
    while len(rows) > 1 and len(rows[-1].cells) > 1:
        first, *others = rows[0].cells
        if any(others) or not _is_label(first):
            break
        name_title(path, rows[0].line, first)
        rows = rows[1:]
    return rows


def read_matrix(path: FilePath, text: str) -> Matrix:
    """The matrix in a file's text.

    The first row is labels if its first cell is empty, or if its others are all words. The first
    column is labels if it is under an empty cell, or is all words.
    """
    delimiter = _delimiter_of(text)
    rows = _without_title(path, _rows(path, text, delimiter))
    top = rows[0].cells
    has_header = not top[0] or all(map(_is_label, top[1:] or top))
    body = rows[has_header:]
    has_labels = not top[0] or all(_is_label(row.cells[0]) for row in body)
    if not body or len(body[0].cells) <= has_labels:
        raise InputError(f"{path} has no payoffs; separate them by commas, semicolons or tabs")
    # R leaves out the corner above the rows' labels.
    width = len(top) + (has_header and has_labels and len(top) == len(body[0].cells) - 1)
    figures = top[has_labels:]
    if not has_header and len(figures) > 2 and figures in _countings(len(figures)):
        hint = "is read as payoffs; if it labels the columns, leave the corner above the rows empty"
        notice(path, rows[0].line, f"{quoted(' '.join(figures))} {hint}")

    decimal_comma = any("," in cell for row in body for cell in row.cells[has_labels:])
    payoffs = []
    for line, cells in body:
        with at_line(path, line):
            if len(cells) != width:
                raise InputError(f"it has {len(cells)} cells, and line {rows[0].line} has {width}")
            payoffs.append([_payoff(cell, decimal_comma, delimiter) for cell in cells[has_labels:]])
    row_labels = [row.cells[0] for row in body] if has_labels else None
    column_labels = top[-len(payoffs[0]) :] if has_header else None
    for labels, line in (row_labels, body[-1].line), (column_labels, rows[0].line):
        if labels and _SUMMARY.fullmatch(labels[-1]):
            notice(path, line, f"{quoted(labels[-1])} is read as an action, and may be a total")
    return Matrix(np.array(payoffs), (row_labels, column_labels))


def _countings(count: int) -> list[list[str]]:
    return [[str(start + at) for at in range(count)] for start in (0, 1)]
