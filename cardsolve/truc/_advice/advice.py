# ruff: noqa
# fmt: off
from cardsolve.truc._advice.adviser import Advice  # FORWARD
