# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.forms import FORMS  # FORWARD
from cardsolve.piquet._rules.forms import Form  # FORWARD
from cardsolve.piquet._rules.forms import NORMAND  # FORWARD
from cardsolve.piquet._rules.forms import Turn  # FORWARD
from cardsolve.piquet._rules.forms import VOLEUR  # FORWARD
from cardsolve.piquet._rules.forms import checked_totals  # FORWARD
from cardsolve.piquet._rules.forms import form_named  # FORWARD
from cardsolve.piquet._rules.several import Rules  # FORWARD
from cardsolve.piquet._rules.several import checked_rules  # FORWARD
from cardsolve.piquet._rules.several import checked_standing  # FORWARD

from cardsolve.piquet._rules import actions as _actions, counts as _counts, forms as _forms, tricks as _tricks


def read_seat(form, seat):  # FORWARD
    return _forms.read_seat(seat, form)
