# ruff: noqa
# fmt: off
from cardsolve.truc._tree.public_tree import whole_tree as _shared_forest  # FORWARD
