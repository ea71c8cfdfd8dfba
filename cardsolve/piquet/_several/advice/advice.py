# ruff: noqa
# fmt: off
from cardsolve.piquet._several.adviser import UNITS  # FORWARD
from cardsolve.piquet._several.adviser import Advice  # FORWARD
from cardsolve.piquet._several.adviser import advise  # FORWARD
