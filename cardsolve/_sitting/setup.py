# ruff: noqa
# fmt: off
from cardsolve._play.saved_games import stored_setup  # FORWARD
