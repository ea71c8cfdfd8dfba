# ruff: noqa
# fmt: off
from cardsolve.piquet._blueprint.equity import SHIPPED_CHANCES as SHIPPED  # FORWARD
from cardsolve.piquet._blueprint.equity import DEALS_SAMPLED  # FORWARD
from cardsolve.piquet._blueprint.equity import MOST_NEEDED  # FORWARD
from cardsolve.piquet._blueprint.equity import HOW_ESTIMATED  # FORWARD
from cardsolve.piquet._blueprint.equity import game_chances  # FORWARD
from cardsolve.piquet._blueprint.equity import game_stakes  # FORWARD
from cardsolve.piquet._blueprint.equity import stakes_in_play  # FORWARD
