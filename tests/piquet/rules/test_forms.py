"""What holds in every form, among them three that exist only as the data below."""

import itertools
import pickle
import random
from dataclasses import dataclass, replace

import pytest
from piquet_oracle import after, renamed
from several_oracle import declared

from cardsolve import InputError, piquet
from cardsolve.piquet import several
from cardsolve.piquet._rules import forms
from cardsolve.piquet._rules.deals import steps_of
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, PLAY, Exchange, Form
from cardsolve.piquet._rules.pack import PACK
from cardsolve.piquet._rules.several import classes_of

# Three players and a talon of five, which Elder and the dealer share.
NINES = Form(
    name="nines",
    seat_names=("Elder", "Middle", "Dealer"),
    hand_size=9,
    exchanges=(Exchange(seat=0, least=1, most=3), Exchange(seat=2)),
)
# Four players, each for himself.
CUTTHROAT = Form(name="cutthroat", seat_names=("Elder", "Second", "Third", "Dealer"), hand_size=8)
# Normand, but Elder has the talon, each declares just before his first card, and the game is 50.
BRISK = replace(
    forms.NORMAND,
    name="brisk",
    exchanges=(Exchange(seat=0),),
    rounds=((BLANCHE,), (EXCHANGE,), (*CLASSES, PLAY)),
    target=50,
)
INVENTED = NINES, CUTTHROAT, BRISK

every_form = pytest.mark.parametrize(
    "form", [*forms.ALL_FORMS.values(), *INVENTED], ids=lambda form: form.name
)


@pytest.fixture(autouse=True)
def with_the_invented_forms(monkeypatch):
    for form in INVENTED:
        monkeypatch.setitem(forms.FORMS, form.name, form)


def some_deals(form, count):
    """Deals with any discards and any sinking, stopped at steps from the first to the last."""
    longest = len(form.opening) + form.cards_in_play
    for seed in range(count):
        rng = random.Random(seed)
        deal = classes_of(form).deal._shuffled(form, rng)
        for _ in range(longest * seed // (count - 1)):
            if not deal.over:
                deal = deal.after(rng.choice(deal.actions()))
        yield deal


def replayed(deal, hands, talon, history):
    return after(deal._from_text(deal._form, hands, talon, deal.rules, None), *history)


@every_form
def test_cards_are_conserved_and_all_is_stored(form):
    for deal in some_deals(form, 16):
        held = [*itertools.chain(*map(deal.hand, range(form.seats))), *deal.played]
        thrown = sum(deal._discards, ())
        assert sorted([*held, *thrown, *deal.talon[len(thrown) :]]) == sorted(PACK)
        assert len(held) == form.seats * form.hand_size
        for state in deal, *map(deal.view, range(form.seats)):
            assert type(state).from_json(state.to_json()) == state
            assert pickle.loads(pickle.dumps(state)) == state
    assert deal.over and len(deal.played) == form.seats * form.hand_size


@every_form
def test_every_listed_action_is_legal_and_listed_once(form):
    *_, whole = some_deals(form, 2)
    for deal, action in steps_of(whole):
        actions = deal.actions()
        assert action in actions and len({*actions}) == len(actions)
        sample = actions[:: 1 + len(actions) // 20]
        assert len({deal.after(each) for each in sample}) == len(sample)
        assert not deal.view((deal.seat + 1) % form.seats).actions


@every_form
def test_renaming_suits_changes_no_count(form):
    for seed, deal in enumerate(some_deals(form, 8)):
        suits = random.Random(seed).sample("SHDC", 4)
        *hands, talon = (renamed(" ".join(cards), suits) for cards in (*deal.dealt, deal.talon))
        history = [renamed(action, suits) for action in deal.history]
        assert replayed(deal, hands, talon, history).count.totals == deal.count.totals


@pytest.mark.parametrize("form", [*forms.FORMS.values(), *INVENTED], ids=lambda form: form.name)
def test_no_view_changes_when_two_other_seats_swap_unused_cards(form):
    compared = 0
    for seed, deal in enumerate(some_deals(form, 16)):
        seat, first, second = random.Random(seed).sample(range(form.seats), 3)
        used = " ".join(deal.history)
        swaps = (
            {one: two, two: one}
            for one, two in itertools.product(deal.dealt[first], deal.dealt[second])
            if one[1] == two[1] and one not in used and two not in used
        )
        if (swap := next(swaps, None)) and not any(deal.blanche):
            hands = [[swap.get(card, card) for card in hand] for hand in deal.dealt]
            assert replayed(deal, hands, deal.talon, deal.history).view(seat) == deal.view(seat)
            compared += 1
    assert compared >= 6


@pytest.mark.parametrize("form", [*forms.FORMS.values(), *INVENTED], ids=lambda form: form.name)
def test_a_game_passes_the_deal_and_ends_at_its_target(form):
    game, rng = several.Game(form.name), random.Random(5)
    counted = [0] * len(game.totals)
    while not game.over:
        assert game.elder == game.deals % form.seats == (game.player("dealer") + 1) % form.seats
        deal = declared(game.deal(rng))
        for side, points in enumerate(deal.count.totals):
            counted[(game.elder + side) % len(counted)] += points
        game = several.Game.from_json(game.after(deal).to_json())
    assert list(game.totals) == counted
    assert counted[game.winner] == max(counted) >= (50 if form is BRISK else 100)
    assert counted[game.winner] - deal.count.items[-1].points < form.target
    with pytest.raises(InputError, match="the game is over"):
        game.deal(rng)


def test_a_new_form_has_plain_players_but_no_advice():
    assert several.match("nines", "rules", "random", deals=10).lower > 0
    with pytest.raises(InputError, match="Piquet Nines has no search"):
        several.advise(several.Deal.shuffled("nines", random.Random(1)).view())


def test_two_of_three_players_share_a_talon():
    hands = "AKQJT9.A.A.A", "87.KQJ.KQ.KQ", ".T987.JT9.JT"
    deal = after(several.Deal.of("nines", hands, "9C 8C 7C 8D 7D"), "pass", "pass", "pass")
    with pytest.raises(InputError, match="Elder discards 0 cards, and must discard from 1 to 3"):
        deal.after("nothing")
    deal = deal.after("9S TS")
    with pytest.raises(InputError, match="Dealer discards 4 cards, and must discard from 0 to 3"):
        deal.after("TH 9H 8H 7H")
    deal = deal.after("7H")
    assert [deal.view(seat).drawn for seat in range(3)] == [("9C", "8C"), (), ("7C",)]
    assert deal.view("middle").took == (2, 1)
    count = after(deal, *["all"] * 9).count
    assert str(count).splitlines() == [
        "Elder   point of 4 in spades                  +4  makes 4",
        "Elder   quart major in spades                 +4  makes 8",
        "Elder   quatorze of aces                     +14  makes 22",
        "Elder   repique                              +70  makes 92",
        "Elder 92, Middle 0, Dealer 0.",
    ]


def test_four_players_count_each_for_himself():
    hands = "AKQJT987...", ".AKQJT98..7", "..AKQJT98.8", ".7.7.AKQJT9"
    deal = declared(several.Deal.of("cutthroat", hands))
    assert deal.count.totals == (8 + 18 + 70 + 8 + 1 + 40, 0, 0, 0)
    sunk = after(deal._start, *["pass"] * 4, *["nothing", "nothing", "all", "all"] * 3)
    assert sunk.count.totals == (0, 0, 7 + 17 + 70, 0)


def test_an_option_of_the_form_is_offered_by_one_field_of_the_rules():
    @dataclass(frozen=True, repr=False)
    class HouseRules(piquet.Rules):
        least_pips: int = 0

    hands = "AKQ.AKQ.AKQ.AKQ", "JT9.JT9.JT9.JT9"
    deal = piquet.Deal.of(*hands, rules=HouseRules(least_pips=30))
    assert deal.after("nothing").actions() == ("nothing",)
    assert deal.after("all").after("all").count.totals == (3, 0)
