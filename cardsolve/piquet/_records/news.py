# ruff: noqa
# fmt: off
from cardsolve.piquet._records.position import describe  # FORWARD
from cardsolve.piquet._records.position import describe_discard  # FORWARD
from cardsolve.piquet._records.position import heard  # FORWARD
from cardsolve.piquet._records.position import task_of  # FORWARD
