# ruff: noqa
# fmt: off
from cardsolve._cfr.updates import ITERATION  # FORWARD
from cardsolve._cfr.updates import POSITIVE  # FORWARD
from cardsolve._cfr.updates import NEGATIVE  # FORWARD
from cardsolve._cfr.updates import WEIGHT  # FORWARD
from cardsolve._cfr.updates import Algorithm  # FORWARD
from cardsolve._cfr.updates import ALGORITHMS  # FORWARD
from cardsolve._cfr.updates import named  # FORWARD
from cardsolve._cfr.updates import refuse_exponents  # FORWARD
