# ruff: noqa
# fmt: off
from cardsolve._web.bodies import TrucPosition  # FORWARD
