# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.several import Game  # FORWARD
