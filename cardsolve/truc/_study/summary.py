# ruff: noqa
# fmt: off
from cardsolve.truc._study.betting import Betting  # FORWARD
from cardsolve.truc._study.betting import betting  # FORWARD
