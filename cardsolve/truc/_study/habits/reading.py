# ruff: noqa
# fmt: off
from cardsolve.truc._habits.parser import parse_habits  # FORWARD
