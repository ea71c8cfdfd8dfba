# ruff: noqa
# fmt: off
from cardsolve._cfr import solution  # FORWARD
from cardsolve._cfr import updates  # FORWARD
