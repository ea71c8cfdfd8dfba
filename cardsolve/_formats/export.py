"""Write a stream of table batches as CSV, Parquet or JSON, in bounded memory."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath, check_writable, checked_path, replacing

_CHUNK_ROWS = 1 << 17
_FORMULA, _NUMBER = r"^[-+=@\t\r]", r"^[-+]?[\d.]+$"
_NEEDS_ESCAPES = r'["\\\x00-\x1f]'

Writer = Callable[[IO[bytes], pa.Schema, Iterable[pa.Table], Collection[str]], None]


def _no_formulas(cells: Any) -> Any:
    """Text, with an apostrophe before any that a spreadsheet would run."""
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
            quote = '"' * pa.types.is_string(column.type)
            text = pc.cast(chunk[column.name], pa.string())
            text = _escaped(text) if quote else pc.fill_null(text, "null")
            parts += [f'{", " if at else "{"}"{column.name}": {quote}', text, quote]
        lines = pc.binary_join_element_wise(*parts, "}", "").to_pylist()
        stream.write((separator + ",\n".join(lines)).encode())
        separator = ",\n"
    stream.write(b"\n]\n")


_WRITERS: dict[str, Writer] = {".csv": _write_csv, ".parquet": _write_parquet, ".json": _write_json}


def check_table_path(path: FilePath) -> None:
    """Refuse, before any long work, a path that no table can be written to."""
    if checked_path(path).suffix.lower() not in _WRITERS:
        raise InputError(f"cannot tell the format of {path}; end it in {', '.join(_WRITERS)}")
    check_writable(path)


def write_table(
    path: FilePath, schema: pa.Schema, batches: Iterable[pa.RecordBatch], notation: Collection[str]
) -> int:
    """Write the format that the suffix names, and return the number of rows.

    In CSV the `notation` columns go in brackets, or a spreadsheet would take 7 8 9 for a date.
    """
    check_table_path(path)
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
        _WRITERS[Path(path).suffix.lower()](stream, schema, chunks(), notation)
    return written
