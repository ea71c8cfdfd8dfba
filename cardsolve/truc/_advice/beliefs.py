"""When a policy's beliefs about the opponent's hand can be trusted.

The *mass* of an information set is the chance of its cards in order, times that of the opponent's
play so far, summed over his hands.
"""

import functools
import math

from cardsolve.truc._rules.rules import HAND_SIZE

# The chance given to each slip by the opponent. It decides beliefs only where nothing else can:
# they then rest on the hands that need the fewest slips to get there.
SLIP = 1e-20

# A line that he takes less often than about this is a slip. What CFR leaves there is mostly noise,
# since so rare a line hardly counts towards exploitability.
RARE = 1e-4


@functools.cache
def usual_mass(ranks: int, shown: int) -> float:
    """Roughly the mass where the opponent has shown so many cards, if he always plays that way."""
    return float(math.perm(HAND_SIZE, shown) / ranks ** (HAND_SIZE + shown))
