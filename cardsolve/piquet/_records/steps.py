# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.deals import steps_of  # FORWARD
