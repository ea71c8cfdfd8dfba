# ruff: noqa
# fmt: off
from cardsolve.piquet._advice.lookup import Plan  # FORWARD
from cardsolve.piquet._advice.lookup import Lookup  # FORWARD
from cardsolve.piquet._advice.lookup import look_up  # FORWARD
