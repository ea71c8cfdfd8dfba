# ruff: noqa
# fmt: off
from cardsolve._web.study.games import lock_of  # FORWARD
