# ruff: noqa
# fmt: off
from cardsolve._core.workers import Jobs  # FORWARD
