"""Beliefs, advice and bots in Normand and Voleur."""

import dataclasses
import itertools
import random
from collections import Counter

import pytest
from hypothesis import assume, given, settings, strategies as st
from piquet_oracle import renamed
from several_oracle import (
    FOSTER,
    at_random,
    declared,
    ending,
    kept,
    with_hidden_cards_swapped,
    with_suits,
)

from cardsolve import InputError
from cardsolve.piquet import several
from cardsolve.piquet._rules import contest
from cardsolve.piquet._rules.forms import FORMS
from cardsolve.piquet._rules.pack import mask_of, without
from cardsolve.piquet.several._beliefs import _constraint, constraint_of, heard_in, knowledge_in

forms, seeds = st.sampled_from([*FORMS]), st.integers(0, 10**6)


def fitting_deals(deal):
    """Every way to share out Voleur's hidden cards that gives the same view, if nobody sinks."""
    view, others = deal.view(), [seat for seat in range(4) if seat != deal.seat]
    holders = [seat for seat in others for _ in deal.hand(seat)]
    hidden = [card for seat in others for card in deal.hand(seat)]
    for order in {*itertools.permutations(holders)}:
        hands = [[*without(hand, hidden)] for hand in deal.dealt]
        for seat, card in zip(order, hidden, strict=True):
            hands[seat].append(card)
        other, cards = several.Deal.of("voleur", hands), [*deal.played]
        while cards and (other.phase != "play" or cards[0] in other.actions()):
            other = other.after(cards.pop(0) if other.phase == "play" else other.actions()[0])
        if not cards and other.view() == view:
            yield [*zip(order, hidden, strict=True)]


@pytest.mark.parametrize("seed", range(6))
def test_beliefs_are_the_deals_that_fit(seed):
    deal = ending("voleur", seed, 8)
    fitting = [*fitting_deals(deal)]
    held, found = Counter(itertools.chain(*fitting)), several.advise(deal.view()).holders
    for name, chances in found.items():
        seat = FORMS["voleur"].seat_names.index(name.title())
        for card, chance in chances.items():
            assert chance == pytest.approx(held[seat, card] / len(fitting), abs=0.06)


@settings(max_examples=80)
@given(forms, seeds, st.integers(1, 40), st.booleans())
def test_beliefs_survive_any_sinking(form, seed, steps, shown):
    deal = at_random(form, seed, steps, rules=several.Rules(shown))
    view = deal.view()
    knowledge = knowledge_in(view, heard_in(view))
    for seat in range(len(deal.dealt)):
        hand = mask_of(kept(deal, seat))
        cores = knowledge.cores[knowledge.first_core[seat] : knowledge.first_core[seat + 1]]
        assert not knowledge.known[seat] & ~hand and not hand & ~knowledge.allowed[seat]
        assert (cores & ~hand == 0).any()
    advice = several.advise(view, effort=0.02, threads=1)
    assert sorted(advice.values) == sorted(view.actions)


@settings(max_examples=20)
@given(forms, seeds, st.integers(0, 36))
def test_no_advice_depends_on_a_hidden_card(form, seed, steps):
    deal = at_random(form, seed, steps)
    others = [seat for seat in range(len(deal.dealt)) if seat != deal.seat]
    assume(other := with_hidden_cards_swapped(deal, *others[:2]))
    first, second = (several.advise(each.view(), effort=0.05) for each in (deal, other))
    assert first == second
    assert several.Bot(seed=1)(deal.view()) == several.Bot(seed=1)(other.view())


@settings(max_examples=12)
@given(forms, seeds, st.integers(6, 12), st.permutations("SHDC"))
def test_renaming_suits_changes_advice_only_within_its_errors(form, seed, cards, suits):
    deal = ending(form, seed, cards)
    first, second = (several.advise(each.view()) for each in (deal, with_suits(deal, suits)))
    for card, value in first.values.items():
        twin = renamed(card, suits).upper()
        margin = 2 * (first.errors[card] + second.errors[twin])
        assert second.values[twin] == pytest.approx(value, abs=margin + 0.05)


@pytest.mark.parametrize("form", FORMS)
def test_threads_change_nothing_and_the_seed_little(form):
    view = ending(form, 1, 24).view()
    one, two = (several.advise(view, threads=threads) for threads in (1, 2))
    assert one == two
    again = several.advise(view, seed=1)
    margin = 2 * one.errors[one.best]
    assert again.values[one.best] == pytest.approx(one.values[one.best], abs=margin)
    assert "not an equilibrium" in " ".join(str(one).split())


def test_the_dealer_weighs_every_discard_and_the_note_says_what_is_assumed():
    deal = several.Deal.of("normand", ["T987.T987.T9.", "QJ.QJ.J87.JT9", "AK.AK.AKQ.A87"])
    advice = several.advise(declared(deal, lambda deal: deal.phase == "exchange").view())
    assert (len(advice.values), advice.best) == (56, "8C 7C")
    assert advice.values["AS AH"] < advice.values["nothing"] - 10
    assert "rules of thumb" in advice.note


def test_sinking_a_quatorze_loses_its_points():
    deal = declared(several.Deal.of("voleur", FOSTER), lambda deal: deal.phase == "set")
    advice = several.advise(deal.view())
    assert advice.best == "AS AH AD AC"
    assert advice.values[advice.best] - advice.values["nothing"] >= 14


@pytest.mark.parametrize("name", FORMS)
def test_every_constraint_on_a_point_allows_the_true_one(name):
    """Whatever the order of the points, by length and by pips."""
    form, suits = FORMS[name], "SHDC"
    points = "", "KQJ", "AKQ", "KQJ7", "KQJ8", "KQJ9"
    view = dataclasses.replace(several.Deal.shuffled(name, random.Random(0)).view(), seat=-1)
    for chosen in itertools.product(points, repeat=form.seats):
        held = (
            tuple(rank + suit for rank in ranks) for ranks, suit in zip(chosen, suits, strict=False)
        )
        picks = [(cards,) if cards else () for cards in held]
        stages = [(picks[:spoken], ()) for spoken in range(1, form.seats + 1)]
        for made, shown in *stages, (picks, contest.shown(form, "point", picks)):
            heard = contest.calls_of(form, "point", made)
            known = dataclasses.replace(view, calls=(heard,), shown=(shown,))
            for seat, pick in enumerate(made):
                constraint = _constraint(known, seat, "point")
                assert constraint.least <= constraint_of("point", pick).least <= constraint.most, (
                    chosen,
                    seat,
                )


def test_calls_that_no_hand_can_make_are_refused():
    deal = declared(several.Deal.of("voleur", FOSTER), lambda deal: len(deal.played) == 2)
    points, sequences, (aces, *later) = deal.view().calls
    kings = aces._replace(height=aces.height - 1)  # Third holds three of them.
    view = dataclasses.replace(deal.view(), calls=(points, sequences, (kings, *later)))
    with pytest.raises(InputError, match="Elder cannot hold what he has called"):
        several.advise(view)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("level", ["beginner", "expert"])
def test_a_bot_plays_a_game_against_players_who_sink(form, level):
    rng, game = random.Random(2), several.Game(form, totals=[70] * len(FORMS[form].side_names))
    bot, wild = several.Bot(level=level, effort=0.02, seed=1), several.player("random", seed=1)
    while not game.over:
        deal = game.deal(rng)
        while not deal.over:
            assert sum(bot.probabilities(deal.view()).values()) == pytest.approx(1)
            deal = deal.after((wild if deal.seat else bot)(deal.view()))
        game = game.after(deal)
    assert game.totals[game.winner] >= 100


@pytest.mark.parametrize("form", FORMS)
def test_a_player_gains_nothing_on_itself_and_the_seats_share_all(form):
    found = several.match(form, "rules", "rules", deals=10)
    assert found.mean == pytest.approx(0) and sum(found.seats.values()) == pytest.approx(0)
    assert found == several.match(form, "rules", "rules", deals=10, threads=2)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.slow
def test_the_bot_beats_a_player_at_random(form):
    assert several.match(form, several.Bot(effort=0.02, seed=0), "random", deals=12).lower > 0
