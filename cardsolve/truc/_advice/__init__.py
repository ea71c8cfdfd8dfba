"""A solved round, and its advice. Only re-solving, `analysis` and `table` need Numba."""

from cardsolve._old_pickles import finder

__getattr__ = finder(__name__)  # Old pickles name a module that had this name.
