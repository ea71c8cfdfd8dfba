"""The errors that bad input raises, and the checks that every entry point shares."""

import difflib
import math
import numbers
import sys
from collections.abc import Iterable
from typing import Any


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


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """Return `value` as an int, or say why it will not do."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    span = f"of {least} or more" if most is None else f"from {least} to {most}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}")


def amount(name: str, value: object, most: float = float("inf")) -> float:
    """Return `value` as a float of 0 or more, or say why it will not do."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        number = float(value)
        if 0 <= number <= most:
            return number
    span = "of 0 or more" if most == float("inf") else f"from 0 to {most:g}"
    raise InputError(f"{name} must be a number {span}, not {value!r}")


def positive(name: str, value: object, most: float) -> float:
    """Return `value` as a float of more than 0, or say why it will not do."""
    if not (number := amount(name, value, most)):
        raise InputError(f"{name} must be more than 0")
    return number


def check_probabilities(probabilities: list[Any], whose: str) -> None:
    """Refuse numbers that are not a distribution."""
    try:
        total, least = math.fsum(probabilities), min(probabilities, default=0)
    except (TypeError, ValueError):
        raise InputError(f"the probabilities {whose} must be numbers: {probabilities}") from None
    if not abs(total - 1) <= 1e-6:
        raise InputError(f"the probabilities {whose} sum to {total:.9g}, not to 1")
    if least < 0:
        raise InputError(f"the probabilities {whose} include a negative one, {least}")


def suggestion(word: object, known: Iterable[str]) -> str:
    """A clause that offers the nearest known word, or nothing if none is near."""
    near = difflib.get_close_matches(str(word), list(known), n=1)
    return f" (did you mean {near[0]!r}?)" if near else ""
