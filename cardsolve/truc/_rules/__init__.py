"""The rules in plain Python, and what users type: positions and records."""

from cardsolve._old_pickles import finder

__getattr__ = finder(__name__)  # Old pickles name a module that had this name.
