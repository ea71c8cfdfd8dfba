"""Advice on one position. Only solving a subgame again needs Numba."""

from cardsolve._old_pickles import finder

__getattr__ = finder(__name__)  # Old pickles name a module that had this name.
