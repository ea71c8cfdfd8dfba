# ruff: noqa
# fmt: off
from cardsolve._cfr.loop import MOST_ITERATIONS  # FORWARD
from cardsolve._cfr.loop import Certified  # FORWARD
from cardsolve._cfr.loop import Engine  # FORWARD
from cardsolve._cfr.loop import Stop  # FORWARD
from cardsolve._cfr.loop import converge  # FORWARD
from cardsolve._cfr.loop import converge_quietly  # FORWARD
from cardsolve._cfr.loop import conclude  # FORWARD
