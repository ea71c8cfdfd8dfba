# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.speech import check_may_answer  # FORWARD
from cardsolve.piquet._rules.speech import gives_answer  # FORWARD
from cardsolve.piquet._rules.speech import own_pick  # FORWARD
from cardsolve.piquet._rules.speech import picks_named  # FORWARD
from cardsolve.piquet._rules.speech import some_of  # FORWARD
