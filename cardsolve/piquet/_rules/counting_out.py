# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.counts import CountedOut  # FORWARD
from cardsolve.piquet._rules.counts import counted_out  # FORWARD
from cardsolve.piquet._rules.forms import TARGET  # FORWARD

from cardsolve.piquet._rules import actions as _actions, counts as _counts, forms as _forms, tricks as _tricks
from cardsolve.piquet._rules.two_hand import Rules as _Rules


def items_au_cent(blanche, picks, played, small_cards_count):  # FORWARD
    form = _forms.TWO_HAND.under(_Rules(target=100, small_cards_count=small_cards_count))
    return iter(_counts.count(form, blanche, (picks[:2], picks[2:4], picks[4:]), played).items)
