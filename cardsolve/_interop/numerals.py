"""Numbers as a game's file spells them: whole, decimal or a fraction."""

import functools
import re
from fractions import Fraction

from cardsolve._efg.builder import MOST_PAYOFF

# The lengths are limited, or one number could take hours to work out.
_NUMERAL = re.compile(
    r"[-+]?(?:\d{1,400}/0*[1-9]\d{0,400}|(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,3})?)",
    re.ASCII,
)
_LONGEST = 805


@functools.lru_cache(1 << 12)
def exact_number(text: str) -> Fraction | None:
    """The number that some text spells, if it spells one within the limit."""
    text = text.replace("\N{MINUS SIGN}", "-")
    if len(text) > _LONGEST or not _NUMERAL.fullmatch(text):
        return None
    number = Fraction(text)
    return number if abs(number) <= MOST_PAYOFF else None
