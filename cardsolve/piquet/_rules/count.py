# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.counts import BLANCHE_POINTS  # FORWARD
from cardsolve.piquet._rules.counts import CAPOT_POINTS  # FORWARD
from cardsolve.piquet._rules.counts import CARDS_POINTS  # FORWARD
from cardsolve.piquet._rules.counts import SMALL_RANKS  # FORWARD
from cardsolve.piquet._rules.counts import Item  # FORWARD
from cardsolve.piquet._rules.forms import BONUS_AT  # FORWARD
from cardsolve.piquet._rules.forms import PIQUE_POINTS  # FORWARD
from cardsolve.piquet._rules.forms import REPIQUE_POINTS  # FORWARD
from cardsolve.piquet._rules.standing import RUBICON  # FORWARD
from cardsolve.piquet._rules.standing import WINNERS_BONUS  # FORWARD
from cardsolve.piquet._rules.standing import settle  # FORWARD
from cardsolve.piquet._rules.two_hand import Count  # FORWARD

from collections import namedtuple
from cardsolve.piquet._rules import actions as _actions, counts as _counts, forms as _forms, tricks as _tricks
_Trick = namedtuple("_Trick", "leader winner led reply")


def count(blanche, picks, played):  # FORWARD
    return Count(_counts.count(_forms.TWO_HAND, blanche, (picks[:2], picks[2:4], picks[4:]), played).items)


def for_the_cards(tricks):  # FORWARD
    return _counts.for_the_cards((tricks, _forms.HAND_SIZE - tricks))[0]


def spoken(item):  # FORWARD
    return _counts.spoken(_forms.TWO_HAND, item)


def next_to_play(played):  # FORWARD
    return _tricks.next_to_play(_forms.TWO_HAND, played)


def tricks_of(played):  # FORWARD
    return [_Trick(t.leader, t.winner, *t.cards) for t in _tricks.finished_tricks(_forms.TWO_HAND, played)]
