"""The plain rules of Normand and Voleur, against counts made from the rule book."""

import dataclasses
import itertools
import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from several_oracle import FOSTER, at_random, declared, with_hidden_cards_swapped, with_suits

from cardsolve import InputError, piquet
from cardsolve.piquet import several
from cardsolve.piquet._rules.cards import PACK
from cardsolve.piquet._rules.declarations import Call
from cardsolve.piquet._several.rules.count import for_the_cards
from cardsolve.piquet._several.rules.view import checked_view

FORMS = st.sampled_from(["normand", "voleur"])
SEEDS = st.integers(0, 2**32)


def parts(count, part):
    return [(item.seat, item.points) for item in count.items if item.part == part]


def test_fosters_deal_counts_22_to_15_at_the_first_lead():
    count = piquet.voleur.score_deal(FOSTER, "AH")
    assert count.totals == (22, 15)
    assert parts(count, "declarations") == [
        *[(0, 4), (1, 4), (1, 4), (1, 4), (1, 3)],
        *[(0, 14), (0, 3)],
    ]
    assert not parts(count, "bonus")
    assert piquet.voleur.score_deal(FOSTER, "AH", blanche=[3]).totals == (22, 25)


def test_a_normand_repique_needs_20_before_either_opponent_counts():
    hands = ["AKQJT9.A.AK.7", "87.KQ98.Q97.A", ".JT7.JT8.KQJ9"]
    count = piquet.normand.score_deal(hands, "")
    assert count.totals == (6 + 16 + 3 + 70, 0, 0)

    # The same point and sequence, but Middle's carte blanche comes first.
    hands = ["AKQJT9.K.KQ.K", "87.AT98.AT9.A", ".QJ7.J87.QJT9"]
    assert parts(piquet.normand.score_deal(hands, ""), "bonus") == [(0, 70)]
    assert not parts(piquet.normand.score_deal(hands, "", blanche=["middle"]), "bonus")


def test_a_class_is_one_step_and_a_later_class_does_not_stop_the_repique():
    hands = ["AKQJT9.8.87.7", "87.AKQ.AKQ.KQ", ".JT97.JT9.JT9"]
    count = piquet.normand.score_deal(hands, "")
    assert count.totals == (6 + 16 + 70, 6, 0)


def test_elder_makes_a_pique_with_his_twentieth_point():
    hands = "AKQ.QJ9.QT8.Q", "JT.A8.A97.AKJ", "87.KT7.KJ.T97"  # The best points tie.
    assert piquet.normand.score_deal(hands, "AS JS 8S KS TS 7S").totals == (3 + 14 + 2, 0, 0)
    assert piquet.normand.score_deal(hands, "AS JS 8S KS TS 7S QS").totals == (60, 0, 0)
    late = piquet.normand.score_deal(hands, "9H AH 7H JS 8S AS KS TS 7S QS")
    assert late.totals == (3 + 14 + 4, 2, 0)


def test_partners_share_a_pique_and_count_nothing_for_overtaking_each_other():
    hands = "KQ9.KQ.K.KQ", "T7.J9.A98.A", "AJ8.A.JT.T9", ".T87.Q7.J87"
    assert piquet.voleur.score_deal(hands, "KS TS AS TH").totals == (14 + 3 + 1, 0)
    assert piquet.voleur.score_deal(hands, "KS TS AS TH JS 8H QS 7S 9S").totals == (60, 0)


@pytest.mark.parametrize(
    ("tricks", "points"),
    [
        ((5, 3, 2), (10, 0, 0)),
        ((4, 2, 4), (5, 0, 5)),
        ((9, 1, 0), (20, 20, 0)),
        ((0, 10, 0), (0, 40, 0)),
        ((4, 4), (0, 0)),
        ((3, 5), (0, 10)),
        ((7, 1), (10, 0)),
        ((8, 0), (40, 0)),
    ],
)
def test_the_cards(tricks, points):
    assert for_the_cards(tricks) == points


def test_partners_who_tie_count_the_point_once_and_both_their_sequences():
    hands = "AKQ.97.97.7", "J9.J8.AJ.KT", "T8.AKQ.T8.8", "7.T.KQ.AQJ9"
    deal = declared(several.Deal.of("voleur", hands), lambda deal: deal.seat == 3)
    for action in "pass", "nothing", "nothing", "nothing", "7S":
        deal = deal.after(action)
    assert [item.reason.split()[0] for item in deal.count.items[:3]] == ["point", *["tierce"] * 2]
    assert parts(deal.count, "declarations")[:3] == [(0, 3)] * 3


def test_voleurs_point_needs_30_pips():
    hands = "A7.K8.Q9.JT", "K8.Q9.JT.A7", "Q9.JT.A7.K8", "JT.A7.K8.Q9"
    assert piquet.voleur.score_deal(hands, "").totals == (0, 0)


def test_opponents_who_tie_for_best_leave_the_class_to_nobody():
    hands = "AKQ.97.97.7", "T8.AKQ.T8.8", "J9.J8.AJ.A9", "7.T.KQ.KQJT"
    deal = several.Deal.of("voleur", hands)
    deal = declared(deal, lambda deal: deal.seat == 3)
    for action in "pass", "nothing", "nothing", "nothing", "7S":
        deal = deal.after(action)
    assert [item.reason for item in deal.count.items] == ["trio of jacks", "leads AS"]
    assert [len(pick) for pick in deal.view().shown[1]] == [1, 1, 0, 0]


def test_a_call_tells_no_more_than_it_must():
    deal = declared(several.Deal.of("voleur", FOSTER), lambda deal: len(deal.played) == 4)
    points, sequences, sets = deal.view(3).calls
    assert points == (Call(4, 41, ""), Call(4, None, "good"), *points[2:])
    assert [call.size for call in sequences] == [3, 4, 0, 4]
    assert [call.size for call in sets] == [4, 0, 3, 0]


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


@pytest.mark.parametrize("shown", [False, True])
def test_a_carte_blanche_is_seen_only_under_its_option(shown):
    deal = several.Deal.of("voleur", FOSTER, rules=several.Rules(blanche_shown=shown))
    deal = declared(deal, lambda deal: deal.seat == 3).after("carte blanche")
    assert deal.view(0).blanche_cards == ((), (), (), deal.dealt[3] if shown else ())


def test_the_first_in_the_counting_order_wins_the_game_in_mid_deal():
    deal = declared(several.Deal.of("voleur", FOSTER, standing=(90, 90)))
    assert (len(deal.played), deal.count.winner) == (4, 1)  # Sequences come before sets.
    assert declared(several.Deal.of("voleur", FOSTER, standing=(96, 90))).count.winner == 0


@pytest.mark.parametrize("form", ["normand", "voleur"])
def test_a_game_passes_the_deal_and_ends_at_100(form):
    game, rng = several.Game(form), random.Random(5)
    counted = [0] * len(game.totals)
    while not game.over:
        assert game.elder == game.deals % (3 if form == "normand" else 4)
        deal = declared(game.deal(rng))
        for side, points in enumerate(deal.count.totals):
            counted[(game.elder + side) % len(counted)] += points
        game = several.Game.from_json(game.after(deal).to_json())
    assert list(game.totals) == counted
    assert counted[game.winner] == max(counted) >= 100
    with pytest.raises(InputError, match="the game is over"):
        game.deal(rng)


@settings(max_examples=40)
@given(FORMS, SEEDS, st.integers(0, 48))
def test_cards_are_conserved_and_all_is_stored(form, seed, steps):
    deal = at_random(form, seed, steps)
    thrown, seats = deal.discards or (), range(len(deal.dealt))
    held = itertools.chain(*map(deal.hand, seats))
    assert sorted([*held, *deal.played, *thrown, *deal.talon[len(thrown) :]]) == sorted(PACK)
    assert several.Deal.from_json(deal.to_json()) == deal
    for view in map(deal.view, seats):
        assert several.View.from_json(view.to_json()) == view


@settings(max_examples=30)
@given(FORMS, SEEDS, st.permutations("SHDC"))
def test_renaming_suits_changes_no_count(form, seed, suits):
    deal = at_random(form, seed)
    assert with_suits(deal, suits).count.totals == deal.count.totals


@settings(max_examples=40)
@given(FORMS, SEEDS, st.integers(0, 40))
def test_no_view_depends_on_a_hidden_card(form, seed, steps):
    deal = at_random(form, seed, steps)
    seat, *others = random.Random(seed).sample(range(len(deal.dealt)), 3)
    assume(other := with_hidden_cards_swapped(deal, *others))
    assert other.view(seat) == deal.view(seat)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: several.Deal.of("rubicon", FOSTER), "normand"),
        (lambda: several.Deal.of("normand", FOSTER), "takes a list of 3 hands"),
        (lambda: several.Deal.of("normand", FOSTER[:3]), "Elder has 8 cards, and a hand of"),
        (lambda: several.Deal.of("voleur", [FOSTER[0]] * 4), "in Elder's hand"),
        (lambda: several.Deal.of("voleur", FOSTER, standing=(100, 0)), "a total"),
        (lambda: several.Deal.of("voleur", FOSTER).hand("middle"), "elder, second, third"),
        (lambda: several.Deal.of("voleur", FOSTER).after("yes"), "Elder holds QD"),
        (lambda: several.Deal.of("voleur", FOSTER).after("pass").after("AD QD"), "needs 30 pips"),
        (lambda: piquet.voleur.score_deal(FOSTER, "AS JD"), "trick 1: JD is a revoke"),
        (lambda: piquet.voleur.score_deal(FOSTER, "KS"), "KS is not in Elder's hand"),
        (lambda: piquet.voleur.score_deal(FOSTER, "", blanche=[1]), "Second holds KS"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    "change",
    [{"hand": ("AS",)}, {"turn": 0}, {"played": ("AH", "AS")}, {"picks": ()}, {"calls": ()}],
)
def test_a_view_whose_parts_disagree_is_refused(change):
    view = declared(several.Deal.of("voleur", FOSTER), lambda deal: len(deal.played) == 5).view()
    assert checked_view(dataclasses.replace(view)) == view
    with pytest.raises(InputError, match="no deal gives this view"):
        checked_view(dataclasses.replace(view, **change))
