# ruff: noqa
# fmt: off
from cardsolve._cfr.general.lp import solve_exactly  # FORWARD
