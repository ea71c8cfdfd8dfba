"""Advice for a game au cent, against the rules engine."""

import random
from dataclasses import replace

import numpy as np
import pytest
from piquet_oracle import au_cent, ending, minimax, payoff, pique_ending, played_until

from cardsolve import InputError, piquet
from cardsolve.piquet._advice.pimc import Averaging
from cardsolve.piquet._advice.settings import checked_settings
from cardsolve.piquet._blueprint.beliefs import Range, opposing_range
from cardsolve.piquet._rules.pack import mask_of

CENT = piquet.Rules(target=100)
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
RIVALS = HAND, "JS TS 9S AH QH JH AD KD QD AC KC JC", "TH 8H TD 9D 7D TC 9C 8C"


def open_values(deal):
    """The mover's payoff after each card, against the real hand."""
    view, other = deal.view(), deal.view(1 - deal.seat)
    hand = mask_of(other.dealt + other.drawn) ^ mask_of(other.discards)
    with checked_settings(None, 1, 0, 1) as settings:
        found = Averaging(view, view.actions, settings).by_hand(Range(np.array([hand]), np.ones(1)))
    return {card: values[0] for card, values in found.values.items()}


@pytest.mark.parametrize("small_cards_count", [pytest.param(True, marks=pytest.mark.slow), False])
def test_open_hand_values_equal_minimax(small_cards_count):
    mattered = 0
    for seed in range(35):
        rng = random.Random(seed)
        deal = (pique_ending if seed % 7 == 0 else ending)(seed, 4)
        deal = deal.after(rng.choice(deal.actions())) if seed % 2 else deal
        needs = [rng.choice([1, 2, 3, 4, 5, 12, 14]) for _ in range(2)]
        deal = au_cent(deal, *needs, small_cards_count)
        sign = -1 if deal.seat else 1
        expected = {card: sign * minimax(deal.after(card)) for card in deal.actions()}
        assert open_values(deal) == pytest.approx(expected, abs=1e-4), seed
        mattered += len({*expected.values()}) > 1
    assert mattered > 5


def test_the_bot_takes_the_game_and_not_the_points():
    """With two cards left, the ace first loses the last trick, but counts Elder out in time."""
    found = 0
    for seed in range(150):
        usual = ending(seed, 2)
        deal = au_cent(usual, 2, 2)
        best, for_points = (
            {card for card, value in values.items() if value == max(values.values())}
            for values in map(open_values, (deal, usual))
        )
        if not best & for_points:
            found += 1
            advice = piquet.advise(deal.view(), threads=1)
            assert advice.unit == "percent chance of the game"
            assert 0 <= advice.options[0].worst <= advice.options[0].most <= 100
            break
    assert found


def test_without_small_cards_a_ten_is_led_for_the_game():
    hands = "AS KS TS 9S AH KH 8H 7H KD 8D QC 7C", "QS JS 8S 7S QH JH AD QD 9D AC KC 9C"
    rules = replace(CENT, small_cards_count=False)
    deal = piquet.Deal.of(*hands, rules=rules, standing=(98, 99))
    for action in *["nothing"] * 6, "AS", "7S":  # Younger has let his declarations go by.
        deal = deal.after(action)
    advice = piquet.advise(deal.view(), effort=0.1, threads=1)
    assert advice.method == "averaging" and "Small cards count nothing" in advice.note
    assert {value for card, value in advice.values.items() if card[0] not in "789"} == {100}
    assert advice.values["7C"] < 90


def test_near_the_end_a_discard_is_worth_its_chance_of_the_point():
    advice = piquet.advise_discard(HAND, rules=CENT, standing=(97, 97), effort=0.1, threads=1)
    best = advice.options[0]
    assert best.value == pytest.approx(100 * best.chances["point"], abs=3)
    assert advice.prospects is None and "Each later deal" in " ".join(str(advice).split())


def test_a_discard_that_shows_more_than_the_advised_one_is_explained():
    seen = set()
    for seed in range(8):
        options = {"me": 92, "opponent": 95, "effort": 0.05, "seed": seed}
        view = piquet.Deal.of(*RIVALS, rules=CENT).after("pass").after("pass").view()
        for advice in (
            piquet.advise_discard(HAND, rules=CENT, **options),
            piquet.advise(view, **options),
        ):
            first, *others = advice.values.values()
            seen.add(is_outdone := max(others) > first)
            assert ("The first is advised" in " ".join(str(advice).split())) == is_outdone
    assert seen == {True, False}


def test_in_a_game_that_is_won_points_choose_the_discard():
    hand = "AS KS QS JS TS 9S AH AD AC 7H 7D 7C"
    advice = piquet.advise_discard(hand, rules=CENT, me=99, opponent=0, effort=0.1, threads=1)
    assert advice.options[0].value == 100 and not [c for c in advice.best if c[0] == "A"]


def test_a_call_that_wins_the_game_is_worth_it_all():
    hands = "AS KS QS JS TS 9S 8S 7S TH 9H 8D 8C", "AH KH QH JH AD KD QD 7D AC KC QC 7C"
    view = piquet.Deal.of(*hands, rules=CENT, standing=(92, 99)).view()
    advice = piquet.advise(view, effort=0.05, threads=1)
    assert (advice.best, advice.options[0].value) == (" ".join(view.hand[:8]), 100)
    assert advice.values["nothing"] == 0


def test_a_hand_that_would_have_counted_out_is_not_believed_in():
    hands = "AS KS 7S AH KH 7H AD KD 7D AC KC 7C", "QS JS 9S 8S QH JH 9H QD JD 9D QC 9C"
    longest = {}
    for total in 0, 95:
        deal = piquet.Deal.of(*hands, rules=CENT, standing=(0, total)).after("all").after("all")
        masks = opposing_range(deal.view(), piquet.blueprint()._habits).masks
        longest[total] = max(np.bitwise_count(masks & 255 << 8 * suit).max() for suit in range(4))
    assert longest == {0: 5, 95: 4}


def test_totals_and_a_target_may_be_given_for_any_position():
    deal, quick = ending(1, 3), {"effort": 0.05, "threads": 1}
    game = au_cent(deal, 3, 4)
    me, opponent = game.standing[deal.seat], game.standing[1 - deal.seat]
    given = piquet.advise(deal.view(), me=me, opponent=opponent, target=150, **quick)
    assert given == piquet.advise(game.view(), **quick)
    for options, message in [
        ({"me": 99, "opponent": 99, "target": 100}, "already counted out"),
        ({"me": 9, "target": 100}, "both totals"),
        ({"me": 9, "opponent": 9, "deals_left": 2, "target": 100}, "no deals left"),
    ]:
        with pytest.raises(InputError, match=message):
            piquet.advise(deal.view(), **options)


@pytest.mark.parametrize("small_cards_count", [True, False])
@pytest.mark.parametrize("name", ["bot", "points", "casual"])
def test_each_player_finishes_a_close_game(name, small_cards_count):
    rules = replace(CENT, small_cards_count=small_cards_count)
    deal = piquet.Deal.shuffled(random.Random(4), rules=rules, standing=(75, 75))
    done = played_until(deal, lambda deal: False, piquet.player(name, seed=0, effort=0.005))
    assert done.played and abs(payoff(done)) <= 50


def test_a_match_is_of_games():
    found = piquet.match("rules", "random", pairs=5, rules=CENT)
    assert (found.unit, found.mean > 50) == ("net wins in 100 games", True)
    assert piquet.match("rules", "rules", pairs=2, parties=True, rules=CENT).mean == 0
