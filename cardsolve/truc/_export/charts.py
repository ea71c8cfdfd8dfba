# ruff: noqa
# fmt: off
from cardsolve.truc._export.report import COLOURS  # FORWARD
