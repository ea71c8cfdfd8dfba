# ruff: noqa
# fmt: off
from cardsolve._web.bodies import Body  # FORWARD
from cardsolve._web.bodies import Level  # FORWARD
from cardsolve._web.bodies import Seed  # FORWARD
from cardsolve._web.bodies import Words  # FORWARD
from cardsolve._web.bodies import any_seed  # FORWARD
