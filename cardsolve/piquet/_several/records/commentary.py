# ruff: noqa
# fmt: off
from cardsolve.piquet._records.commentary import counted_aloud  # FORWARD
