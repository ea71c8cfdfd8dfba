"""Atomic writes, and the archive that holds a solution or a checkpoint."""

import io
import json
import math
import os
import stat
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.checks import quoted
from cardsolve._core.drafts import drafting
from cardsolve._core.errors import FileError, InputError

FilePath = str | os.PathLike[str]
Header = dict[str, Any]
Arrays = Mapping[str, NDArray[Any]]

MOST_UNPACKED_BYTES = 2_000_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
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


def checked_path(path: object) -> Path:
    """A path that a caller passed."""
    if isinstance(path, str | os.PathLike) and isinstance(text := os.fspath(path), str):
        with suppress(UnicodeError):
            if b"\0" not in os.fsencode(text):
                return Path(text)
    raise InputError(f"{quoted(path)} is not the path of a file")


def same_file(first: FilePath, second: FilePath) -> bool:
    """Whether two paths name one file, by any link. The file need not exist yet."""
    try:
        return Path(first).samefile(second) and Path(first).is_file()
    except OSError:
        return len({os.path.normcase(os.path.realpath(path)) for path in (first, second)}) == 1


def why_unwritable(path: Path) -> str | None:
    """What plainly stands in the way of writing a file, if anything does."""
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        return error.strerror
    else:
        if stat.S_ISDIR(mode):
            return "it is a folder"
        # The system would let a draft take its place, and would let root write anything.
        if not (mode & 0o222 and os.access(path, os.W_OK)):
            return "it is read-only"
        if not stat.S_ISREG(mode):  # A pipe or a device is written in place.
            return None
    folder = (path.resolve() if path.is_symlink() else path).parent
    if not folder.is_dir():
        return f"there is no folder {folder}"
    return None if os.access(folder, os.W_OK) else f"the folder {folder} is read-only"


def check_writable(path: FilePath) -> None:
    """Refuse, before any long work, a path that plainly cannot be written."""
    if reason := why_unwritable(target := checked_path(path)):
        raise FileError(f"cannot write {target}: {reason}")


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A stream whose bytes replace `path` if, and only if, the `with` block succeeds."""
    check_writable(path)
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # A pipe or a device cannot be swapped.
            with target.open("wb") as stream:
                yield stream
        else:
            with drafting(Path(os.path.realpath(target))) as stream:
                yield stream
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error


def decoded(path: FilePath, data: bytes) -> str:
    """The text in a file's bytes, without any NULs that pad it."""
    import charset_normalizer  # Commands that read no text are quicker without it.

    # Given no sample to judge, it takes the first encoding that fits all the bytes. Cards and
    # figures are too unlike prose for its judgement.
    found = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if found is None:
        raise FileError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(found).replace("\0", "")


def read_start(path: FilePath, most: int) -> bytes:
    """The first `most` bytes of a file."""
    try:
        with checked_path(path).open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error


def write_text(path: FilePath, text: str) -> None:
    """Write UTF-8, atomically."""
    with replacing(path) as stream:
        stream.write(text.encode())


def write_archive(
    path: FilePath,
    header: Header,
    arrays: Arrays | Iterable[tuple[str, NDArray[Any]]],
    compress: bool = True,
) -> None:
    """Write a zip file of one JSON header and some .npy arrays."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", method, compresslevel=4) as archive,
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
    try:
        stream = checked_path(path).open("rb")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    try:
        with stream, zipfile.ZipFile(stream) as archive:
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
    """Blame the file for whatever goes wrong in making sense of what was read from it."""
    try:
        yield
    except FileError:
        raise
    except KeyError as error:
        raise FileError(f"{path} is damaged (it lacks {error})") from error
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise FileError(f"{path} is damaged ({error})") from error
