# ruff: noqa
# fmt: off
from cardsolve.piquet._rules import contest  # FORWARD
