# ruff: noqa
# fmt: off
from cardsolve.truc._game.game_policy import write_policy  # FORWARD
