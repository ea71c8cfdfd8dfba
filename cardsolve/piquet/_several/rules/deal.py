# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.several import Deal  # FORWARD

from cardsolve.piquet._rules import actions as _actions, counts as _counts, forms as _forms, tricks as _tricks


def read_hand(form, seat, text):  # FORWARD
    return _forms.read_hand(text, f"hand of {form.seat_names[seat]}", form)
