"""Matrix games: from an array, a data frame or a CSV file. Player 0 picks the row, and is paid.

Most of this is about files. A spreadsheet may have titles, labels, notes and totals around its
payoffs, and nothing says which. What is plainly one of those is skipped with a warning. What could
be read in two ways is refused, with advice on how to make it plain.
"""

import decimal
import numbers
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse

from cardsolve._cfr.arrays import Floats, Treeplex
from cardsolve._cfr.general.game import Action, Decision, End, Turn
from cardsolve._cfr.general.reader import GameTree, Visitor
from cardsolve._cfr.general.sequence_form import (
    MOST_PAYOFF,
    LabelledGame,
    SequenceForm,
    Spread,
    checked_payoffs,
)
from cardsolve._cfr.general.size import too_large
from cardsolve._core.checks import items_of, native, quoted
from cardsolve._core.display import distinct
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._formats import grid
from cardsolve._formats.grid import Row, is_number, number_in
from cardsolve._formats.notation import DASH, at_line, notice

_INFORMATION = "row", "column"
_SHAPE = "a payoff matrix has one or more rows of one or more numbers"


def _actions_for(labels: Sequence[Any]) -> tuple[Action, ...]:
    """Whole numbers stay as they are, if all the labels are different ones. Others become text."""
    labels = [native(label) for label in labels]
    if {type(label) for label in labels} == {int} and len(set(labels)) == len(labels):
        return tuple(labels)
    return distinct([str(label) for label in labels])


class Matrix(GameTree):
    """A matrix game. A state is the indices chosen so far: none, the row's, or both."""

    def __init__(
        self,
        payoffs: Floats,
        labels: Sequence[Sequence[Any] | None] = (None, None),
        title: str = "Matrix game",
        total: float = 0.0,
    ) -> None:
        """Rows or columns without `labels` count from 0."""
        self._payoffs, self.title, self.total = checked_payoffs(payoffs), title, total
        self._names: list[str] = []
        self._indices: list[dict[Action, int]] = []  # For each player, by action.
        for given, count in zip(labels, payoffs.shape, strict=True):
            own = range(count) if given is None else given
            self._names += map(str, own)
            self._indices.append({action: at for at, action in enumerate(_actions_for(own))})

    def start(self) -> tuple[int, ...]:
        return ()

    def turn(self, state: tuple[int, ...]) -> Turn:
        if len(state) == 2:
            return End(float(self._payoffs[state]))
        return Decision(len(state), _INFORMATION[len(state)], list(self._indices[len(state)]))

    def after(self, state: tuple[int, ...], move: Action) -> tuple[int, ...]:
        return *state, self._indices[len(state)][move]

    def read(self, max_nodes: int, visit: Visitor | None = None) -> LabelledGame:
        """The matrix is the sequence form already, once each player has an empty sequence."""
        if (nodes := 1 + len(self._payoffs) + self._payoffs.size) > max_nodes:
            raise too_large(max_nodes, nodes)

        def padded(entries: Floats) -> Any:
            return scipy.sparse.csr_array(np.pad(entries, (1, 0)))

        first, second = (
            Treeplex(np.zeros(1, np.uint32), np.array([1, 1 + count], np.uint32))
            for count in self._payoffs.shape
        )
        spread = Spread.of(self._payoffs.ravel())
        form = SequenceForm((first, second), padded(self._payoffs - spread.offset), spread.offset)
        rows, columns = ({_INFORMATION[at]: tuple(self._indices[at])} for at in (0, 1))
        chances = padded(np.ones_like(self._payoffs))
        return LabelledGame(form, (rows, columns), self._names, chances, spread, self.total)


# From Python


def _payoffs_in(cells: Any, labels: Sequence[Sequence[Any] | None]) -> Floats:
    """Check an array or nested lists. The labels serve only to say where a fault is."""
    is_plain = isinstance(cells, np.ndarray) and not np.ma.is_masked(cells)
    is_numeric = is_plain and cells.dtype.kind in "biuf"
    if is_numeric and cells.ndim == 2 and cells.size and np.isfinite(cells).all():
        return np.array(cells, np.float64)
    rows = [items_of(row, _SHAPE) for row in items_of(cells, _SHAPE)]
    if not rows or not rows[0]:
        raise InputError(f"{_SHAPE}, and this one is empty")
    for at, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"row {at} has {len(row)} payoffs, and row 0 has {len(rows[0])}")
        for column, cell in enumerate(map(native, row)):
            is_payoff = isinstance(cell, numbers.Real | decimal.Decimal) and cell == cell
            if not is_payoff or abs(cell) > MOST_PAYOFF:
                row_label = at if labels[0] is None else labels[0][at]
                column_label = column if labels[1] is None else labels[1][column]
                raise InputError(
                    f"the payoff in row {quoted(row_label)}, column {quoted(column_label)} must be "
                    f"one number, the row player's, within {MOST_PAYOFF:g} of zero; "
                    f"not {quoted(cell)}"
                )
    return np.array(rows, np.float64)


def is_matrix(game: object) -> bool:
    """Whether a user means this as one: an array, nested lists or a data frame."""
    is_frame = all(hasattr(game, name) for name in ("index", "columns", "to_numpy"))
    return is_frame or isinstance(game, np.ndarray | list | tuple) or scipy.sparse.issparse(game)


def matrix_of(game: Any) -> Matrix:
    """The game of something that `is_matrix`."""
    labels: tuple[Any, Any] = None, None
    if scipy.sparse.issparse(game):
        game = game.toarray()
    elif not isinstance(game, np.ndarray | list | tuple):
        game, labels = game.to_numpy(), (list(game.index), list(game.columns))
    return Matrix(_payoffs_in(game, labels), labels)


# From a file

# What stands where a payoff should: a number with trimmings, or a sign that one is missing.
_LIKE_A_PAYOFF = re.compile(
    rf"(?:{DASH}|[+$€£( ])* (?:\d[\d.,/ ]*+|nan|inf) (?:{DASH}|[%$€£) ])* | \#?n/a | \#[\w/]+[!?]",
    re.IGNORECASE | re.VERBOSE,
)
# A corner that can only head the rows' labels, such as "Me \ You".
_OVER_LABELS = re.compile(
    r"strategy|action|label|name|index|id|#|unnamed: 0|.*\\.*",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"[^\d.,]?[1-9]\d{0,2}([.,])\d{3}")
_TOTAL = re.compile(r"(grand |row |col\w* )?(totals?|sum):?", re.IGNORECASE)
_STATISTIC = re.compile(r"(row |col\w* )?(average|mean|m(in|ax)(imum)?):?", re.IGNORECASE)
_MOST_TITLE_ROWS = 10


def _is_word(cell: str) -> bool:
    return bool(cell) and not is_number(cell) and not _LIKE_A_PAYOFF.fullmatch(cell)


def _are_labels(cells: Sequence[str]) -> bool:
    """Whether cells are all words. One such as "2x", alone, is more likely a mistyped payoff."""
    is_a_typo = len(cells) == 1 and re.match(r"\W?\d", cells[0])
    return bool(cells) and all(map(_is_word, cells)) and not is_a_typo


def _counts_up_from(first: int, cells: Sequence[str]) -> bool:
    return list(cells) == [str(first + at) for at in range(len(cells))]


def _title_rows(rows: list[Row]) -> int:
    """How many rows at the top are titles.

    A title is a few words, fewer than the matrix is wide. Or it starts with a word, and lies above
    a wider row of labels.
    """
    last_width, last_numbers = rows[-1].width, sum(map(is_number, rows[-1].cells))

    def is_title(at: int, row: Row) -> bool:
        filled, width = [cell for cell in row.cells if cell], row.width
        is_one_cell = len(filled) == 1 and last_numbers > 1
        if all(map(_is_word, filled)) and (is_one_cell or width < last_width - 1):
            return True
        wider = (each for each in rows[at + 1 : at + 1 + _MOST_TITLE_ROWS] if each.width > width)
        has_labels_below = any(_are_labels(each.cells[1 : each.width]) for each in wider)
        return _is_word(filled[0]) and has_labels_below

    return next((at for at, row in enumerate(rows[:-1]) if not is_title(at, row)), len(rows) - 1)


def _trimmed(path: FilePath, rows: list[Row]) -> list[Row]:
    """The rows without titles, notes or empty columns. Labels on the right move to the left."""
    start = _title_rows(rows)
    grid.name_titles(path, rows[:start])
    top, *body = rows[start:]
    top = top._replace(cells=top.cells[: max(row.width for row in rows[start:])])
    lacks_corner = body and top.width == body[0].width - 1 and _are_labels(top.cells[: top.width])
    if lacks_corner and _are_labels([row.cell(0) for row in body]):  # As R writes it.
        top = top._replace(cells=["", *top.cells])
    for row in body:
        grid.check_width(path, row, top)

    rows, columns = [top, *body], list[int]()
    for at, heading in enumerate(top.cells):
        cells = [row.cell(at) for row in body]
        if columns and grid.REMARKS.search(heading) and not any(map(is_number, cells)):
            grid.name_skipped_column(path, top, at)
        elif columns and not heading and _are_labels(cells) and is_number(body[0].cell(columns[0])):
            columns.insert(0, at)
        elif heading or any(cells):
            columns.append(at)
    return [row._replace(cells=[row.cell(at) for at in columns]) for row in rows]


def _rise_like_labels(cells: Sequence[str], others: int) -> bool:
    """Whether whole numbers could be labels, such as 0 1 2 or 10 20 30.

    They must rise: either evenly, or in a matrix that would be square without them. `others` is the
    number of rows or columns beside them.
    """
    if len(cells) < 2 or others < 2 or not all(map(str.isdecimal, cells)):
        return False
    first, second, *_ = numbers = [float(cell) for cell in cells]
    steps = np.diff(numbers)
    if len(cells) == 2:
        return _counts_up_from(0, cells) or 0 < first == second / 2
    return bool(steps.min() > 0 and (np.ptp(steps) == 0 or others == len(cells)))


def _numbers_are_labels(path: FilePath, top: Row, cells: list[str]) -> bool:
    """Whether the first column labels the rows, when it has numbers and its heading is a word."""
    corner, others = quoted(top.cells[0]), len(top.cells) - 1
    if 2 < others == len(cells) and (_counts_up_from(0, cells) or _counts_up_from(1, cells)):
        notice(path, top.line, f"the numbers under {corner} are read as the rows' labels")
        return True
    if _rise_like_labels(cells, others):
        raise InputError(
            f"{path}, line {top.line}: the numbers under {corner} may be the rows' labels or "
            f"payoffs. If labels, leave that heading empty; if payoffs, write the first as "
            f"{cells[0]}.0"
        )
    return False


def _check_not_labels(
    path: FilePath, side: str, cells: list[str], gains: Floats, has_corner: bool
) -> None:
    """Refuse a first row or column of numbers that may only label the others, as pandas's do.

    `gains` has a row for each action on this side. Small matrices often start with 1, 2, 3, so that
    is let be if the action is dominated, which leaves the value the same without it.
    """
    if not _rise_like_labels(cells, len(gains) - 1):
        return
    is_dominated = (gains[1:] >= gains[0]).all(axis=1).any()
    is_likely = has_corner or (len(cells) > 2 and _counts_up_from(1, cells))
    if _counts_up_from(0, cells) or (is_likely and not is_dominated):
        remedy = "leave the corner empty" if has_corner else "delete it"
        raise InputError(
            f"{path}: its first {side}, {quoted(' '.join(cells))}, may be labels or payoffs. If "
            f"labels, {remedy}; if payoffs, write the first as {cells[0]}.0"
        )


def _check_corner_is_meant(path: FilePath, top: Row, firsts: list[str]) -> None:
    """Refuse an empty corner that is more likely a missing payoff, by the numbers beside it."""
    sides = top.cells[1:], firsts
    if top.cells[0] or sides[0] == sides[1] or not all(map(is_number, [*sides[0], *sides[1]])):
        return
    for side in sides:
        numbers = [number_in(cell) or 0 for cell in side]
        is_in_order = sorted({*numbers}) in (numbers, numbers[::-1])
        if not is_in_order or (min(numbers) < 0 and len(numbers) < 3):
            raise InputError(
                f"{path}, line {top.line}: the first cell is empty, but {quoted(' '.join(side))} "
                "do not look like labels. Fill in its payoff or, if they are, write 'strategy'"
            )


def _payoffs(path: FilePath, body: list[Row], separator: str) -> Floats:
    """The numbers in some rows. A cell such as 1,250 is a decimal only if other cells show that."""
    certain = "".join(cell for row in body for cell in row.cells if not _THOUSANDS.fullmatch(cell))
    decimal_marks = {*certain} & {*".,"} or {"," if separator == ";" else "."}

    def payoff(cell: str) -> float:
        if separator == "," and "," in cell:
            raise InputError(
                f"{quoted(cell)} could be a decimal, thousands or both players' payoffs; write one "
                "payoff, with no comma"
            )
        if (doubtful := _THOUSANDS.fullmatch(cell)) and decimal_marks != {doubtful[1]}:
            raise InputError(
                f"{quoted(cell)} could be thousands or a decimal; "
                f"write {cell.replace(doubtful[1], '')} or {cell}0"
            )
        if (number := number_in(cell)) is None:
            found = quoted(cell) if cell else "an empty cell"
            is_corner = cell == body[0].cells[0] and _is_word(cell) and cell[0].isalpha()
            hint = "; if it heads labels that are numbers, leave it empty" if is_corner else ""
            raise InputError(
                f"a payoff must be one number, such as -2, 0.5, 60% or 1/3, not {found}{hint}"
            )
        if abs(number) > MOST_PAYOFF:
            raise InputError(f"a payoff must be within {MOST_PAYOFF:g} of zero, not {quoted(cell)}")
        return float(number)

    payoffs = []
    for row in body:
        with at_line(path, row.line):
            payoffs.append([payoff(cell) for cell in row.cells])
    return np.array(payoffs)


def _count_actions(path: FilePath, line: int, labels: list[str] | None, payoffs: Floats) -> int:
    """How many rows of `payoffs` are actions. A spreadsheet may have put totals in the last."""
    if not labels or len(labels) < 3:
        return len(payoffs)
    label, last, others = labels[-1], payoffs[-1], payoffs[:-1]
    if _TOTAL.fullmatch(label) and np.allclose(last, others.sum(axis=0)):
        notice(path, line, f"{quoted(label)} is the sum of the others, so it is skipped")
        return len(others)
    statistics = others.min(axis=0), others.max(axis=0), others.mean(axis=0)
    is_a_statistic = any(np.allclose(last, each, rtol=0.05) for each in statistics)
    if _TOTAL.fullmatch(label) or (_STATISTIC.fullmatch(label) and is_a_statistic):
        raise InputError(
            f"{path}, line {line}: {quoted(label)} may sum up the others, or be an action. "
            "Delete it, or give the action another name"
        )
    return len(payoffs)


def read_matrix(path: FilePath, text: str) -> Matrix:
    """The matrix in a file's text.

    The first row and the first column are labels if they are words, or if their corner is empty.
    """
    separator = grid.separator_of(text)
    if not (rows := list(grid.rows_in(path, text, separator))):
        raise InputError(f"{path} is empty")
    rows = _trimmed(path, rows)
    top = rows[0]
    has_corner = not top.cells[0] or bool(_OVER_LABELS.fullmatch(top.cells[0]))
    words_below = _are_labels([row.cells[0] for row in rows[1:]])
    has_headings = has_corner or _are_labels(top.cells[1:] if words_below else top.cells)
    body = rows[1:] if has_headings else rows
    firsts = [row.cells[0] for row in body]
    has_labels = has_corner or _are_labels(firsts)
    if has_headings and not has_labels:
        has_labels = _numbers_are_labels(path, top, firsts)
    headings = top.cells[1:] if has_labels else top.cells
    if not body or not headings:
        raise InputError(f"{path} has no payoffs; separate them by commas, semicolons or tabs")

    _check_corner_is_meant(path, top, firsts)
    figures = [row._replace(cells=row.cells[-len(headings) :]) for row in body]
    payoffs = _payoffs(path, figures, separator)
    if not has_headings:
        _check_not_labels(path, "row", headings, payoffs, has_corner=has_labels)
    if not has_headings and not has_labels:
        _check_not_labels(path, "column", firsts, -payoffs.T, has_corner=False)
    row_labels, column_labels = firsts if has_labels else None, headings if has_headings else None
    height = _count_actions(path, body[-1].line, row_labels, payoffs)
    width = _count_actions(path, top.line, column_labels, payoffs.T)
    labels = row_labels and row_labels[:height], column_labels and column_labels[:width]
    return Matrix(payoffs[:height, :width], labels)
