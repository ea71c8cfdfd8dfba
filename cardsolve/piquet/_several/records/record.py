# ruff: noqa
# fmt: off
from cardsolve.piquet._records.several import read_deals  # FORWARD
from cardsolve.piquet._records.several import read_view  # FORWARD
from cardsolve.piquet._records.several import write_deals  # FORWARD
