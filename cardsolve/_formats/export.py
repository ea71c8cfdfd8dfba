# ruff: noqa
# fmt: off
from cardsolve._formats.tables import check_table_path  # FORWARD
from cardsolve._formats.tables import write_table  # FORWARD
