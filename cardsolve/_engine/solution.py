# ruff: noqa
# fmt: off
from cardsolve._cfr.solution import Result  # FORWARD
from cardsolve._cfr.solution import Solution  # FORWARD
from cardsolve._cfr.solution import value_lines  # FORWARD
from cardsolve._cfr.solution import read_solution  # FORWARD
from cardsolve._formats.archive import check_format  # FORWARD
from cardsolve._formats.archive import check_bounds  # FORWARD
