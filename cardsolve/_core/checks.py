"""Checks of a public function's arguments. Each returns a plain Python value, or raises InputError.

Call them once, where a user's value comes in. Private functions trust what they are passed.
NumPy's numbers and arrays count as Python's numbers and lists, and a list counts as a tuple.
"""

import math
import numbers
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from cardsolve._core.errors import InputError, suggestion

Kind = TypeVar("Kind")

_LONGEST_QUOTE = 80
_ROUNDED_BY = 5.0001e-7  # Half of the sixth place, and a little for the sum's own rounding.


def quoted(value: object) -> str:
    """A value as a message shows it: on one short line."""
    text = " ".join(repr(value).split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def native(value: Any) -> Any:
    """A NumPy number or array as Python's number or list, and anything else as it is."""
    return value.tolist() if hasattr(type(value), "tolist") else value


def is_real(value: object) -> bool:
    """Whether a value is a real number. Python counts True and False as numbers; this does not."""
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """An int from `least` to `most`."""
    number = native(value)
    is_whole = isinstance(number, int) and not isinstance(number, bool)
    if is_whole and number >= least and (most is None or number <= most):
        return int(number)
    span = f"of {least} or more" if most is None else f"from {least} to {most}"
    raise InputError(f"{name} must be a whole number {span}, not {quoted(number)}")


def amount(name: str, value: object, most: float = math.inf) -> float:
    """A float from 0 to `most`."""
    number = native(value)
    with suppress(OverflowError):  # An int may be too large for a float.
        if is_real(number) and 0 <= float(number) <= most:
            return float(number)
    span = "of 0 or more" if most == math.inf else f"from 0 to {most:g}"
    raise InputError(f"{name} must be a number {span}, not {quoted(number)}")


def positive(name: str, value: object, most: float) -> float:
    """A float of more than 0, up to `most`."""
    if not (number := amount(name, value, most)):
        raise InputError(f"{name} must be more than 0")
    return number


def true_or_false(name: str, value: object) -> bool:
    """A bool, from that or from 0, 1 or None. Text is refused, since "no" would count as true."""
    switch = native(value)
    if switch is None or (isinstance(switch, int) and switch in (0, 1)):
        return bool(switch)
    raise InputError(f"{name} must be True or False, not {quoted(value)}")


def one_of(what: str, value: object, choices: Collection[str]) -> str:
    """One of the `choices`. `what` is the kind of thing that they name, such as "axis"."""
    if isinstance(value, str) and value in choices:
        return str(value)
    raise InputError(
        f"no {what} is named {quoted(value)}{suggestion(value, choices)}; "
        f"choose from {', '.join(choices)}"
    )


def instance_of(kind: type[Kind], value: object, expected: str) -> Kind:
    """An object of a class. `expected` starts the error, as in "rules must be a truc.Rules"."""
    if not isinstance(value, kind):
        raise InputError(f"{expected}, not {quoted(value)}")
    return value


def items_of(value: object, expected: str, count: int | None = None) -> tuple[Any, ...]:
    """The items of a list or the like, exactly `count` of them if that is given."""
    if type(value) is tuple and count in (None, len(value)):  # The usual case, in hot loops too.
        return value
    items = native(value)
    if isinstance(items, Iterable) and not isinstance(items, str | bytes | Mapping):
        in_order = count is None or not isinstance(items, set | frozenset)
        items = tuple(items)
        if in_order and count in (None, len(items)):
            return items
    raise InputError(f"{expected}, not {quoted(value)}")


def rounding_of_sum(count: int) -> float:
    """How far from 1 the sum of so many probabilities may be, if each is rounded to six places."""
    return max(2, count) * _ROUNDED_BY


def check_probabilities(probabilities: list[Any], whose: str) -> None:
    """Refuse numbers that are not a distribution, give or take their rounding to six places."""
    try:
        total, least = math.fsum(probabilities), min(probabilities, default=0)
    except (OverflowError, TypeError, ValueError):
        raise InputError(
            f"the probabilities {whose} must be numbers: {quoted(probabilities)}"
        ) from None
    if not abs(total - 1) <= rounding_of_sum(len(probabilities)):
        raise InputError(f"the probabilities {whose} sum to {total:.9g}, not to 1")
    if least < 0:
        raise InputError(f"the probabilities {whose} include a negative one, {least}")
