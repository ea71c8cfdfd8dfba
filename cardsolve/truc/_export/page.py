# ruff: noqa
# fmt: off
from cardsolve.truc._export.report import sheet_page  # FORWARD
