# ruff: noqa
# fmt: off
from cardsolve.truc._play.review import Review  # FORWARD
from cardsolve.truc._play.review import Verdict  # FORWARD
from cardsolve.truc._play.review import VerdictItems  # FORWARD
