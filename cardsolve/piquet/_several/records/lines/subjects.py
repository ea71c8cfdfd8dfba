# ruff: noqa
# fmt: off
from cardsolve.piquet._records.subjects import read_totals  # FORWARD
