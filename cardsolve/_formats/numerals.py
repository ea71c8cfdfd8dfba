# ruff: noqa
# fmt: off
from cardsolve._formats.grid import exact_number  # FORWARD
from cardsolve._formats.grid import number_in  # FORWARD
from cardsolve._formats.grid import is_number  # FORWARD
