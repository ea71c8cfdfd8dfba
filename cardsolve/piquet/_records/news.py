# ruff: noqa
# fmt: off
from cardsolve.piquet._records.position import describe  # FORWARD
from cardsolve.piquet._records.position import describe_discard  # FORWARD
