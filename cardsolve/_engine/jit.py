# ruff: noqa
# fmt: off
from cardsolve._cfr.jit import kernel  # FORWARD
from cardsolve._cfr.jit import inlined as small  # FORWARD
from cardsolve._cfr.jit import helper  # FORWARD
from cardsolve._cfr.jit import as_helper  # FORWARD
