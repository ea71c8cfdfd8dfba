# ruff: noqa
# fmt: off
from cardsolve.piquet._blueprint.beliefs import SINKING_AGAIN  # FORWARD
from cardsolve.piquet._blueprint.beliefs import habits_at  # FORWARD
from cardsolve.piquet._blueprint.equity import MOST_LATER  # FORWARD
from cardsolve.piquet._blueprint.equity import is_last_deal  # FORWARD
from cardsolve.piquet._blueprint.equity import later_totals  # FORWARD
from cardsolve.piquet._blueprint.equity import stakes_at  # FORWARD
from cardsolve.piquet._blueprint.equity import stakes_under  # FORWARD
