"""How the exchange and the declarations are made small enough to solve, and what is stored of them.

Hands that are alike in a few *traits* share a *bucket*, and the solver knows a hand only by its
bucket. Discards are grouped into *plans*, and declarations into three *options*. `plans` and
`sinking` apply these to real cards. The order of everything here is part of the blueprint's file
format, and must not change.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve.piquet._rules.rules import ELDERS_SHARE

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

# A discard is rated by a sum of eleven fitted *terms*, one from each of these tables in turn:
# - for each suit, by its *split*: whether each of its eight cards is kept, thrown or not held;
# - for the longest suit, by its split again;
# - for each rank from ten to ace, by how many are kept (0 to 4) and how many are thrown;
# - for the honours, by how many aces and how many kings are kept.
SPLITS = 3**8
LONGEST_SUIT_TERMS = SPLITS  # Where each table starts.
RANK_TERMS = LONGEST_SUIT_TERMS + SPLITS
HONOUR_TERMS = RANK_TERMS + 5 * 25
TERMS = HONOUR_TERMS + 25
TERMS_IN_A_HAND = 4 + 1 + 5 + 1


class Exchange(NamedTuple):
    """How both seats discard."""

    worth: NDArray[np.float32]  # By seat and term, in points.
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

# All that a player remembers of a class is one *note*. Elder notes the answer. Younger notes how
# his best compares with the call, of a point by length alone. A big call is a point of six, a quint
# or a quatorze: one that brings a pique near.
NOTES = ("no call", "good", "big and good", "equal", "not good")
NOTED_NO_CALL, NOTED_GOOD, NOTED_BIG, NOTED_EQUAL, NOTED_NOT_GOOD = range(5)
# A *node* is a list of up to three notes, numbered level by level from the empty one.
SINKING_NODES = 1 + 5 + 25 + 125

SinkingTable = NDArray[np.float32]  # By seat, bucket, node and option.


class Habits(NamedTuple):
    """What the solved exchange and declarations say of an opponent."""

    keeping: NDArray[np.float32]  # By seat, the log odds of each term of a hand and its discards.
    sinking: SinkingTable  # How he declares.
    # How he is expected to declare. This adds sinkings that would pay if nobody expected them.
    expected: SinkingTable


def never_sinking() -> SinkingTable:
    """The table that declares everything."""
    table = np.zeros((2, SINKING_BUCKETS, SINKING_NODES, len(OPTIONS)), np.float32)
    table[..., ALL] = 1
    return table


def notes_to(node: int) -> list[int]:
    """The notes that lead to a node."""
    if not node:
        return []
    before, note = divmod(node - 1, len(NOTES))
    return [*notes_to(before), note]
