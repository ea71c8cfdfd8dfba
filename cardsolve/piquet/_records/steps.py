# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.deals import steps_of  # FORWARD


def start_of(deal):  # FORWARD
    return deal._start
