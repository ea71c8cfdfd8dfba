"""NumPy over the information sets of one seat in one block, for arrays of shape (rows, 8)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._shape import Side


def over_sets(reduce: np.ufunc, side: Side, rows: NDArray[Any]) -> NDArray[Any]:
    """Give each row the reduction over its information set. An entry row keeps its own."""
    starts = np.concatenate([np.arange(side.entries), side.tree.first[:-1]]).astype(np.int64)
    return np.repeat(reduce.reduceat(rows, starts), np.diff(starts, append=len(rows)), axis=0)


def probabilities(side: Side, weights: NDArray[Any]) -> NDArray[np.float64]:
    """Each row's share of its information set's weight, or 0 if that has none."""
    total = over_sets(np.add, side, weights.astype(np.float64))
    np.divide(weights, total, out=total, where=total > 0)
    return total
