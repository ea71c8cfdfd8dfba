# ruff: noqa
# fmt: off
from cardsolve.piquet._advice.declaring import table_mix  # FORWARD
from cardsolve.piquet._advice.declaring import picks_to_try  # FORWARD
