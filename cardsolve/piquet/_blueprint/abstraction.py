"""The abstractions that make the exchange and the declarations small enough to solve.

Hands that are alike in a few traits share a bucket, and the solver knows a hand only by its bucket.
Its actions are *plans* for a discard, and three options for a declaration. `exchange` and
`declarations` apply these to real cards. The order of everything here is part of the blueprint's
file format, and must not change.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve.piquet._rules.forms import ELDERS_SHARE

# The exchange.

EXCHANGE_TRAITS = {
    "point": ("3-4", "5", "6+"),
    "run": ("none", "3", "4+"),
    "set": ("none", "trio", "quatorze"),
    "aces": ("0-1", "2+"),
    "spare": ("0-1", "2", "3", "4+"),  # Sevens, eights and nines outside the point.
}
EXCHANGE_BUCKETS = math.prod(map(len, EXCHANGE_TRAITS.values()))
EXCHANGE_BUCKET_NAMES = list(itertools.product(*EXCHANGE_TRAITS.values()))

KEEPS = (
    "point",
    "point and sets",
    "sets",
    "second suit",
    "aces and kings",
    "guards",
    "runs and aces",
)
KEEP_POINT, KEEP_BOTH, KEEP_SETS, KEEP_SECOND_SUIT, KEEP_TOPS, KEEP_GUARDS, KEEP_RUNS = range(7)
# Each plan: what it keeps, and how many of the cards that it may take it leaves.
PLANS = np.array(
    [(keep, 0) for keep in range(len(KEEPS))]
    + [(KEEP_BOTH, leave) for leave in range(1, ELDERS_SHARE)]
)

# A discard is rated by a linear model. Eleven of its one-hot features are set, from these tables:
# - for each suit, by its *split*: whether each of its eight cards is kept, thrown or not held;
# - for the longest suit, by its split again;
# - for each rank from ten to ace, by how many are kept (0 to 4) and how many are thrown;
# - for the honours, by how many aces and how many kings are kept.
SPLITS = 3**8
LONGEST_SUIT_FEATURES = SPLITS  # Where each table starts.
RANK_FEATURES = LONGEST_SUIT_FEATURES + SPLITS
HONOUR_FEATURES = RANK_FEATURES + 5 * 25
FEATURES = HONOUR_FEATURES + 25
ACTIVE_FEATURES = 4 + 1 + 5 + 1


class Exchange(NamedTuple):
    """How both seats discard."""

    worth: NDArray[np.float32]  # By seat and feature, its weight in points.
    mix: NDArray[np.float32]  # By cards that Elder took (0 for his own turn), bucket and plan.


# The declarations.

SINKING_TRAITS = {
    "point": ("3-4", "5", "6+"),
    "run": ("none", "3", "4", "5+"),
    "set": ("none", "trio", "safe trio", "quatorze"),  # The unseen cards cannot beat a safe one.
    "pique": ("no", "threat"),  # A threat is 20 or more, if all is good.
    "aces": ("0-1", "2+"),
}
SINKING_BUCKETS = math.prod(map(len, SINKING_TRAITS.values()))
SINKING_BUCKET_NAMES = list(itertools.product(*SINKING_TRAITS.values()))

OPTIONS = ("all", "less", "nothing")
ALL, LESS, NONE = range(3)

# A player recalls one observation of each class. Elder's is the answer. Younger's is how his best
# compares with the call, and for a point only the length counts. A big call is one that brings a
# pique near: a point of six, a quint or a quatorze. Tables and the manual call these "notes".
OBSERVATIONS = ("no call", "good", "big and good", "equal", "not good")
SAW_NO_CALL, SAW_GOOD, SAW_BIG, SAW_EQUAL, SAW_NOT_GOOD = range(5)
# A history is a list of up to three observations. They are numbered by length, from the empty one.
HISTORIES = 1 + 5 + 25 + 125

SinkingTable = NDArray[np.float32]  # By seat, bucket, history and option.


class Habits(NamedTuple):
    """The model of an opponent, from which his range is inferred.

    Attributes:
        keeping: By seat and feature, its weight in the log odds of a hand and its discards.
        sinking: How he declares.
        expected: How he is expected to declare. This also has the sinkings that would pay only if
            nobody expected them.
    """

    keeping: NDArray[np.float32]
    sinking: SinkingTable
    expected: SinkingTable


def never_sinking() -> SinkingTable:
    """The table that declares everything."""
    table = np.zeros((2, SINKING_BUCKETS, HISTORIES, len(OPTIONS)), np.float32)
    table[..., ALL] = 1
    return table


def observations_in(history: int) -> list[int]:
    """The observations that make up a numbered history."""
    if not history:
        return []
    before, observation = divmod(history - 1, len(OBSERVATIONS))
    return [*observations_in(before), observation]
