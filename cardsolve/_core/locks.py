# ruff: noqa
# fmt: off
from cardsolve._core.filesystem import file_lock  # FORWARD
