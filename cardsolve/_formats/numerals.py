"""Numbers as files spell them: whole, decimal, a fraction, and in a grid's cell a percentage."""

import functools
import re
from fractions import Fraction

# The lengths are limited, or one number could take hours to work out.
_NUMERAL = re.compile(
    r"[-+]?(?:\d{1,400}/0*[1-9]\d{0,400}|(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,3})?)"
)
_LONGEST = 805
_MINUS_SIGNS = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}", "-"))


@functools.lru_cache(1 << 12)
def exact_number(text: str) -> Fraction | None:
    """The number that some text spells, if it spells one."""
    text = text.translate(_MINUS_SIGNS)
    return Fraction(text) if len(text) <= _LONGEST and _NUMERAL.fullmatch(text) else None


def number_in(cell: str) -> Fraction | None:
    """The number in a grid's cell, which may have a decimal comma or be a percentage."""
    number = exact_number(cell.removesuffix("%").rstrip().replace(",", "."))
    return number / 100 if number and cell.endswith("%") else number


def is_number(cell: str) -> bool:
    """Whether a grid's cell holds a number."""
    return number_in(cell) is not None
