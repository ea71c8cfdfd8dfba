# ruff: noqa
# fmt: off
from cardsolve.truc._advice.explanation import Exploration  # FORWARD
from cardsolve.truc._game.advisers import explore  # FORWARD
