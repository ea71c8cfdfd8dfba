# ruff: noqa
# fmt: off
from cardsolve._core.progress import SlowWork as Work  # FORWARD
from cardsolve._core.progress import WouldBlock as WouldWait  # FORWARD
from cardsolve._core.progress import non_blocking as barring  # FORWARD
from cardsolve._core.progress import about_to_block as before  # FORWARD
