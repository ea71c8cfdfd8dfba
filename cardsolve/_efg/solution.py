# ruff: noqa
# fmt: off
from cardsolve._cfr.general.solution import GameSolution  # FORWARD
