# ruff: noqa
# fmt: off
from cardsolve.piquet._advice.card_play import with_dead_cards as completed  # FORWARD
from cardsolve.piquet._advice.card_play import solved_play  # FORWARD
from cardsolve.piquet._advice.card_play import solved_mix  # FORWARD
