# ruff: noqa
# fmt: off
from cardsolve._cfr.general.size import MAX_NODES  # FORWARD
