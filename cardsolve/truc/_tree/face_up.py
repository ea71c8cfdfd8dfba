# ruff: noqa
# fmt: off
from cardsolve.truc._rules.hands import VALUE_ABOVE  # FORWARD
from cardsolve.truc._rules.hands import strength  # FORWARD
