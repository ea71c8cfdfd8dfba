# ruff: noqa
# fmt: off
from cardsolve._cfr.arrays import WIDTH  # FORWARD
from cardsolve._cfr.arrays import Ints  # FORWARD
from cardsolve._cfr.arrays import Floats  # FORWARD
from cardsolve._cfr.arrays import BySequence as Rows  # FORWARD
from cardsolve._cfr.arrays import Treeplex  # FORWARD
