# ruff: noqa
# fmt: off
from cardsolve.truc._game.values import ScoreTable  # FORWARD
