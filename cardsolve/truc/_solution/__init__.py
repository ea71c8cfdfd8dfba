"""One solved round: its file, its analysis and its table."""

from cardsolve._old_pickles import finder

__getattr__ = finder(__name__)  # Old pickles name a module that had this name.
