"""Series of deals: the Rubicon partie, counting out au cent, and the games for three and four."""

import pickle
import random
from dataclasses import replace

import pytest
import several_oracle
from hypothesis import given, settings, strategies as st
from piquet_oracle import played_until, random_deal

from cardsolve import InputError, piquet
from cardsolve.piquet import several

CENT = piquet.Rules(target=100)
NO_SMALL = piquet.Rules(target=100, small_cards_count=False)
# Elder has a point of 6, a quint major and a quart: 25. Younger has a quatorze of tens.
RUNS = "AS KS QS JS 9S 8S 7S AH KH QH JH 7C", "TS TH TD TC AD KD 9D 8D AC KC 9C 8C"
# Elder has 8 and 18 in spades and 4 in hearts, and so 30 before the sets. Younger has three trios.
REPIQUE = "AS KS QS JS TS 9S 8S 7S TH 9H 8H 7H", "AH KH QH JH AD KD QD 7D AC KC QC 7C"
BLANCHE = "AS TS 9S 8S 7S AH TH 9H 8H AD TD 9D", "KS QS JS KH QH JH KD QD JD KC QC JC"
TALON = "7H 8D 7D AC TC 9C 8C 7C"


def declared(hands, standing, rules=CENT):
    deal = piquet.Deal.of(*hands, rules=rules, standing=standing)
    return played_until(deal, lambda deal: deal.phase == "play", lambda view: "all")


def reasons(deal):
    return [item.reason for item in deal.count.items]


def test_the_first_in_order_wins_though_the_other_would_count_more():
    deal = declared(RUNS, (93, 99))
    assert (deal.over, deal.winner, len(deal.picks), deal.actions()) == (True, 0, 2, ())
    assert reasons(deal) == ["point of 7 in spades"]
    whole = declared(RUNS, None, None).count
    assert 99 + whole.younger > 93 + whole.elder > 100
    with pytest.raises(InputError, match="the deal is over"):
        deal.after("all")


def test_sets_count_before_a_repique():
    assert declared(REPIQUE, None, None).count.items[3].reason == "repique"
    stopped = declared(REPIQUE, (30, 95))
    assert (stopped.winner, stopped.count.elder, stopped.count.younger) == (1, 30, 6)
    made = declared(REPIQUE, (30, 90))
    assert (made.winner, made.count.items[-1]) == (0, (0, "bonus", "repique", 60, 90))
    assert made.count.younger == 9


def test_youngers_declarations_count_before_the_first_lead():
    elder_out = declared(RUNS, (83, 0))
    assert (elder_out.count.elder, elder_out.over) == (18, True)
    assert declared(RUNS, (81, 86)).winner == 1
    assert declared(RUNS, (81, 85)).after("7C").winner == 0


def test_a_carte_blanche_wins_before_the_exchange():
    deal = piquet.Deal.of(*BLANCHE, TALON, rules=CENT, standing=(90, 99))
    assert (deal.after("announce").winner, deal.after("pass").winner) == (0, None)


@pytest.mark.parametrize(("target", "winner"), [(100, 0), (101, None), (150, None)])
def test_each_target(target, winner):
    assert declared(RUNS, (82, 0), piquet.Rules(target=target)).winner == winner


def test_small_cards_count_nothing_but_the_last_trick_does():
    hands = "AS KS QS JS TS 9S 8S 7S 9H 8H 7H 7D", "AH KH QH JH TH AD KD QD JD TD 9D 8D"
    deal = piquet.Deal.of(*hands, rules=NO_SMALL)
    for action in ["nothing"] * 6 + ["7D", "8D", "9D", "7H", "TD", "8H"]:
        deal = deal.after(action)
    assert reasons(deal) == ["leads TD"]
    done = played_until(deal, lambda deal: False)
    assert reasons(done)[-2:] == ["last trick", "capot"]


def test_only_elder_makes_a_pique():
    hands = "AS KS QS 9S 8S 7S 9H 8H 7H 7D 8C 7C", "AH KH QH JH TH AD KD QD JD 9D AC KC"
    deal = piquet.Deal.of(*hands, rules=NO_SMALL)
    for action in "nothing", "all", "nothing", "all", "nothing", "nothing", "7D":
        deal = deal.after(action)
    done = played_until(deal, lambda deal: False)
    assert (done.count.elder, done.count.points(1, "bonus")) == (0, 0)
    assert deal.count.younger < 30 < done.count.younger - 40


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(60, 99), st.integers(60, 99), st.booleans())
def test_a_deal_ends_just_when_one_player_is_out(seed, elder, younger, small_cards_count):
    rules = replace(CENT, small_cards_count=small_cards_count)
    deal = random_deal(seed, rules=rules, standing=(elder, younger))
    totals = [elder + deal.count.elder, younger + deal.count.younger]
    out = [seat for seat in (0, 1) if totals[seat] >= 100]
    if deal.winner is None:
        assert (out, len(deal.played)) == ([], 24)
    else:
        assert out == [deal.winner]
        assert totals[deal.winner] - deal.count.items[-1].points < 100
    for state in deal, deal.view(0), deal.view(1):
        assert type(state).from_json(state.to_json()) == pickle.loads(pickle.dumps(state)) == state


def test_a_deal_that_ends_no_game_counts_as_in_rubicon_piquet():
    for seed in range(10):
        usual, deal = random_deal(seed), random_deal(seed, rules=piquet.Rules(target=150))
        assert (deal.count.elder, deal.count.younger) == (usual.count.elder, usual.count.younger)


@pytest.mark.parametrize(
    ("target", "loser", "games"),
    [(100, 49, 2), (100, 50, 1), (101, 50, 2), (101, 51, 1), (150, 74, 2), (150, 75, 1)],
)
def test_a_game_is_double_if_the_loser_has_under_half(target, loser, games):
    partie = piquet.Partie(piquet.Rules(target=target), finished=[(loser, target + 3)])
    assert partie.games == (0, games)


def test_a_partie_goes_to_the_first_with_three_games():
    partie, rng = piquet.Partie(CENT), random.Random(2)
    while not partie.over:
        assert max(partie.games) < 3 and partie.winner is None
        before, deal = partie, played_until(partie.deal(rng), lambda deal: False)
        partie = before.after(deal)
        assert partie.elder != before.elder
        assert (partie.totals == (0, 0)) == (deal.winner is not None)
        assert piquet.Partie.from_json(partie.to_json()) == partie
    assert partie.games[partie.winner] in (3, 4) and partie.deals > len(partie.finished) > 1
    assert partie.payment == partie.games[0] - partie.games[1]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: piquet.Rules(target=99), "100, 101 or 150, not 99"),
        (lambda: piquet.Rules(target=100.0), "100, 101 or 150"),
        (lambda: piquet.Rules(small_cards_count=False), "give a target"),
        (lambda: piquet.Deal.of(*RUNS, rules=CENT, standing=(100, 0)), "from 0 to 99"),
        (lambda: piquet.Deal.of(*RUNS, rules=CENT, standing=(1, 2, 3)), "give no deals left"),
        (lambda: piquet.Deal.of(*RUNS, standing=(1, 2)), "and the deals left"),
        (lambda: piquet.Partie(CENT, (100, 0)), "from 0 to 99"),
        (lambda: piquet.Partie(finished=[(100, 0)]), "only a partie au cent"),
        (lambda: piquet.Partie(CENT, finished=[(100, 100)]), "one player wins"),
        (lambda: piquet.Partie(CENT, finished=[(100, 0)] * 3), "no more follow"),
        (lambda: piquet.Partie().after(declared(RUNS, (99, 0))), "au cent to 100.*Rubicon"),
    ],
)
def test_what_cannot_be_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_the_usual_rules_are_stored_as_they_were():
    deal = random_deal(0, 9)
    for state in deal, deal.view(), piquet.Partie():
        assert '"rules": {"younger_must_discard": false}' in state.to_json()
        assert "blanche_" not in state.to_json() and "finished" not in state.to_json()


@pytest.mark.parametrize(
    ("totals", "payment"),
    [((130, 100), 130), ((100, 130), -130), ((102, 89), 291), ((60, 99), -259), ((7, 7), 0)],
)
def test_settlement(totals, payment):
    assert piquet.settle(*totals) == payment


def test_a_partie_alternates_and_a_level_one_goes_on():
    partie, rng, totals = piquet.Partie(), random.Random(3), [0, 0]
    for number in range(6):
        deal = played_until(partie.deal(rng), lambda deal: False)
        assert deal.standing == (totals[number % 2], totals[1 - number % 2], 6 - number)
        totals[number % 2] += deal.count.elder
        totals[1 - number % 2] += deal.count.younger
        partie = partie.after(deal)
    assert partie.over
    assert partie.payment == piquet.settle(*totals)
    level = [piquet.Partie(totals=(120, 120), deals=deals).deals_left for deals in (5, 6, 7, 8)]
    assert level == [1, 2, 1, 0]
    assert piquet.Partie(totals=(120, 120), deals=8).payment == 0
    assert piquet.Partie(totals=(150, 120), deals=7).deals_left == 1


def test_the_first_in_the_counting_order_wins_the_game_in_mid_deal():
    deal = several_oracle.declared(
        several.Deal.of("voleur", several_oracle.FOSTER, standing=(90, 90))
    )
    assert (len(deal.played), deal.count.winner) == (4, 1)  # Sequences come before sets.
    assert (
        several_oracle.declared(
            several.Deal.of("voleur", several_oracle.FOSTER, standing=(96, 90))
        ).count.winner
        == 0
    )
