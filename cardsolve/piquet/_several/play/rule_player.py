# ruff: noqa
# fmt: off
from cardsolve.piquet._play.rule_player import by_rule  # FORWARD
from cardsolve.piquet._play.rule_player import card_by_rule  # FORWARD
