# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.standing import Standing  # FORWARD
from cardsolve.piquet._rules.two_hand import Rules  # FORWARD
from cardsolve.piquet._rules.two_hand import View  # FORWARD
from cardsolve.piquet._rules.two_hand import checked_turn  # FORWARD
from cardsolve.piquet._rules.two_hand import checked_view  # FORWARD
from cardsolve.piquet._rules.views import read_action  # FORWARD


def sizes_for(view):  # FORWARD
    return view._discard_sizes
