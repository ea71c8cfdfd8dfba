# ruff: noqa
# fmt: off
from cardsolve.truc._tree.graph import index_of  # FORWARD
