"""Read some columns of a table as text, however a spreadsheet saved it."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from cardsolve._core.errors import FileError, InputError
from cardsolve._core.files import FilePath, encoding_of, read_start
from cardsolve._core.memory import check_memory

MOST_BYTES = 4_000_000_000
MOST_ROWS = 50_000_000

# The memory that reading and checking a table takes, for each row and for each byte of text.
_A_ROW, _A_BYTE = 350, {".json": 9, ".csv": 6}
_HEADER_WITHIN = 1 << 16  # Bytes.


def read_columns(source: Any, names: Sequence[str]) -> tuple[pa.Table, int]:
    """The named columns as trimmed text, and the number that the first row has for its author.

    `source` is a .csv, .parquet or .json file, a pyarrow table or a pandas frame.
    """
    first = 1
    try:
        if isinstance(source, str) or hasattr(source, "__fspath__"):
            table, first = _read_file(source, names)
        else:
            table = pa.table(source)
    except (
        pa.ArrowException,
        OSError,
        TypeError,
        ValueError,
        AttributeError,
        RecursionError,
        csv.Error,
    ) as error:
        what = source if isinstance(source, str | Path) else type(source).__name__
        raise FileError(f"cannot read {what} as a table: {error}") from error
    table = table.rename_columns([name.strip().lower() for name in table.column_names])
    for name in names:
        if table.column_names.count(name) != 1:
            raise InputError(
                f"the table must have one column {name!r}; it needs {', '.join(names)}"
            )
    text = (pc.fill_null(pc.cast(table[name], pa.string()), "") for name in names)
    return pa.table([pc.utf8_trim_whitespace(column) for column in text], names), first


def _read_file(path: FilePath, names: Sequence[str]) -> tuple[pa.Table, int]:
    start, suffix = read_start(path, _HEADER_WITHIN), Path(path).suffix.lower()
    size = Path(path).stat().st_size
    rows = pyarrow.parquet.read_metadata(path).num_rows if suffix == ".parquet" else 0
    if size > MOST_BYTES or rows > MOST_ROWS:
        raise FileError(f"{path} is over the limit of {MOST_BYTES:,} bytes or {MOST_ROWS:,} rows")
    check_memory(f"reading {path}", rows * _A_ROW or size * _A_BYTE.get(suffix, _A_BYTE[".csv"]))
    if suffix == ".parquet":
        return pyarrow.parquet.read_table(path), 1
    encoding = encoding_of(start)
    if suffix == ".json":
        rows = json.loads(Path(path).read_text(encoding))
        columns = {n: ["" if row.get(n) is None else str(row[n]) for row in rows] for n in names}
        return pa.table(columns), 1

    for number, line in enumerate(io.StringIO(start.decode(encoding, "replace"), newline=None), 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = [cell.strip().lower() for cell in cells]
            if set(names) <= set(header):
                return _read_csv(path, encoding, delimiter, header, number, names), number + 1
    raise FileError(f"{path} has no header with the columns {', '.join(names)}")


def _read_csv(
    path: FilePath,
    encoding: str,
    delimiter: str,
    header: list[str],
    skip: int,
    names: Sequence[str],
) -> pa.Table:
    def on_ragged_row(row: Any) -> str:
        return "error" if row.text.strip(f' \t"{delimiter}') else "skip"

    if repeated := [name for name in names if header.count(name) > 1]:
        raise FileError(f"{path} has more than one column {repeated[0]!r}")
    codec = encoding.replace("utf-8-sig", "utf8")
    return pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(skip_rows=skip, column_names=header, encoding=codec),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, ignore_empty_lines=False, invalid_row_handler=on_ragged_row
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=names, column_types=dict.fromkeys(names, pa.string())
        ),
    )
