# ruff: noqa
# fmt: off
from cardsolve._play.saved_games import new_record  # FORWARD
