# ruff: noqa
# fmt: off
from cardsolve.piquet._advice.discard import thrown_text  # FORWARD
from cardsolve.piquet._advice.discard import DiscardSearch  # FORWARD
from cardsolve.piquet._advice.discard import advise_discard  # FORWARD
