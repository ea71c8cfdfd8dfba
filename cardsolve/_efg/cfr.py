# ruff: noqa
# fmt: off
from cardsolve._cfr.general.cfr import SequenceFormCFR as Regrets  # FORWARD
