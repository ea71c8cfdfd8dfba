# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.tricks import Trick  # FORWARD
from cardsolve.piquet._rules.tricks import check_playable  # FORWARD
from cardsolve.piquet._rules.tricks import next_to_play  # FORWARD
from cardsolve.piquet._rules.tricks import on_the_table  # FORWARD
from cardsolve.piquet._rules.tricks import playable  # FORWARD
from cardsolve.piquet._rules.tricks import played_by  # FORWARD
from cardsolve.piquet._rules.tricks import tricks_of  # FORWARD
