# ruff: noqa
# fmt: off
from cardsolve.piquet._blueprint import blueprint  # FORWARD
