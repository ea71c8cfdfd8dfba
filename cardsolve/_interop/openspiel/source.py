# ruff: noqa
# fmt: off
from cardsolve._interop.openspiel.reading import OpenSpielGame  # FORWARD
