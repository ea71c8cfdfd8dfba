# ruff: noqa
# fmt: off
from cardsolve.piquet._open.stakes import point_at  # FORWARD
from cardsolve.piquet._hidden.abstraction import Tuning as Care  # FORWARD
from cardsolve.piquet._hidden.abstraction import EXACT  # FORWARD
from cardsolve.piquet._hidden.abstraction import SEARCHED  # FORWARD
from cardsolve.piquet._hidden.abstraction import Effort  # FORWARD
