# ruff: noqa
# fmt: off
from cardsolve.truc._rules.rules import check_pack  # FORWARD
from cardsolve.truc._rules.rules import respelt  # FORWARD
from cardsolve.truc._rules.rules import respelt_prose  # FORWARD
from cardsolve.truc._rules.rules import same_game  # FORWARD
