"""The errors that bad input raises."""

import difflib
import sys
from collections.abc import Iterable

from cardsolve._core.public import public


@public
class CardsolveError(Exception):
    """The base of every error that cardsolve raises on purpose. Its text names the cause.

    Examples:
        >>> import cardsolve
        >>> issubclass(cardsolve.InputError, cardsolve.CardsolveError)
        True
    """


@public
class InputError(CardsolveError, ValueError):
    """An argument, a position or a game that cannot be used. It is also a `ValueError`.

    Examples:
        >>> from cardsolve import truc
        >>> truc.Rules(ranks=9)
        Traceback (most recent call last):
        cardsolve.InputError: ranks must be a whole number from 2 to 8, not 9
    """


@public
class FileError(CardsolveError):
    """A file that cannot be read or written, or that is damaged.

    Examples:
        >>> import cardsolve
        >>> cardsolve.load("missing.zip")
        Traceback (most recent call last):
        cardsolve.FileError: cannot read missing.zip: No such file or directory
    """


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
