# ruff: noqa
# fmt: off
from cardsolve.piquet._records.writing import text_of  # FORWARD
