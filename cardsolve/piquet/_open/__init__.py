"""Open-hand play, solved exactly: the tablebase, and searches for what it leaves out."""

from cardsolve._old_pickles import finder

__getattr__ = finder(__name__)  # Old pickles name a module that had this name.
