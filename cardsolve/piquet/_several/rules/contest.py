# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.contest import call_to_beat  # FORWARD
from cardsolve.piquet._rules.contest import calls_of  # FORWARD
from cardsolve.piquet._rules.contest import everything  # FORWARD
from cardsolve.piquet._rules.contest import has_the_pips  # FORWARD
from cardsolve.piquet._rules.contest import legal_picks  # FORWARD
from cardsolve.piquet._rules.contest import scored  # FORWARD
from cardsolve.piquet._rules.contest import shown  # FORWARD
