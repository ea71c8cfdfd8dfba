"""Paths, text files, locks between processes, and atomic writes.

A file is written under a hidden temporary name, and renamed once it is whole. A writer that is
killed leaves its temporary file behind. A living writer holds a lock on it, which the system drops
when the process dies, so the next writer in that folder can tell which ones to remove.

filelock and charset_normalizer are imported on use, as most commands need neither.
"""

import os
import re
import stat
import sys
import tempfile
import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

from cardsolve._core.checks import quoted
from cardsolve._core.errors import FileError, InputError

if TYPE_CHECKING:
    from filelock import BaseFileLock

FilePath = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_LEASE_SECONDS = 60  # All processes that share a lease must agree on this.
_TEMPORARY_NAME = re.compile(r"\.cardsolve-[0-9a-f]{32}\.part")
_ABANDONED_SECONDS = 3600  # Without locks, a temporary file as old as this has lost its writer.


# Paths


def checked_path(path: object) -> Path:
    """A user's argument as a `Path`, if the system could take it for one."""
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


def names_in(folder: Path) -> list[str]:
    """The names in a folder. One that is missing or forbidden counts as empty."""
    try:
        return os.listdir(folder)  # noqa: PTH208 - Making a Path of each is slow in a large folder.
    except OSError:
        return []


def why_unwritable(path: Path) -> str | None:
    """The reason that a file cannot be written, if one can be seen without trying."""
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        return error.strerror
    else:
        if stat.S_ISDIR(mode):
            return "it is a folder"
        # The system would let a rename replace a read-only file, and root write anything.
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


def output_format(path: FilePath, suffixes: Collection[str]) -> str:
    """Which of some suffixes a path has. It is refused if it has none, or cannot be written."""
    suffix = checked_path(path).suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"cannot tell the format of {path}; end it in {', '.join(suffixes)}")
    check_writable(path)
    return suffix


# Reading


@contextmanager
def reading(path: FilePath) -> Iterator[IO[bytes]]:
    """Open a file. A failure to open or read it is a `FileError`."""
    try:
        with checked_path(path).open("rb") as stream:
            yield stream
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error


def read_start(path: FilePath, most: int) -> bytes:
    """The first `most` bytes of a file."""
    with reading(path) as stream:
        return stream.read(most)


def decoded(path: FilePath, data: bytes) -> str:
    """The text in a file's bytes, without any NULs that pad it."""
    import charset_normalizer

    # Given no sample to judge, it takes the first encoding that fits all the bytes. Cards and
    # figures are too unlike prose for its judgement.
    found = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if found is None:
        raise FileError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(found).replace("\0", "")


# Locks. Some network folders have no `flock`.


def _try_lock(stream: IO[bytes]) -> bool | None:
    """Lock an open file until it closes. False if another has it; None if there are no locks."""
    import filelock

    try:
        return filelock.lock_descriptor(stream.fileno(), blocking=False)
    except OSError:
        return None


def _has_locks(folder: Path) -> bool:
    with tempfile.TemporaryFile(dir=folder) as probe:
        return bool(_try_lock(probe))


def file_lock(path: Path) -> "BaseFileLock":
    """A lock that is kept in a file, and that does not outlast a holder who is killed.

    Without `flock` it is a lease, which its holder keeps renewing. filelock's own fallback knows
    only one of the errors that mean "no locks", and waits for ever for a holder on a dead machine.
    """
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    if _has_locks(path.parent):
        return filelock.FileLock(path)
    return filelock.SoftFileLease(path, lease_duration=_LEASE_SECONDS)


# Atomic writes


def _try_lock_temporary(stream: IO[bytes]) -> bool | None:
    """As `_try_lock`, but Windows goes without: it cannot rename or remove a file that is open."""
    return None if sys.platform == "win32" else _try_lock(stream)


def remove_abandoned_files(folder: Path) -> None:
    """Remove the temporary files whose writers have died."""
    for name in filter(_TEMPORARY_NAME.fullmatch, names_in(folder)):
        path = folder / name
        with suppress(OSError):
            with path.open("rb") as stream:
                locked = _try_lock_temporary(stream)
                if locked:
                    path.unlink()
            cannot_tell = locked is None or not _has_locks(folder)
            if cannot_tell and time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()


def _copy_owner_and_mode(old: os.stat_result, new: Path) -> None:
    """Give a new file the owner and the permissions of the one that it replaces, where allowed."""
    if sys.platform != "win32":
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.chown(new, owner, group)
    with suppress(OSError):
        new.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def _writing_then_renaming(target: Path) -> Iterator[IO[bytes]]:
    remove_abandoned_files(target.parent)
    while True:
        temporary = target.with_name(f".cardsolve-{uuid.uuid4().hex}.part")
        try:
            with temporary.open("xb") as stream:
                locked = _try_lock_temporary(stream)
                if not temporary.exists() or (locked is False and _has_locks(target.parent)):
                    continue  # Another writer took it for abandoned before it was locked.
                with suppress(FileNotFoundError):
                    _copy_owner_and_mode(target.stat(), temporary)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                if not locked:  # Windows cannot rename a file that is open.
                    stream.close()
                temporary.replace(target)
                return
        finally:
            temporary.unlink(missing_ok=True)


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
            with _writing_then_renaming(Path(os.path.realpath(target))) as stream:
                yield stream
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error


def write_text(path: FilePath, text: str) -> None:
    """Write UTF-8, atomically."""
    with replacing(path) as stream:
        stream.write(text.encode())
