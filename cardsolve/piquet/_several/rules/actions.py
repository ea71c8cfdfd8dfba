# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.views import read_action  # FORWARD
