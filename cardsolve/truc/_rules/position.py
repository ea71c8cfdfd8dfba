# ruff: noqa
# fmt: off
from cardsolve.truc._rules.notation import Position  # FORWARD
from cardsolve.truc._rules.notation import describe  # FORWARD
from cardsolve.truc._rules.notation import read_history  # FORWARD
from cardsolve.truc._rules.notation import read_position  # FORWARD
