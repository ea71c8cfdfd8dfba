"""Write a stream of table batches as CSV, Parquet or JSON, in bounded memory."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath, check_writable, checked_path, replacing

_CHUNK_ROWS = 1 << 17

Writer = Callable[[IO[bytes], pa.Schema, Iterable[pa.Table], Collection[str]], None]


def _write_csv(
    stream: IO[bytes], schema: pa.Schema, chunks: Iterable[pa.Table], notation: Collection[str]
) -> None:
    with pyarrow.csv.CSVWriter(stream, schema) as writer:
        for chunk in chunks:
            for name in notation:
                bracketed = pc.binary_join_element_wise("[", chunk[name], "]", "")
                chunk = chunk.set_column(schema.get_field_index(name), name, bracketed)
            writer.write(chunk)


def _write_parquet(
    stream: IO[bytes], schema: pa.Schema, chunks: Iterable[pa.Table], _: Collection[str]
) -> None:
    with pyarrow.parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
        for chunk in chunks:
            writer.write(chunk)


def _write_json(
    stream: IO[bytes], schema: pa.Schema, chunks: Iterable[pa.Table], _: Collection[str]
) -> None:
    """An array of objects. The strings are the games' own notation, which needs no escapes."""
    stream.write(b"[")
    separator = "\n"
    for chunk in chunks:
        parts = []
        for at, column in enumerate(schema):
            quote = '"' * pa.types.is_string(column.type)
            text = pc.cast(chunk[column.name], pa.string())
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
