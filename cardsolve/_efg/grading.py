# ruff: noqa
# fmt: off
from cardsolve._cfr.general.evaluation import Grade  # FORWARD
from cardsolve._cfr.general.evaluation import bounds  # FORWARD
