"""Text that people type, for either game: scores, suits, and the lines of a record."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from cardsolve._core.checks import items_of, quoted
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import FilePath, decoded, read_start

Text = str | Iterable[str]

MOST_RECORD_BYTES = 10_000_000
DASH = r"[-\u2010-\u2015\u2212]"  # A pattern for any that a word processor may have put.
SUIT_SYMBOLS = dict(zip("♠♥♦♣♤♡♢♧", "SHDC" * 2, strict=True))

_MOST_TITLE_LINES = 10
_TITLE_PREFIX = 500  # So many characters of a line are enough to tell whether it is a title.
_SCORE = re.compile(rf"\s*([0-9]{{1,9}})\s*(?:{DASH}|:|to)\s*([0-9]{{1,9}})\s*", re.IGNORECASE)
_NUMBER_SIGN = re.compile(r"\b(deal|round|game)\s*#(?=[0-9])", re.IGNORECASE)
# A chunk ends before an ASCII character if one is near, as that never combines with the last one.
_CHUNK = re.compile(r".{1,100}[^\x00-\x7f]{0,400}", re.DOTALL)
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFE0E, 0xFE0F, 0xFEFF])

_log = logging.getLogger("cardsolve")


def normalized(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Unicode's normal form, a chunk at a time, as Python sorts accents in quadratic time."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, chunk) for chunk in _CHUNK.findall(text))


def plain(text: Text, name: str, example: str) -> str:
    """One string, without the wide letters and invisible marks that keyboards and pasting add.

    A list is joined with spaces. `name` and `example` are for the error if it is neither.
    """
    if not isinstance(text, str):
        expected = f"the {name} must be text, such as {example!r}"
        text = " ".join(map(str, text if type(text) is tuple else items_of(text, expected)))
    return text if text.isascii() else normalized("NFKC", text).translate(_INVISIBLE)


def parse_score(text: str, first: str) -> tuple[int, int]:
    """Read a score such as 8-10. `first` says whose points come first."""
    match = _SCORE.fullmatch(plain(text, "score", "8-10"))
    if not match:
        raise InputError(f"{text!r} is not a score; write {first} first, as in 8-10")
    return int(match[1]), int(match[2])


def record_text(path: FilePath) -> str:
    """A record as it stands, with its comments."""
    data = read_start(path, MOST_RECORD_BYTES + 1)
    if len(data) > MOST_RECORD_BYTES:
        raise FileError(f"{path} is too large for a record: over {MOST_RECORD_BYTES:,} bytes")
    return re.sub("\r\n?", "\n", decoded(path, data))


def record_lines(path: FilePath) -> list[tuple[int, str]]:
    """Each line of a record that is not blank, with its number and without its comment."""
    return lines_of(record_text(path))


def lines_of(record: str) -> list[tuple[int, str]]:
    """`record_lines` for a record's text."""
    whole = plain(record, "record", "")
    lines = _NUMBER_SIGN.sub(r"\1 ", whole).splitlines()  # The sign in "deal #6" is no comment.
    texts = (line.partition("#")[0].strip(" \t\x1a") for line in lines)
    return [(number, text) for number, text in enumerate(texts, 1) if text.strip(";,`")]


def without_title(
    path: FilePath, lines: list[tuple[int, str]], is_content: Callable[[str], object]
) -> list[tuple[int, str]]:
    """Drop the lines above the first that `is_content`, with a warning for each."""
    openings = (text[:_TITLE_PREFIX] for _, text in lines[:_MOST_TITLE_LINES])
    start = next((at for at, text in enumerate(openings) if is_content(text)), 0)
    for number, text in lines[:start]:
        name_title(path, number, text)
    return lines[start:]


def notice(path: FilePath, number: int, message: str) -> None:
    """Warn about a line, without stopping the file from being read."""
    _log.warning("%s, line %d: %s.", path, number, message)


def name_title(path: FilePath, number: int, text: str) -> None:
    """Warn that some text at the top of a file is skipped as a title."""
    notice(path, number, f"{quoted(text)} is not understood, so it is skipped as a title")


@contextmanager
def at_line(path: FilePath, number: int) -> Iterator[None]:
    """Put the file and the line in front of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error}") from None
