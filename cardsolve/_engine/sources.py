"""Find every source file that a kernel's code and constants can come from.

Numba freezes the globals that a kernel reads, and its cache notices edits to the kernel's own file
only. Whatever else a kernel reads was imported, so the files to watch are those that its module
imports, directly or not. Imports are found by pattern, since parsing would slow every start.
"""

import functools
import hashlib
import re
from pathlib import Path

_ROOT = Path(__file__).parents[2]  # The folder that holds the package.
# Either form of absolute import: the module, and the names taken from it. Ruff bans relative ones.
_IMPORT = re.compile(rb"^ *(?:from|import) (cardsolve[\w.]*)(?: import (\([^)]*\)|.*))?", re.M)
_NAME = re.compile(rb"(?<!as )\b(?!as\b)\w+")


@functools.cache
def _text(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:  # Code with no source, as in a frozen app, cannot be edited either.
        return b""


@functools.cache
def _file_of(module: bytes) -> Path | None:
    place = _ROOT.joinpath(*module.decode().split("."))
    files = place.with_suffix(".py"), place / "__init__.py"
    return next((file for file in files if file.is_file()), None)


@functools.cache
def _imported_by(file: Path) -> frozenset[Path]:
    found = set()
    for module, names in _IMPORT.findall(_text(file)):
        # In `from a import b`, b is either a module of its own or something that a defines.
        for name in _NAME.findall(names.partition(b"#")[0]) or [b"__init__"]:
            found.add(_file_of(module + b"." + name) or _file_of(module))
    return frozenset(each for each in found if each)


def sources_of(file: Path) -> set[Path]:
    """A file, and every file of cardsolve's that it imports, directly or not."""
    found, waiting = {file}, [file]
    while waiting:
        new = _imported_by(waiting.pop()) - found
        found |= new
        waiting += new
    return found


@functools.cache
def digest_of(file: Path) -> str:
    """A short hash that changes whenever any of the `sources_of` a file does."""
    return hashlib.sha256(b"".join(map(_text, sorted(sources_of(file))))).hexdigest()[:16]
