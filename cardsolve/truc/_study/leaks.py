# ruff: noqa
# fmt: off
from cardsolve.truc._study.grade import Leak  # FORWARD
