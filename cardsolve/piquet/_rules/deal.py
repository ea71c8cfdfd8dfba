# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.two_hand import Deal  # FORWARD
