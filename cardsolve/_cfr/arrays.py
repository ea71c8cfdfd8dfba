"""The types of the arrays that kernels work on. Unlike the kernels, they need no Numba."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

WIDTH = 8  # The lanes of a SIMD vector: see `simd.py`.

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
# A row for each of a player's sequences. Its shape is (sequences,) for one game, or (sequences, 8)
# for eight games with the same treeplex.
BySequence = NDArray[Any]


class Treeplex(NamedTuple):
    """One player's information sets, each listed after the one that leads to it.

    Each action at each information set ends a *sequence* of his own actions. Sequences are
    numbered, and those of one set are consecutive.
    """

    parent: NDArray[np.uint32]  # (sets,) the sequence that leads to each set
    first: NDArray[np.uint32]  # (sets + 1,) set i has the sequences first[i] to first[i + 1] - 1
