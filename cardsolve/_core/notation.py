"""What both games' notations share: scores, suits, and the lines of a typed record."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from cardsolve._core.errors import FileError, InputError
from cardsolve._core.files import FilePath, encoding_of, read_start

Text = str | Iterable[str]

MOST_RECORD_BYTES = 10_000_000
SUIT_SYMBOLS = dict(zip("♠♥♦♣♤♡♢♧", "SHDC" * 2, strict=True))

_TITLE_LINES = 10
_SCORE = re.compile(r"\s*([0-9]{1,9})\s*[-:\u2010-\u2015\u2212]\s*([0-9]{1,9})\s*")
_INVISIBLE = dict.fromkeys([0x200B, 0x2060, 0xFE0E, 0xFE0F, 0xFEFF])


def plain(text: Text, name: str, example: str) -> str:
    """One string, without the wide letters and invisible marks that keyboards and pasting add."""
    if not isinstance(text, str):
        if not isinstance(text, Iterable):
            raise InputError(f"the {name} must be text, such as {example!r}, not {text!r}")
        text = " ".join(map(str, text))
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_INVISIBLE)


def parse_score(text: str, first: str) -> tuple[int, int]:
    """Read a score such as 8-10. `first` says whose points come first."""
    match = _SCORE.fullmatch(plain(text, "score", "8-10"))
    if not match:
        raise InputError(f"{text!r} is not a score; write {first} first, as in 8-10")
    return int(match[1]), int(match[2])


def record_lines(path: FilePath, is_content: Callable[[str], object]) -> list[tuple[int, str]]:
    """Each line of a record that is not blank, with its number and without its comment.

    Lines above the first that `is_content` are a title, and are left out.
    """
    data = read_start(path, MOST_RECORD_BYTES + 1)
    if len(data) > MOST_RECORD_BYTES:
        raise FileError(f"{path} is too large for a record: over {MOST_RECORD_BYTES:,} bytes")
    lines = plain(data.decode(encoding_of(data), "replace"), "record", "").splitlines()
    texts = (line.partition("#")[0].strip(" \t\x1a") for line in lines)
    filled = [(number, text) for number, text in enumerate(texts, 1) if text.strip(";,")]
    start = next((at for at, (_, text) in enumerate(filled[:_TITLE_LINES]) if is_content(text)), 0)
    return filled[start:]


@contextmanager
def at_line(path: FilePath, number: int) -> Iterator[None]:
    """Add the place to any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error}") from None
