"""What follows from a carte blanche that is shown."""

import itertools
from dataclasses import replace

import pytest
from piquet_oracle import played_until

from cardsolve import InputError, piquet
from cardsolve.piquet._blueprint.beliefs import opposing_range
from cardsolve.piquet._rules.pack import PACK, mask_of, without

SHOWN = piquet.Rules(blanche_shown=True)
BLANCHE, OTHER = "AS TS 9S 8S 7S AH TH 9H 8H AD TD 9D", "KS QS KH QH 7H KD JD 8D AC KC 9C 7C"
TALON = "JS JH QD 7D QC JC TC 8C"


def announced(seat, rules=SHOWN):
    hands = (OTHER, BLANCHE) if seat else (BLANCHE, OTHER)
    deal = piquet.Deal.of(*hands, TALON, rules=rules)
    return deal.after("pass" if seat else "announce").after("announce" if seat else "pass")


def test_it_is_seen_only_if_it_is_announced_under_the_option():
    assert announced(1).view(0).blanche_cards == tuple(BLANCHE.split())
    assert announced(1, None).view(0).blanche_cards == ()
    assert replace(announced(1), blanche=(False, False)).view(0).blanche_cards == ()


@pytest.mark.parametrize("seat", [0, 1])
def test_the_hands_believed_in_are_those_that_an_exchange_can_leave(seat):
    deal = played_until(announced(seat), lambda deal: deal.phase == "point")
    view, dealt = deal.view(1 - seat), BLANCHE.split()
    took, unseen = view.took[seat], without(PACK, view.dealt, view.drawn, dealt)
    assert not view.seen
    expected = {
        mask_of(without(dealt, thrown) + drawn)
        for thrown in itertools.combinations(dealt, took)
        for drawn in itertools.combinations(unseen, took)
    }
    habits = piquet.blueprint()._habits
    assert {*opposing_range(view, habits).masks.tolist()} == expected
    hidden = replace(deal, rules=piquet.Rules()).view(1 - seat)
    assert {*opposing_range(hidden, habits).masks.tolist()} > expected


@pytest.mark.parametrize("seat", [0, 1])
def test_the_bot_plays_such_a_deal_out(seat):
    bot = piquet.Bot(seed=1, effort=0.02)
    deal = played_until(announced(seat), lambda deal: len(deal.played) == 2, bot)
    advice = piquet.advise(deal.view(), effort=0.02, threads=1)
    assert f"carte blanche, showing {BLANCHE}" in advice.description
    assert piquet.View.from_json(deal.view(1 - seat).to_json()) == deal.view(1 - seat)


def test_a_discard_is_weighed_against_that_very_hand():
    quick = {"effort": 0.05, "threads": 1}
    advice = piquet.advise_discard(OTHER, opponent_shows=BLANCHE, **quick)
    assert (
        advice.values[" ".join(advice.best)]
        == piquet.advise(announced(1).view(), **quick).options[0].value
    )
    unshown = piquet.advise_discard(OTHER, opponent_blanche=True, **quick)
    # The talon is now known to hold four clubs, which all but make Elder's point.
    assert advice.options[0].chances["point"] > 0.8 > unshown.options[0].chances["point"]


def test_what_cannot_be_is_refused():
    view = announced(1).view(0)
    for cards in (), view.hand, view.blanche_cards[1:]:
        with pytest.raises(InputError, match="carte blanche"):
            piquet.advise(replace(view, blanche_cards=cards))
    for options, message in [
        ({"opponent_shows": f"JS {BLANCHE[3:]}"}, "the opponent holds JS"),
        ({"opponent_shows": f"7C {BLANCHE[3:]}"}, "7C.*in your hand"),
        ({"opponent_blanche": True, "rules": SHOWN}, "give the cards"),
    ]:
        with pytest.raises(InputError, match=message):
            piquet.advise_discard(OTHER, **options)
