# ruff: noqa
# fmt: off
from cardsolve._cfr.general.reader import PythonGame as OwnGame  # FORWARD
