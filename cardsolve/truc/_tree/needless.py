# ruff: noqa
# fmt: off
from cardsolve.truc._tree.dominance import raise_is_reste  # FORWARD
