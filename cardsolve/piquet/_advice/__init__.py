"""Advice for the very hand, in each phase of a deal."""

from cardsolve._old_pickles import finder

__getattr__ = finder(__name__)  # Old pickles name a module that had this name.
