# ruff: noqa
# fmt: off
from cardsolve._cfr.solution import Snapshot  # FORWARD
from cardsolve._cfr.loop import Callback  # FORWARD
from cardsolve._cfr.loop import checked_callback  # FORWARD
from cardsolve._cfr.loop import History  # FORWARD
