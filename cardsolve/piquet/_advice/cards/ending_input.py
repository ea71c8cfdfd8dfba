# ruff: noqa
# fmt: off
from cardsolve.piquet._advice.ending import Question  # FORWARD
from cardsolve.piquet._advice.ending import question_of  # FORWARD
