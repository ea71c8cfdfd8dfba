"""The turns of a deal in each form: what may be done, and who hears and sees it."""

import math
import random
from dataclasses import replace

import pytest
from piquet_oracle import after, reference
from several_oracle import FOSTER, at_random, declared

from cardsolve import InputError, piquet
from cardsolve.piquet import Call, several
from cardsolve.piquet._rules.declarations import everything, legal_picks, pick_text
from cardsolve.piquet._rules.pack import PACK, read_cards, without

TOPS = "AS KS QS AH KH QH AD KD QD AC KC QC"
MIDDLES = "JS TS 9S JH TH 9H JD TD 9D JC TC 9C"
LOWS = "8S 7S 8H 7H 8D 7D 8C 7C"
BLANCHE = "AS TS 9S 8S 7S AH TH 9H 8H AD TD AC"


def test_draws_match_the_exact_odds():
    rows, rng, deals = reference("piquet-books.json")["draw_odds"]["rows"], random.Random(1), 8000
    hits = [0] * len(rows)
    for _ in range(deals):
        deal = piquet.Deal.shuffled(rng)
        deal = replace(deal, discards=(deal.dealt[0][:5], deal.dealt[1][:3]))
        hands = {seat: {*deal.hand(seat)} for seat in ("elder", "younger")}
        unseen = {seat: without(PACK, dealt) for seat, dealt in zip(hands, deal.dealt, strict=True)}
        for at, row in enumerate(rows):
            named = unseen[row["seat"]][: row["of_named"]]
            hits[at] += len(hands[row["seat"]].intersection(named)) >= row["at_least"]
    for row, count in zip(rows, hits, strict=True):
        chance = row["exact_probability"]
        assert abs(count - deals * chance) <= 1 + 3.5 * math.sqrt(deals * chance * (1 - chance))


def test_who_sees_the_talon():
    deal = after(piquet.Deal.of(TOPS, MIDDLES, LOWS), "pass", "pass")
    assert len(deal.view().actions) == 1585
    deal = after(deal, "QS QH", "9S")
    elder, younger = deal.view("elder"), deal.view("younger")
    assert (elder.drawn, elder.seen) == (("8S", "7S"), ("8H", "7H", "8D"))
    assert (younger.drawn, younger.seen, younger.took) == (("8H",), (), (2, 1))
    assert deal.after("leave").view(0).turned_up == ()
    turned = deal.after("turn up")
    assert turned.view(0).turned_up == turned.view(1).turned_up == ("7H", "8D", "7D", "8C", "7C")


def test_only_normands_dealer_sees_his_discards_and_the_card_that_he_draws():
    deal = at_random("normand", 3, steps=3)
    assert len(deal.actions()) == 56
    thrown = deal.hand("dealer")[0]
    deal = deal.after(thrown)
    assert (deal.view(2).discards, deal.view(2).drawn) == ((thrown,), deal.talon[:1])
    assert deal.talon[1] not in deal.view(2).to_json()
    for seat in 0, 1:
        assert deal.view(seat).took == 1
        assert not any(card in deal.view(seat).to_json() for card in (thrown, *deal.talon))


def test_younger_may_pass_unless_he_must_discard():
    assert (
        after(piquet.Deal.of(TOPS, MIDDLES, LOWS), "pass", "pass", "QS", "nothing").phase == "talon"
    )
    deal = piquet.Deal.of(TOPS, MIDDLES, LOWS, rules=piquet.Rules(younger_must_discard=True))
    with pytest.raises(InputError, match="Younger discards 0 cards, and must discard from 1 to 7"):
        after(deal, "pass", "pass", "QS", "nothing")


def test_carte_blanche_counts_first_and_tells_only_that():
    rest = without(PACK, BLANCHE.split())
    deal = piquet.Deal.of(rest[:12], BLANCHE, rest[12:])
    assert deal.view().actions == ("pass",)
    quiet, said = after(deal, "pass", "pass"), after(deal, "pass", "announce")
    assert (quiet.count.younger, said.count.younger) == (0, 10)
    assert replace(said.view(0), blanche=(False, False)) == quiet.view(0)
    with pytest.raises(InputError, match="Elder holds KS, and carte blanche has no king"):
        deal.after("announce")


@pytest.mark.parametrize("shown", [False, True])
def test_a_carte_blanche_is_seen_only_under_its_option(shown):
    deal = several.Deal.of("voleur", FOSTER, rules=several.Rules(blanche_shown=shown))
    deal = declared(deal, lambda deal: deal.seat == 3).after("carte blanche")
    assert deal.view(0).blanche_cards == ((), (), (), deal.dealt[3] if shown else ())


def test_what_is_heard_and_shown():
    elder, younger = "AS KS QS JS 9S AH KH QH 7D 8D 7C 8C", "AD KD QD JD TD AC KC QC TS TH 9H 7H"
    deal = piquet.Deal.of(elder, younger).after("all")
    assert deal.view(1).calls == (Call(5, None, None),)
    assert deal.after("AD KD QD").view(0).calls == (Call(5, None, "good"),)
    assert deal.after("all").view(1).calls == (Call(5, 50, "not good"),)
    deal = after(deal, "all", "all", "AD KD QD JD + AC KC QC", "nothing", "all")
    assert [call.answer for call in deal.view(0).calls] == ["not good", "equal", ""]
    assert deal.view(0).shown == (((), (("AS", "KS", "QS", "JS"),), ()), ())
    shown = deal.after("AS").view(0).shown[1]
    assert list(map(pick_text, shown)) == ["AD KD QD JD TD", "AD KD QD JD", "TS TH TD"]
    assert (deal.count.elder, deal.count.younger) == (0, 8)


def test_a_call_tells_no_more_than_it_must():
    deal = declared(several.Deal.of("voleur", FOSTER), lambda deal: len(deal.played) == 4)
    points, sequences, sets = deal.view(3).calls
    assert points == (Call(4, 41, ""), Call(4, None, "good"), *points[2:])
    assert [call.size for call in sequences] == [3, 4, 0, 4]
    assert [call.size for call in sets] == [4, 0, 3, 0]


def test_any_legal_sinking_is_a_pick():
    hand = read_cards("AS KS QS JS TS 9S AH AD AC KH KD 7C", "hand")
    runs = list(map(pick_text, legal_picks("sequence", hand)))
    assert len(runs) == 1 + (4 + 3 + 2 + 1) + 1
    assert {"AS KS QS + JS TS 9S", "nothing", "KS QS JS TS"} < {*runs}
    assert len(legal_picks("set", hand)) == (1 + 1 + 4) * 2
    assert len(legal_picks("point", hand)) == 1 + 63 + 3 * 3
    assert legal_picks("set", hand)[0] == everything("set", hand)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: several.Deal.of("rubicon", FOSTER), "normand"),
        (lambda: several.Deal.of("normand", FOSTER), "takes a list of 3 hands"),
        (lambda: several.Deal.of("normand", FOSTER[:3]), "Elder has 8 cards, and a hand has 10"),
        (lambda: several.Deal.of("voleur", [FOSTER[0]] * 4), "in Elder's hand"),
        (lambda: several.Deal.of("voleur", FOSTER, standing=(100, 0)), "a total"),
        (lambda: several.Deal.of("voleur", FOSTER).hand("middle"), "elder, second, third"),
        (lambda: several.Deal.of("voleur", FOSTER).after("yes"), "Elder holds QD"),
        (lambda: several.Deal.of("voleur", FOSTER).after("pass").after("AD QD"), "needs 30 pips"),
        (lambda: at_random("normand", 3, 3).after("tierce major"), "and Dealer is to discard"),
        (lambda: several.View._checked(piquet.Deal.of(TOPS, MIDDLES).view()), "not a piquet.View"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    "change",
    [
        {"hand": ("AS",)},
        {"played": ("AH", "AS")},
        {"picks": ()},
        {"calls": ()},
        {"shown": ((), ())},
    ],
)
@pytest.mark.parametrize(
    "start", [piquet.Deal.of(TOPS, MIDDLES), several.Deal.of("voleur", FOSTER)], ids=["2", "4"]
)
def test_a_view_whose_parts_disagree_is_refused(start, change):
    view = declared(start, lambda deal: len(deal.played) == 5).view()
    assert type(view)._checked(replace(view)) == view
    wrong_turn = {"to_act": False} if isinstance(view, piquet.View) else {"turn": 0}
    for wrong in change, wrong_turn:
        with pytest.raises(InputError, match="no deal gives this view"):
            type(view)._checked(replace(view, **wrong))
