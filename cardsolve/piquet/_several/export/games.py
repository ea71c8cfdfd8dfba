# ruff: noqa
# fmt: off
from cardsolve._interop.openspiel.hosting import State as SeveralState  # FORWARD
from cardsolve.piquet._play.several import openspiel_game as game_of  # FORWARD
