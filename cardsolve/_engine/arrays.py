"""The commonest kinds of array. Unlike the kernels that work on them, these need no Numba."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

WIDTH = 8  # The lanes of a row: see `lanes.py`.

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Rows = NDArray[Any]  # Over a treeplex's rows: see `treeplex.py`.


class Treeplex(NamedTuple):
    """One player's information sets, each listed after the one that leads to it."""

    parent: NDArray[np.uint32]  # (sets,) the row of his previous action
    first: NDArray[np.uint32]  # (sets + 1,) set i has the rows from first[i] to first[i + 1]
