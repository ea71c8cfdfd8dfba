"""What callers must know of the solver before they import it, which brings in Numba."""

import numpy as np
from numpy.typing import NDArray

# Part of every cache key. Raise it with any change to the numbers that a solve gives.
SOLVER_VERSION = 3
DEFAULT_ALGORITHM = "dcfr"
FINEST = 1e-6  # Below this, single floats and 16-bit policies set the exploitability.
MOST_GAMMA = 8  # Above this, the average strategy could overflow its single floats.

Policy = NDArray[np.uint16]  # A strategy as it is stored: a weight for each row.
CERTAIN = np.iinfo(np.uint16).max  # The weight of an information set's likeliest action.
ROUGH = 2  # In its place, where a mix is kept only roughly.
TIE = 1e-9  # Of actions whose values are this close, the first counts as the best.
