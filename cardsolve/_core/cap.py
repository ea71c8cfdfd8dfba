# ruff: noqa
# fmt: off
from cardsolve._core.memory import respect_ulimit as keep_under_the_cap  # FORWARD
