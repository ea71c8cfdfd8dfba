# ruff: noqa
# fmt: off
from cardsolve.piquet._advice import declaring as rollouts  # FORWARD
