# ruff: noqa
# fmt: off
from cardsolve.piquet._play.several import Match  # FORWARD
from cardsolve.piquet._play.several import match  # FORWARD
from cardsolve._play.protocol import play_deal  # FORWARD
