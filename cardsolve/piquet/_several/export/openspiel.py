# ruff: noqa
# fmt: off
from cardsolve.piquet._play.several import openspiel_game  # FORWARD
