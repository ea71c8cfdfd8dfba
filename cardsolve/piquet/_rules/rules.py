# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.actions import ANNOUNCE  # FORWARD
from cardsolve.piquet._rules.actions import LEAVE  # FORWARD
from cardsolve.piquet._rules.actions import PASS  # FORWARD
from cardsolve.piquet._rules.actions import TURN_UP  # FORWARD
from cardsolve.piquet._rules.actions import check_blanche  # FORWARD
from cardsolve.piquet._rules.actions import discard_text  # FORWARD
from cardsolve.piquet._rules.actions import is_blanche  # FORWARD
from cardsolve.piquet._rules.forms import BLANCHE  # FORWARD
from cardsolve.piquet._rules.forms import ELDERS_SHARE  # FORWARD
from cardsolve.piquet._rules.forms import EXCHANGE  # FORWARD
from cardsolve.piquet._rules.forms import OVER  # FORWARD
from cardsolve.piquet._rules.forms import PLAY  # FORWARD
from cardsolve.piquet._rules.forms import TALON  # FORWARD
from cardsolve.piquet._rules.forms import options_of  # FORWARD
from cardsolve.piquet._rules.standing import DEALS  # FORWARD
from cardsolve.piquet._rules.standing import EXTRA_DEALS  # FORWARD
from cardsolve.piquet._rules.standing import MOST_TOTAL  # FORWARD
from cardsolve.piquet._rules.standing import Standing  # FORWARD
from cardsolve.piquet._rules.standing import checked_standing  # FORWARD
from cardsolve.piquet._rules.standing import standing_for  # FORWARD
from cardsolve.piquet._rules.tricks import check_apart_from_play  # FORWARD
from cardsolve.piquet._rules.two_hand import Rules  # FORWARD
from cardsolve.piquet._rules.two_hand import TARGETS  # FORWARD
from cardsolve.piquet._rules.two_hand import checked_rules  # FORWARD
from cardsolve.piquet._rules.two_hand import form_name  # FORWARD

from cardsolve.piquet._rules import actions as _actions, counts as _counts, forms as _forms, tricks as _tricks


def discard_sizes(seat, elder_took, rules):  # FORWARD
    return _actions.discard_sizes(_forms.TWO_HAND.under(rules), seat, elder_took if seat else 0)


def check_discard_size(seat, size, sizes):  # FORWARD
    return _actions.check_discard_size(_forms.SEATS[seat], size, sizes)


def read_discard(text, seat, hand, sizes):  # FORWARD
    return _actions.read_discard(text, _forms.SEATS[seat], hand, sizes)


def playable(hand, played):  # FORWARD
    return _tricks.playable(_forms.TWO_HAND, hand, played)


def revoke(seat, card, led, held):  # FORWARD
    return _tricks.revoke(_forms.SEATS[seat], card, held)
