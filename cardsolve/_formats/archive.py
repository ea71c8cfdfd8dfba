"""The file that holds a solution or a checkpoint: a zip of one JSON header and some .npy arrays.

A file may have been cut or altered, so whatever goes wrong in reading it is a `FileError`.
"""

import io
import itertools
import json
import math
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.errors import FileError
from cardsolve._core.filesystem import FilePath, reading, replacing

Header = dict[str, Any]
Arrays = Mapping[str, NDArray[Any]]

MOST_UNPACKED_BYTES = 2_000_000_000

_ROUNDING = 1e-4  # A policy in 16 bits can put its value this far outside its bounds.
_HEADER = "header.json"
# What zipfile, zlib, json and numpy raise, between them, on bytes that are cut or altered.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    MemoryError,
    OSError,
)


def write_archive(
    path: FilePath,
    header: Header,
    arrays: Arrays | Iterable[tuple[str, NDArray[Any]]],
    level: int = 4,
) -> None:
    """Write an archive, atomically. Arrays that come from an iterator are held one at a time.

    `level` is zlib's level of compression, or 0 for none.
    """
    method = zipfile.ZIP_DEFLATED if level else zipfile.ZIP_STORED
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", method, compresslevel=level) as archive,
    ):
        archive.writestr(_HEADER, json.dumps(header, indent=1))
        for name, array in arrays.items() if isinstance(arrays, Mapping) else arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def parse_json(text: bytes) -> Any:
    """JSON in which every number is finite. Anything else raises ValueError."""

    def finite(spelling: str) -> float:
        if not math.isfinite(number := float(spelling)):
            raise ValueError(f"it holds {spelling} for a number")
        return number

    return json.loads(text, parse_float=finite, parse_constant=finite)


@contextmanager
def _opened_archive(path: FilePath) -> Iterator[zipfile.ZipFile]:
    with reading(path) as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                yield archive
        except _DAMAGE as error:
            raise FileError(f"{path} is damaged, or is not a cardsolve file ({error})") from error


def _members(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the name of each array, its name in the zip file."""
    return {name.removesuffix(".npy"): name for name in archive.namelist() if name.endswith(".npy")}


def read_archive(path: FilePath, only: Collection[str] | None = None) -> tuple[Header, Arrays]:
    """Read what `write_archive` wrote, or `only` some of its arrays. Every number is finite.

    Zip checks each member's CRC-32 before it is parsed.
    """
    with _opened_archive(path) as archive:
        members = {name: m for name, m in _members(archive).items() if only is None or name in only}
        size = sum(archive.getinfo(name).file_size for name in (_HEADER, *members.values()))
        if size > MOST_UNPACKED_BYTES:
            raise FileError(f"{path} unpacks to over the limit of {MOST_UNPACKED_BYTES:,} bytes")
        header = parse_json(archive.read(_HEADER))
        arrays = {
            name: np.lib.format.read_array(io.BytesIO(archive.read(member)))
            for name, member in members.items()
        }
        for name, array in arrays.items():
            kind = array.dtype.kind
            if kind not in "uif" or (kind == "f" and not np.isfinite(array).all()):
                raise ValueError(f"its array {name!r} holds something other than finite numbers")
    if not isinstance(header, dict):
        raise FileError(f"{path} is not a cardsolve file")
    return header, arrays


def array_layouts(path: FilePath) -> dict[str, tuple[tuple[int, ...], np.dtype[Any]]]:
    """The shape and type of each array in an archive, without unpacking any."""
    layouts = {}
    with _opened_archive(path) as archive:
        for name, member in _members(archive).items():
            with archive.open(member) as stream:
                np.lib.format.read_magic(stream)
                shape, _, kind = np.lib.format.read_array_header_1_0(stream)
            layouts[name] = shape, kind
    return layouts


@contextmanager
def checking_contents(path: FilePath) -> Iterator[None]:
    """Wrap code that builds an object from a file's contents: its errors mean a damaged file."""
    try:
        yield
    except FileError:
        raise
    except KeyError as error:
        raise FileError(f"{path} is damaged (it lacks {error})") from error
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise FileError(f"{path} is damaged ({error})") from error


def check_format(path: FilePath, header: Header, name: str, newest: int) -> None:
    """Refuse a file of another format, or of a later version."""
    version = header.get("version")
    if header.get("format") != name or not isinstance(version, int) or version < 1:
        raise FileError(f"{path} is not a saved {name.removeprefix('cardsolve ')}")
    if version > newest:
        raise FileError(
            f"{path} has format version {version}, and this cardsolve reads up to {newest}; "
            "upgrade cardsolve"
        )


def check_bounds(*figures: object) -> None:
    """Raise ValueError unless a file's figures are numbers in rising order, up to rounding."""
    numbers = [figure for figure in figures if isinstance(figure, int | float)]
    if len(numbers) != len(figures):
        raise ValueError("a value or a bound is not a number")
    for lower, upper in itertools.pairwise(numbers):
        if lower - upper > _ROUNDING * (1 + abs(upper)):
            raise ValueError("a value lies outside its bounds")
