"""Tables in CSV, Parquet or JSON, through pyarrow.

They are written in bounded memory, and read back as text, however a spreadsheet has saved them.
"""

import contextlib
import json
import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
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
_FORMULA, _NUMBER = r"^[-+=@\t\r]", r"^[-+]?[\d.]+$"
_NEEDS_ESCAPES = r'["\\\x00-\x1f]'

# The memory that reading and checking a table takes: by row for Parquet, and by byte for text.
_BYTES_A_ROW, _BYTES_A_JSON_BYTE, _BYTES_A_CSV_BYTE = 350, 9, 6
_HEADER_WITHIN = 1 << 16  # The characters at the top in which a CSV file's header is sought.
_PADDING = ' \t\r\n\xa0"'  # After a space, pyarrow takes a quote for part of the cell.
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
    write = _WRITERS[output_format(path, _WRITERS)]
    written = 0

    def chunks() -> Iterator[pa.Table]:
        nonlocal written
        waiting, start = [], 0
        for batch in batches:
            waiting.append(batch)
            written += len(batch)
            if written - start >= _CHUNK_ROWS:
                yield pa.Table.from_batches(waiting).combine_chunks()
                waiting, start = [], written
        if written > start:
            yield pa.Table.from_batches(waiting).combine_chunks()

    with replacing(path) as stream:
        write(stream, schema, chunks(), notation)
    return written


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
    what = source if from_file else "the table"
    try:
        read = _reader(source, names) if from_file else _Reader(lambda _: pa.table(source), 1)
        table = _as_text(read.columns([*names, *optional]), names, optional)
        filled = _is_filled(table.select(names))
        if not filled.all():
            _name_skipped_rows(what, read, np.flatnonzero(~filled))
    except InputError:
        raise
    except _UNREADABLE as error:
        what = source if from_file else type(source).__name__
        raise FileError(f"cannot read {what} as a table: {error}") from error
    return table.filter(filled), np.flatnonzero(filled) + read.first


class _Reader(NamedTuple):
    """An opened table, whose columns are read on demand."""

    columns: Callable[[Sequence[str] | None], pa.Table]  # At least those named, or all of them.
    first: int  # The number of its first row of data, as a spreadsheet shows it.


def _as_text(table: pa.Table, names: Sequence[str], optional: Sequence[str]) -> pa.Table:
    table = table.rename_columns([name.strip().lower() for name in table.column_names])
    present = [*names, *(name for name in optional if name in table.column_names)]
    for name in present:
        if table.column_names.count(name) != 1:
            raise InputError(
                f"the table must have one column {name!r}; it needs {', '.join(names)}"
            )
    text = (pc.fill_null(pc.cast(table[name], pa.string()), "") for name in present)
    return pa.table([pc.utf8_trim(column, _PADDING) for column in text], present)


def _is_filled(table: pa.Table) -> NDArray[np.bool_]:
    cells = [pc.not_equal(column, "").to_numpy() for column in table.columns]
    return np.asarray(np.any(cells, axis=0), bool)


def _name_skipped_rows(what: object, read: _Reader, rows: NDArray[np.int64]) -> None:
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


def _reader(path: FilePath, names: Sequence[str]) -> _Reader:
    read_start(path, 0)  # This says why a file cannot be opened.
    size, suffix = Path(path).stat().st_size, Path(path).suffix.lower()
    rows = pyarrow.parquet.read_metadata(path).num_rows if suffix == ".parquet" else 0
    if size > MOST_BYTES or rows > MOST_ROWS:
        raise FileError(f"{path} is over the limit of {MOST_BYTES:,} bytes or {MOST_ROWS:,} rows")
    bytes_a_byte = _BYTES_A_JSON_BYTE if suffix == ".json" else _BYTES_A_CSV_BYTE
    check_memory(f"reading {path}", rows * _BYTES_A_ROW or size * bytes_a_byte)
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


def _csv_reader(path: FilePath, text: str, names: Sequence[str]) -> _Reader:
    start, separator = text[:_HEADER_WITHIN], grid.separator_of(text)
    top = list(grid.rows_in(path, start, separator))
    header = next((row for row in top if {*names} <= {cell.lower() for cell in row.cells}), None)
    if header is None:
        raise FileError(f"{path} has no header with the columns {', '.join(names)}")
    headings = [cell.lower() for cell in header.cells]
    if repeated := [name for name in names if headings.count(name) > 1]:
        raise FileError(f"{path} has more than one column {repeated[0]!r}")
    grid.name_titles(path, top[: top.index(header)])
    data, first = text.encode(), header.last_line + 1

    def columns(wanted: Sequence[str] | None) -> pa.Table:
        kept = [name for name in dict.fromkeys(headings) if wanted is None or name in wanted]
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
        if not ragged:
            return table
        rows = [_ragged_row(path, *each, header, separator) for each in ragged.items()]
        cells = {name: [row.cell(headings.index(name)) for row in rows] for name in kept}
        places = np.array([*ragged]) - first - np.arange(len(ragged))
        order = np.insert(np.arange(len(table)), places, len(table) + np.arange(len(ragged)))
        return pa.concat_tables([table, pa.table(cells, table.schema)]).take(order)

    return _Reader(columns, first)


def _ragged_row(path: FilePath, number: int, text: str, header: Row, separator: str) -> Row:
    """A row that is longer or shorter than the header, if that loses and shifts nothing."""
    cells = [cell for row in grid.rows_in(path, text, separator) for cell in row.cells]
    row = Row(number, number, cells)
    if cells:
        grid.check_width(path, row, header)
    return row
