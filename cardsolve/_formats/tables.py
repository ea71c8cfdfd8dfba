"""Tables in CSV, Parquet or JSON, through pyarrow.

They are written in bounded memory. They are read back however a spreadsheet has saved them: some
columns as text, or a whole table with the types that it was written from.
"""

import contextlib
import json
import logging
import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

from cardsolve._core.checks import quoted
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import (
    FilePath,
    checked_path,
    decoded,
    output_format,
    read_start,
    replacing,
)
from cardsolve._core.memory import check_memory
from cardsolve._formats import grid
from cardsolve._formats.grid import Row

MOST_BYTES = 4_000_000_000
MOST_ROWS = 50_000_000

_CHUNK_ROWS = 1 << 17  # Rows that are written at once.
# A formula may have apostrophes before it already, so that adding one can be undone.
_FORMULA, _NUMBER = r"^('*[-+=@\t\r])", r"^[-+]?[\d.]+$"
_ESCAPED_FORMULA = _FORMULA.replace("^", "^'")
_NEEDS_ESCAPES = r'["\\\x00-\x1f]'

# The memory that reading and checking a table takes: by row for Parquet, and by byte for text.
_BYTES_A_ROW, _BYTES_A_JSON_BYTE, _BYTES_A_CSV_BYTE = 350, 9, 6
_BYTES_A_TYPED_ROW = 230  # For Parquet that is not turned into text.
_HEADER_WITHIN = 1 << 16  # The characters at the top in which a CSV file's header is sought.
_PADDING = ' \t\r\n"'  # After a space, pyarrow takes a quote for part of the cell.
_MISSING = ("", "NA", "NULL")  # As spreadsheets, R and databases write no value.
# As programs write them, and spreadsheets in English, French, German and Spanish.
_TRUE, _FALSE = (
    ("true", "1", "vrai", "wahr", "verdadero"),
    ("false", "0", "faux", "falsch", "falso"),
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,000 may be one or a thousand.
# What pyarrow and json raise, between them, on something that is no table.
_UNREADABLE = (
    pa.ArrowException,
    AttributeError,
    OSError,
    OverflowError,
    RecursionError,
    TypeError,
    ValueError,
)

_log = logging.getLogger("cardsolve")


# Writing


def _no_formulas(cells: Any) -> Any:
    """Put an apostrophe before any cell that a spreadsheet would run as a formula."""
    runs = pc.match_substring_regex(cells, _FORMULA)
    if not pc.any(runs).as_py():
        return cells
    runs = pc.and_not(runs, pc.match_substring_regex(cells, _NUMBER))
    return pc.if_else(runs, pc.binary_join_element_wise("'", cells, ""), cells)


def _with_formulas(cells: Any) -> Any:
    """Undo `_no_formulas`."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, _ESCAPED_FORMULA, r"\1")


def _write_csv(
    stream: IO[bytes], schema: pa.Schema, chunks: Iterable[pa.Table], notation: Collection[str]
) -> None:
    with pyarrow.csv.CSVWriter(stream, schema) as writer:
        for chunk in chunks:
            for at, (name, kind) in enumerate(zip(schema.names, schema.types, strict=True)):
                if name in notation:
                    bracketed = pc.binary_join_element_wise("[", chunk[name], "]", "")
                    chunk = chunk.set_column(at, name, bracketed)
                elif pa.types.is_string(kind):
                    chunk = chunk.set_column(at, name, _no_formulas(chunk[name]))
            writer.write(chunk)


def _write_parquet(
    stream: IO[bytes], schema: pa.Schema, chunks: Iterable[pa.Table], _: Collection[str]
) -> None:
    with pyarrow.parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
        for chunk in chunks:
            writer.write(chunk)


def _escaped(cells: Any) -> Any:
    """Text as it stands between JSON's quotes. The card games' notation needs no change."""
    if not pc.any(pc.match_substring_regex(cells, _NEEDS_ESCAPES)).as_py():
        return cells
    return pa.array([json.dumps(cell)[1:-1] for cell in cells.to_pylist()])


def _write_json(
    stream: IO[bytes], schema: pa.Schema, chunks: Iterable[pa.Table], _: Collection[str]
) -> None:
    """An array of objects."""
    stream.write(b"[")
    separator = "\n"
    for chunk in chunks:
        parts = []
        for at, column in enumerate(schema):
            key = f'{", " if at else "{"}"{column.name}": '
            text = pc.cast(chunk[column.name], pa.string())
            if pa.types.is_string(column.type):
                parts += [f'{key}"', _escaped(text), '"']
            else:
                parts += [key, pc.fill_null(text, "null")]
        lines = pc.binary_join_element_wise(*parts, "}", "").to_pylist()
        stream.write((separator + ",\n".join(lines)).encode())
        separator = ",\n"
    stream.write(b"\n]\n")


_WRITERS = {".csv": _write_csv, ".parquet": _write_parquet, ".json": _write_json}


def check_table_path(path: FilePath) -> None:
    """Refuse, before any long work, a path that no table can be written to."""
    output_format(path, _WRITERS)


def write_table(
    path: FilePath, schema: pa.Schema, batches: Iterable[pa.RecordBatch], notation: Collection[str]
) -> int:
    """Write the format that the suffix names, and return the number of rows.

    In CSV the `notation` columns go in brackets, or a spreadsheet would take 7 8 9 for a date.
    """
    return write_sections(path, schema, [batches], notation)


def write_sections(
    path: FilePath,
    schema: pa.Schema,
    sections: Iterable[Iterable[pa.RecordBatch]],
    notation: Collection[str],
) -> int:
    """`write_table` for rows that come in sections. In Parquet no two share a row group.

    A reader skips a row group by its least and greatest values. So if a column has one value in
    each section, a filter on that column reads only the sections that it selects.
    """
    write = _WRITERS[output_format(path, _WRITERS)]
    written = 0

    def chunks() -> Iterator[pa.Table]:
        nonlocal written
        for batches in sections:
            for chunk in _in_chunks(batches):
                written += len(chunk)
                yield chunk

    with replacing(path) as stream:
        write(stream, schema, chunks(), notation)
    return written


def _in_chunks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    waiting, rows = [], 0
    for batch in batches:
        waiting.append(batch)
        rows += len(batch)
        if rows >= _CHUNK_ROWS:
            yield pa.Table.from_batches(waiting).combine_chunks()
            waiting, rows = [], 0
    if rows:
        yield pa.Table.from_batches(waiting).combine_chunks()


# Reading


def read_columns(
    source: Any, names: Sequence[str], optional: Sequence[str] = ()
) -> tuple[pa.Table, NDArray[np.int64]]:
    """The named columns as trimmed text, and each row's number as the user would count it.

    `source` is a .csv, .parquet or .json file, a pyarrow table or a pandas frame. The `optional`
    columns are returned if it has them. Rows that are empty in all of `names` are left out, with a
    notice for any that holds something else.
    """
    from_file = isinstance(source, str | os.PathLike)
    with _reading_a_table(source if from_file else type(source).__name__):
        if from_file:
            read = _reader(source, names, _BYTES_A_ROW)
        else:
            read = _Reader(lambda _: pa.table(source), 1)
        table = _as_text(read.columns([*names, *optional]), names, optional)
        filled = _filled_cells(table, names).any(axis=0)
        _name_skipped_rows(source if from_file else "the table", read, np.flatnonzero(~filled))
    return table.filter(filled), np.flatnonzero(filled) + read.first


class Layout(NamedTuple):
    """One kind of table that cardsolve writes. Every kind has a column `probability`."""

    required: tuple[str, ...]  # Columns that every row fills in.
    types: Mapping[str, pa.DataType]  # Of its columns. Those of text need not be listed.
    notation: Collection[str] = ()  # As for `write_table`.
    verbatim: Collection[str] = ()  # Text whose outer spaces and quotes are part of it.


def read_table(path: FilePath, layouts: Mapping[str, Layout]) -> pa.Table:
    """A whole table as it was before it was written, with any columns that a user has added.

    Each of the `layouts` is under the name of a column that only its kind of table has.
    """
    with _reading_a_table(path):
        read = _reader(path, ["probability"], _BYTES_A_TYPED_ROW)
        stored = read.columns(None)
        table = _with_plain_names(stored)
        layout = next((layouts[name] for name in layouts if name in table.column_names), None)
        if layout is None:
            raise FileError(f"{path} is no policy's table: it has no column {' or '.join(layouts)}")
        _check_columns(table, [*layout.required, *table.column_names], layout.required)
        try:
            columns = {name: _restored(name, table[name], layout) for name in table.column_names}
            table = pa.table(columns, metadata=stored.schema.metadata)
            kept = _rows_of_data(table, layout.required)
        except _BadRow as fault:
            raise FileError(f"{path}, row {fault.row + read.first}: {fault}") from None
        _name_skipped_rows(path, read, np.flatnonzero(~kept))
    return table if kept.all() else table.filter(kept)


@contextlib.contextmanager
def _reading_a_table(what: object) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _UNREADABLE as error:
        raise FileError(f"cannot read {what} as a table: {error}") from error


class _Reader(NamedTuple):
    """An opened table, whose columns are read on demand."""

    columns: Callable[[Sequence[str] | None], pa.Table]  # At least those named, or all of them.
    first: int  # The number of its first row of data, as a spreadsheet shows it.


def _with_plain_names(table: pa.Table) -> pa.Table:
    """Headings are read in any case, and with spaces for underscores."""
    return table.rename_columns(["_".join(name.lower().split()) for name in table.column_names])


def _check_columns(table: pa.Table, names: Sequence[str], needed: Sequence[str]) -> None:
    for name in names:
        if table.column_names.count(name) != 1:
            raise InputError(
                f"the table must have one column {name!r}; it needs {', '.join(needed)}"
            )


def _as_text(table: pa.Table, names: Sequence[str], optional: Sequence[str]) -> pa.Table:
    table = _with_plain_names(table)
    present = [*names, *(name for name in optional if name in table.column_names)]
    _check_columns(table, present, names)
    return pa.table([_trimmed(table[name]) for name in present], present)


def _text_of(cells: Any) -> Any:
    return pc.fill_null(pc.cast(cells, pa.string()), "")


def _trimmed(cells: Any, padding: str = _PADDING) -> Any:
    return pc.utf8_trim(pc.replace_substring(_text_of(cells), "\N{NO-BREAK SPACE}", " "), padding)


def _filled_cells(table: pa.Table, names: Sequence[str]) -> NDArray[np.bool_]:
    """By named column and by row, whether the cell holds anything."""
    filled = (
        pc.not_equal(cells, "") if pa.types.is_string(cells.type) else pc.is_valid(cells)
        for cells in table.select(names).columns
    )
    return np.array([column.to_numpy() for column in filled], bool)


class _BadRow(Exception):
    """A row with a cell that does not fit its column."""

    def __init__(self, row: int, reason: str) -> None:
        super().__init__(reason)
        self.row = row  # From 0.


def _rows_of_data(table: pa.Table, required: Sequence[str]) -> NDArray[np.bool_]:
    """By row, whether it has the required cells. One with only some, as totals have, is refused."""
    filled = _filled_cells(table, required)
    kept = np.asarray(filled.any(axis=0))
    if len(gaps := np.argwhere((kept & ~filled).T)):
        row, column = gaps[0].tolist()
        raise _BadRow(row, f"it has no {required[column]}")
    return kept


def _restored(name: str, cells: Any, layout: Layout) -> Any:
    """A column with the type and the spelling that it has in memory."""
    if name in layout.verbatim:
        return _text_of(cells)
    if name in layout.notation:
        return _trimmed(cells, f"{_PADDING}[]")
    kind = layout.types.get(name, cells.type)
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return _trimmed(cells)
    return cells if cells.type == kind else _parsed(name, _trimmed(cells), kind)


def _parsed(name: str, text: Any, kind: pa.DataType) -> Any:
    """A column of text as numbers, or as true and false."""
    text = pc.if_else(pc.is_in(text, pa.array(_MISSING)), None, text)
    with contextlib.suppress(pa.ArrowInvalid):  # This is quick, but takes only plain spellings.
        return pc.cast(text, kind)
    coded, values = pc.dictionary_encode(text).combine_chunks(), []
    for cell in coded.dictionary.to_pylist():
        try:
            values.append(_value_in(cell, kind))
        except ValueError as error:
            row = pc.index(text, cell).as_py()
            raise _BadRow(row, f"{name} is {quoted(cell)}, {error}") from None
    return pa.array(values, kind).take(coded.indices)


def _value_in(cell: str, kind: pa.DataType) -> float:
    if pa.types.is_boolean(kind):
        if cell.lower() not in (*_TRUE, *_FALSE):
            raise ValueError("which is neither true nor false")
        return cell.lower() in _TRUE
    if math.isnan(number := grid.float_in(cell)):
        raise ValueError("which is not a number")
    if pa.types.is_floating(kind):
        return number
    if not number.is_integer() or _GROUPED.fullmatch(cell):
        raise ValueError("but must be a whole number in plain digits")
    return int(number)


def _name_skipped_rows(what: object, read: _Reader, rows: NDArray[np.int64]) -> None:
    if not len(rows):
        return
    columns = (column.to_pylist() for column in read.columns(None).take(rows).columns)
    for row, cells in zip(rows, zip(*columns, strict=True), strict=True):
        if text := " ".join(str(cell).strip() for cell in cells if cell is not None).strip():
            _log.warning(
                "Row %d of %s is skipped, as it has only %s.", row + read.first, what, quoted(text)
            )


def parquet_metadata(source: Any) -> dict[str, str]:
    """The metadata of a Parquet file or a pyarrow table. Other sources have none."""
    schema = source.schema if isinstance(source, pa.Table) else None
    if isinstance(source, str | os.PathLike) and checked_path(source).suffix.lower() == ".parquet":
        with contextlib.suppress(*_UNREADABLE):  # Reading its rows will say what is wrong.
            schema = pyarrow.parquet.read_schema(source)
    pairs = (schema.metadata or {}).items() if schema else ()
    return {key.decode(errors="replace"): value.decode(errors="replace") for key, value in pairs}


def _reader(path: FilePath, names: Sequence[str], bytes_a_row: int) -> _Reader:
    read_start(path, 0)  # This says why a file cannot be opened.
    size, suffix = Path(path).stat().st_size, Path(path).suffix.lower()
    rows = pyarrow.parquet.read_metadata(path).num_rows if suffix == ".parquet" else 0
    if size > MOST_BYTES or rows > MOST_ROWS:
        raise FileError(f"{path} is over the limit of {MOST_BYTES:,} bytes or {MOST_ROWS:,} rows")
    bytes_a_byte = _BYTES_A_JSON_BYTE if suffix == ".json" else _BYTES_A_CSV_BYTE
    check_memory(f"reading {path}", rows * bytes_a_row or size * bytes_a_byte)
    if suffix == ".parquet":
        return _Reader(lambda _: pyarrow.parquet.read_table(path), 1)
    text = decoded(path, read_start(path, size))
    if suffix == ".json":
        return _json_reader(json.loads(text), names)
    return _csv_reader(path, text, names)


def _json_reader(rows: Any, names: Sequence[str]) -> _Reader:
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise ValueError("it is not an array of objects")

    def columns(wanted: Sequence[str] | None) -> pa.Table:
        keys = list(dict.fromkeys(key for row in rows for key in row))
        keys = [key for key in keys if wanted is None or key in wanted]
        cells = {key: [row.get(key) for row in rows] for key in keys or names}
        return pa.table({key: ["" if c is None else str(c) for c in cells[key]] for key in cells})

    return _Reader(columns, 1)


def _find_header(path: FilePath, text: str, names: Sequence[str]) -> tuple[Row, str]:
    """The first row that has all the names, and the separator. Rows above it are titles."""
    # Cells that are full of another separator, as a game's names may be, can mislead the guess.
    for separator in dict.fromkeys([grid.separator_of(text), *grid.SEPARATORS]):
        top = list(grid.rows_in(path, text[:_HEADER_WITHIN], separator))
        for at, row in enumerate(top):
            if {*names} <= {cell.lower() for cell in row.cells}:
                grid.name_titles(path, top[:at])
                return row, separator
    raise FileError(f"{path} has no header with the columns {', '.join(names)}")


def _csv_reader(path: FilePath, text: str, names: Sequence[str]) -> _Reader:
    header, separator = _find_header(path, text, names)
    headings = [cell.lower() for cell in header.cells]
    if repeated := [name for name in names if headings.count(name) > 1]:
        raise FileError(f"{path} has more than one column {repeated[0]!r}")
    # A column with no heading, or with an earlier column's, goes by its number.
    numbered = {
        at: f"column {at + 1}" for at, name in enumerate(headings) if name in ("", *headings[:at])
    }
    headings = [numbered.get(at, name) for at, name in enumerate(headings)]
    data, first = text.encode(), header.last_line + 1

    def columns(wanted: Sequence[str] | None) -> pa.Table:
        kept = [name for name in headings if wanted is None or name in wanted]
        ragged: dict[int, str] = {}

        def set_aside(row: Any) -> str:
            ragged[row.number] = row.text
            return "skip"

        # pyarrow is many times quicker than `grid`, but takes only rows of the header's length.
        # It numbers the others only if it has one thread.
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                use_threads=False, skip_rows=header.last_line, column_names=headings
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=kept, column_types=dict.fromkeys(kept, pa.string())
            ),
        )
        if ragged:
            rows = [_ragged_row(path, *each, header, separator) for each in ragged.items()]
            cells = {name: [row.cell(headings.index(name)) for row in rows] for name in kept}
            places = np.array([*ragged]) - first - np.arange(len(ragged))
            order = np.insert(np.arange(len(table)), places, len(table) + np.arange(len(ragged)))
            table = pa.concat_tables([table, pa.table(cells, table.schema)]).take(order)
        used = [n for n in kept if n not in numbered.values() or _filled_cells(table, [n]).any()]
        return pa.table({name: _with_formulas(table[name]) for name in used})

    return _Reader(columns, first)


def _ragged_row(path: FilePath, number: int, text: str, header: Row, separator: str) -> Row:
    """A row that is longer or shorter than the header, if that loses and shifts nothing."""
    cells = [cell for row in grid.rows_in(path, text, separator) for cell in row.cells]
    row = Row(number, number, cells)
    if cells:
        grid.check_width(path, row, header)
    return row
