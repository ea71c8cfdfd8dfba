# ruff: noqa
# fmt: off
from cardsolve.piquet._open.position import trick_played  # FORWARD
from cardsolve.piquet._open.open_hand import UNIT  # FORWARD
from cardsolve.piquet._open.open_hand import OpenHand  # FORWARD
from cardsolve.piquet._open.open_hand import card_values as open_values  # FORWARD
from cardsolve.piquet._open.open_hand import read_tricks  # FORWARD
from cardsolve.piquet._open.open_hand import open_hand  # FORWARD
from cardsolve.piquet._open.open_hand import open_hand_value  # FORWARD
