# ruff: noqa
# fmt: off
from cardsolve._cfr.general.game import Action  # FORWARD
from cardsolve._cfr.general.game import Chance  # FORWARD
from cardsolve._cfr.general.game import Decision  # FORWARD
from cardsolve._cfr.general.game import End  # FORWARD
from cardsolve._cfr.general.game import Game  # FORWARD
from cardsolve._cfr.general.game import Turn  # FORWARD
