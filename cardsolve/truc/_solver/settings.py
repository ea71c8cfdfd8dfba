"""What callers must know of the solver before they import it, which brings in Numba."""

# Part of every cache key. Raise it with any change to the numbers that a solve gives.
SOLVER_VERSION = 2
DEFAULT_ALGORITHM = "dcfr"
FINEST = 1e-6  # Below this, single floats and 16-bit policies set the exploitability.
