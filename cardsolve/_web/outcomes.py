# ruff: noqa
# fmt: off
from cardsolve._web.responses import Refusal  # FORWARD
from cardsolve._web.responses import Task  # FORWARD
from cardsolve._web.responses import run_task as perform  # FORWARD
