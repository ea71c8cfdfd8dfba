# ruff: noqa
# fmt: off
from cardsolve._web.dispatch import answer  # FORWARD
