# ruff: noqa
# fmt: off
from cardsolve.piquet._play.review import Review  # FORWARD
from cardsolve.piquet._play.review import Verdict  # FORWARD
