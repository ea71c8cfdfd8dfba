# ruff: noqa
# fmt: off
from cardsolve._cfr.general.game import outcomes_of  # FORWARD
