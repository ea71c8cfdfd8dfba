# ruff: noqa
# fmt: off
from cardsolve.truc._habits.parser import habit_texts  # FORWARD
from cardsolve.truc._habits.parser import parse_habit  # FORWARD
from cardsolve.truc._habits.habit import restated  # FORWARD
