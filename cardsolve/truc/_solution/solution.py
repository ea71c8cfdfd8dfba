# ruff: noqa
# fmt: off
from cardsolve.truc._advice.solution import Solution  # FORWARD
from cardsolve.truc._advice.solution import checked_solution  # FORWARD
