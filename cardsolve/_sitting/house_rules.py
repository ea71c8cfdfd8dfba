# ruff: noqa
# fmt: off
from cardsolve.truc._rules.rules import SWITCH_HELP  # FORWARD
