# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.pack import BIT  # FORWARD
from cardsolve.piquet._rules.pack import Cards  # FORWARD
from cardsolve.piquet._rules.pack import PACK  # FORWARD
from cardsolve.piquet._rules.pack import RANKS  # FORWARD
from cardsolve.piquet._rules.pack import SUITS  # FORWARD
from cardsolve.piquet._rules.pack import SUIT_NAMES  # FORWARD
from cardsolve.piquet._rules.pack import UNKNOWN  # FORWARD
from cardsolve.piquet._rules.pack import cards_in  # FORWARD
from cardsolve.piquet._rules.pack import check_apart  # FORWARD
from cardsolve.piquet._rules.pack import check_in_turn  # FORWARD
from cardsolve.piquet._rules.pack import in_order  # FORWARD
from cardsolve.piquet._rules.pack import mask_of  # FORWARD
from cardsolve.piquet._rules.pack import of_suit  # FORWARD
from cardsolve.piquet._rules.pack import rank_of  # FORWARD
from cardsolve.piquet._rules.pack import read_cards  # FORWARD
from cardsolve.piquet._rules.pack import read_talon  # FORWARD
from cardsolve.piquet._rules.pack import without  # FORWARD
from cardsolve.piquet._rules.forms import ELDER  # FORWARD
from cardsolve.piquet._rules.forms import YOUNGER  # FORWARD
from cardsolve.piquet._rules.forms import SEATS  # FORWARD
from cardsolve.piquet._rules.forms import HAND_SIZE  # FORWARD
from cardsolve.piquet._rules.forms import TALON_SIZE  # FORWARD
from cardsolve.piquet._rules.forms import read_hand  # FORWARD
from cardsolve.piquet._rules.forms import read_seat  # FORWARD
