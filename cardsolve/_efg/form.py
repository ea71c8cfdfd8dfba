# ruff: noqa
# fmt: off
from cardsolve._cfr.general.sequence_form import SequenceForm  # FORWARD
from cardsolve._cfr.general.sequence_form import by_player  # FORWARD
