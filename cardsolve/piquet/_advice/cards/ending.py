# ruff: noqa
# fmt: off
from cardsolve.piquet._advice.ending import _Solver  # FORWARD
from cardsolve.piquet._advice.ending import Ending  # FORWARD
from cardsolve.piquet._advice.ending import solve_ending  # FORWARD
