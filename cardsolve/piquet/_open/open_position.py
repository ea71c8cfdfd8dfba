# ruff: noqa
# fmt: off
from cardsolve.piquet._open.position import NO_PIQUE  # FORWARD
from cardsolve.piquet._open.position import PIQUE_MADE  # FORWARD
from cardsolve.piquet._open.position import OUTCOMES  # FORWARD
from cardsolve.piquet._open.position import NOBODY  # FORWARD
from cardsolve.piquet._open.position import MOST_IN_PLAY  # FORWARD
from cardsolve.piquet._open.position import OpenPosition  # FORWARD
from cardsolve.piquet._open.position import pique_in  # FORWARD
from cardsolve.piquet._open.position import before_first_lead as opening  # FORWARD
from cardsolve.piquet._open.position import mover  # FORWARD
from cardsolve.piquet._open.position import moves  # FORWARD
from cardsolve.piquet._open.position import after_trick  # FORWARD
from cardsolve.piquet._open.position import best_outcome  # FORWARD
from cardsolve.piquet._open.position import final_count  # FORWARD
from cardsolve.piquet._open.position import quick_tricks  # FORWARD
from cardsolve.piquet._open.position import likely_count  # FORWARD
from cardsolve.piquet._open.position import less_the_cards  # FORWARD
from cardsolve.piquet._open.position import count_so_far  # FORWARD
from cardsolve.piquet._open.position import first_out  # FORWARD
from cardsolve.piquet._open.position import won_by  # FORWARD
from cardsolve.piquet._open.position import likely_count_out  # FORWARD
from cardsolve.piquet._open.position import payoff  # FORWARD
from cardsolve.piquet._open.position import estimate  # FORWARD
