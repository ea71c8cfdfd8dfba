# ruff: noqa
# fmt: off
from cardsolve._core.display import distinct  # FORWARD
