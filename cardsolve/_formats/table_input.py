# ruff: noqa
# fmt: off
from cardsolve._formats.tables import read_columns  # FORWARD
from cardsolve._formats.tables import parquet_metadata  # FORWARD
