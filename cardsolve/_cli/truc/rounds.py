# ruff: noqa
# fmt: off
from cardsolve._cli.truc_options import Resolve  # FORWARD
from cardsolve._cli.truc_options import if_given  # FORWARD
def with_rules(command):  # FORWARD
    return command
