# ruff: noqa
# fmt: off
from cardsolve.truc._export.figures import figures  # FORWARD
from cardsolve.truc._game.rounds import openspiel_game  # FORWARD
from cardsolve.truc._export.report import report  # FORWARD
