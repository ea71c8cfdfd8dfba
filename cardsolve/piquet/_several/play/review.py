# ruff: noqa
# fmt: off
from cardsolve.piquet._play.several import Review  # FORWARD
from cardsolve.piquet._play.several import review  # FORWARD
from cardsolve.piquet._play.several import review_of  # FORWARD
