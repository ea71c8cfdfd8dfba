# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.several import View  # FORWARD
from cardsolve.piquet._rules.several import checked_turn  # FORWARD
from cardsolve.piquet._rules.several import checked_view  # FORWARD
