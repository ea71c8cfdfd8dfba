# ruff: noqa
# fmt: off
from cardsolve._interop.openspiel.policies import Policy  # FORWARD
from cardsolve._interop.openspiel.policies import _confirmed  # FORWARD
from cardsolve._interop.openspiel.policies import _mix_at  # FORWARD
