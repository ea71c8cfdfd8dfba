"""The errors that bad input raises."""

import difflib
import sys
from collections.abc import Iterable


class CardsolveError(Exception):
    """The base of every error that cardsolve raises on purpose."""


class InputError(CardsolveError, ValueError):
    """An argument, a position or a game that cannot be used."""


class FileError(CardsolveError):
    """A file that cannot be read or written."""


def missing_extra(package: str, extra: str) -> CardsolveError:
    """The error for an optional package that is not installed."""
    return CardsolveError(
        f"this needs {package}, which is not installed; "
        f'run: {sys.executable} -m pip install "cardsolve[{extra}]"'
    )


def suggestion(word: object, known: Iterable[str]) -> str:
    """A clause that offers the nearest known word, or nothing if none is near."""
    near = difflib.get_close_matches(str(word), list(known), n=1)
    return f" (did you mean {near[0]!r}?)" if near else ""
