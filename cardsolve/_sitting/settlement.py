# ruff: noqa
# fmt: off
from cardsolve.piquet._records.position import game_won  # FORWARD
from cardsolve.piquet._records.position import settlement  # FORWARD
