# ruff: noqa
# fmt: off
from cardsolve.piquet._play.several import Bot  # FORWARD
from cardsolve.piquet._play.several import Player  # FORWARD
from cardsolve.piquet._play.several import player  # FORWARD
