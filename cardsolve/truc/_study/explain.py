# ruff: noqa
# fmt: off
from cardsolve.truc._advice.explanation import Explanation  # FORWARD
from cardsolve.truc._game.advisers import explain  # FORWARD
