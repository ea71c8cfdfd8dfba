# ruff: noqa
# fmt: off
from cardsolve.piquet._several.adviser import Budget as Plan  # FORWARD
from cardsolve.piquet._several.adviser import Choice  # FORWARD
from cardsolve.piquet._several.adviser import ActionValues as Weighed  # FORWARD
from cardsolve.piquet._several.adviser import budget_for as plan_for  # FORWARD
from cardsolve.piquet._several.adviser import _choice  # FORWARD
from cardsolve.piquet._several.adviser import values_in  # FORWARD
from cardsolve.piquet._several.adviser import weigh  # FORWARD
