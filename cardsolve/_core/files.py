"""Atomic writes, and the archive that holds a solution or a checkpoint."""

import codecs
import io
import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.errors import FileError, InputError

FilePath = str | os.PathLike[str]
Header = dict[str, Any]
Arrays = Mapping[str, NDArray[Any]]

MOST_UNPACKED_BYTES = 2_000_000_000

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
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"{path!r} is not the path of a file")
    return Path(path)


def check_writable(path: FilePath) -> None:
    """Refuse, before any long work, a path that plainly cannot be written."""
    target = checked_path(path)
    try:
        if target.is_dir():
            raise FileError(f"cannot write {target}: it is a folder")
    except OSError as error:
        raise FileError(f"cannot write {target}: {error.strerror}") from error
    if not target.parent.is_dir():
        raise FileError(f"cannot write {target}: there is no folder {target.parent}")
    if not os.access(target.parent, os.W_OK):
        raise FileError(f"cannot write {target}: the folder {target.parent} is read-only")


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A stream whose bytes replace `path` if, and only if, the `with` block succeeds."""
    check_writable(path)
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if target.exists() and not target.is_file():  # A pipe or a device cannot be swapped.
            with target.open("wb") as stream:
                yield stream
            return
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)


def encoding_of(start: bytes) -> str:
    """The encoding of a text file that starts with these bytes."""
    if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    for codec, halves in ("utf-16-le", start[1:40:2]), ("utf-16-be", start[:40:2]):
        if 2 * halves.count(0) > len(halves):  # With no mark, plain letters give it away.
            return codec
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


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


def read_archive(path: FilePath, only: Collection[str] | None = None) -> tuple[Header, Arrays]:
    """Read what `write_archive` wrote, or `only` some of its arrays.

    Zip checks each member's CRC-32 before it is parsed.
    """
    try:
        stream = checked_path(path).open("rb")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            names = [name[:-4] for name in archive.namelist() if name.endswith(".npy")]
            members = {name: f"{name}.npy" for name in names if only is None or name in only}
            size = sum(archive.getinfo(name).file_size for name in (_HEADER, *members.values()))
            if size > MOST_UNPACKED_BYTES:
                raise FileError(
                    f"{path} unpacks to over the limit of {MOST_UNPACKED_BYTES:,} bytes"
                )
            header = json.loads(archive.read(_HEADER))
            arrays = {name: np.load(io.BytesIO(archive.read(m))) for name, m in members.items()}
    except _DAMAGE as error:
        raise FileError(f"{path} is damaged, or is not a cardsolve file ({error})") from error
    if not isinstance(header, dict):
        raise FileError(f"{path} is not a cardsolve file")
    return header, arrays
