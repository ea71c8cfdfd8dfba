# ruff: noqa
# fmt: off
from cardsolve.truc._rules.notation import read_against  # FORWARD
