# ruff: noqa
# fmt: off
from cardsolve.piquet._several.beliefs import Constraint as Clue  # FORWARD
from cardsolve.piquet._several.beliefs import constraint_of as clue_of  # FORWARD
from cardsolve.piquet._several.beliefs import ways_to_hold  # FORWARD
from cardsolve.piquet._several.beliefs import heard_in as said_in  # FORWARD
