# ruff: noqa
# fmt: off
from cardsolve.piquet._blueprint.tables import GAME_OF_PART  # FORWARD
from cardsolve.piquet._blueprint.tables import NOTATION  # FORWARD
from cardsolve.piquet._blueprint.tables import policy_table  # FORWARD
