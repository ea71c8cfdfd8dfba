# ruff: noqa
# fmt: off
from cardsolve._cfr.work_queue import NO_JOB as NO_TICKET  # FORWARD
from cardsolve._cfr.work_queue import spin_until as wait_for  # FORWARD
from cardsolve._cfr.work_queue import run_queue as share_out  # FORWARD
