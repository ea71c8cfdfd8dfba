# ruff: noqa
# fmt: off
from cardsolve.piquet._advice.options import Discard  # FORWARD
from cardsolve.piquet._advice.options import DiscardAdvice  # FORWARD
