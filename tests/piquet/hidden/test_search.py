"""The bot's cards: the search, and the ranges that follow the play."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from piquet_oracle import ending, payoff, played_until, random_deal, reference, renamed

from cardsolve import InputError, piquet
from cardsolve._play.protocol import play_deal
from cardsolve.piquet._blueprint.beliefs import Range, habits_at, opposing_range
from cardsolve.piquet._hidden import resolving
from cardsolve.piquet._hidden.abstraction import Effort, sampled_game
from cardsolve.piquet._hidden.ranges import PublicRange, subsampled, unbucketed
from cardsolve.piquet._hidden.solution import Solution
from cardsolve.piquet._hidden.touching import representatives_of
from cardsolve.piquet._rules.pack import BIT, mask_of

SAMPLES = Path(__file__).parents[2] / "samples"
LITTLE = 0.001  # An effort.


def state_of(view, effort=LITTLE):
    return resolving.state_after(*resolving.line_of(view, piquet.blueprint(), effort))


def declared(deal):
    while deal.phase != "play":
        deal = deal.after("all")
    return deal


def eleven_winners(suits="SHDC"):
    """Elder has AS KS QS JS TS 9S AH KH AD AC KC, and 8C to lose."""
    elder, younger, talon, *discards = (
        renamed(cards, suits)
        for cards in (
            "AS QS JS 9S KH TH TD 9D 7D AC KC TC",
            "8S 7S JH 9H 8H 7H QD JD 8D QC JC 7C",
            "KS AH 8C AD TS 9C QH KD",
            "TH TD 9D 7D TC",
            "8S 7S 8D",
        )
    )
    deal = piquet.Deal.of(elder, younger, talon)
    for action in "pass", "pass", *discards:
        deal = deal.after(action)
    return declared(deal)


@pytest.mark.parametrize("suits", ["SHDC", "CDHS", "HCSD", "DSCH"])
def test_the_bot_cashes_its_winners_and_makes_the_opponent_guess(suits):
    start, loser = eleven_winners(suits), renamed("8C", suits).upper()
    values = piquet.advise(start.view()).values
    assert max(values.values()) > values[loser] + 5
    deal = play_deal(start, (piquet.Bot(seed=0), piquet.player("averaging")))
    # It may lead the loser sooner only once that has become a winner, or nothing can be gained.
    assert deal.played.index(loser) >= 12
    conceded = play_deal(start, [piquet.player("averaging")] * 2)
    assert payoff(deal) >= payoff(conceded) - 1


def test_a_cards_range_holds_only_what_the_deal_can_pay():
    options = {each.action: each for each in piquet.advise(eleven_winners().view()).options}
    conceded, capot = 120, 152
    assert max(each.most for each in options.values()) == pytest.approx(capot, abs=0.5)
    assert options["8C"].worst == pytest.approx(conceded, abs=0.5)


def test_a_card_that_gives_up_a_guess_is_worth_what_it_pays_and_the_review_charges_it(tmp_path):
    start = eleven_winners()
    advice = piquet.advise(start.view())
    # Younger wins the trick at once, so the open-hand value is all that there is to get.
    conceded = piquet.advise(start.view(), method="averaging").values["8C"]
    assert advice.values["8C"] == pytest.approx(conceded, abs=0.1) == pytest.approx(120, abs=0.1)
    record = (SAMPLES / "piquet-cash-the-winners.txt").read_text("utf-8") + "\nplay: 8C\n"
    (tmp_path / "deal.txt").write_text(record, "utf-8")
    verdict = piquet.review(tmp_path / "deal.txt", player="elder", effort=0.05)[-1]
    assert verdict.action == "8C"
    assert verdict.loss == pytest.approx(advice.values[advice.best] - conceded, abs=3)
    assert 0 < verdict.stderr < verdict.loss / 3


@pytest.mark.parametrize(
    "standing", [{}, *({"me": 90, "opponent": 95, "deals_left": left} for left in (1, 3))]
)
def test_every_searched_figure_has_an_error_and_no_idle_card_beats_the_mix(standing):
    advice = piquet.advise(eleven_winners().view(), **standing)
    assert advice.method == "searched"
    assert min(each.stderr for each in advice.options) >= 0.1
    assert all(each["points_stderr"] >= 0.1 for each in (advice.prospects or {}).values())
    assert max(advice.values.values()) < advice.values[advice.best] + 0.2


def test_a_guess_is_not_valued_as_if_it_could_be_put_off():
    view = (
        eleven_winners().after("AS").view()
    )  # With open hands Younger would always save the capot.
    searched, averaged = (piquet.advise(view, method=method) for method in ("search", "averaging"))
    assert max(searched.values.values()) < max(averaged.values.values()) - 3


@pytest.mark.slow
def test_the_pique_is_given_up_in_cavendishs_example_17():
    book = next(
        each for each in reference("piquet-books.json")["deals"] if each["id"] == "cav-play-17"
    )
    thrown = book["elder_discard"], book["other_cards_out_of_play"]
    hands = book["elder_hand"], book["younger_hand"]
    dealt = [[*hand[len(cards) :], *cards] for hand, cards in zip(hands, thrown, strict=True)]
    deal = piquet.Deal.of(*dealt, hands[0][:5] + hands[1][:3], standing=(70, 82, 1))
    for action in "pass", "pass", *thrown:
        deal = deal.after(action)
    for seed in range(2):
        assert payoff(play_deal(declared(deal), [piquet.Bot(seed=seed)] * 2)) >= 291


def test_touching_cards_are_mixed_and_a_shown_one_goes_first():
    deal = eleven_winners()
    mix = piquet.advise(
        deal.after("AD").after("KD").after("AH").after("7H").after("KH").after("8H").view()
    )
    assert len({round(mix.probabilities[card], 9) for card in ("AS", "KS", "QS", "9S")}) == 1
    elder, younger = {"KS QS 7H": 1, "KS 8H 7H": 1}, {"7S AH AD": 1}
    exact = piquet.solve_ending(elder, younger, elder_tricks=5).advise("KS QS 7H")
    assert exact.probabilities["KS"] == 1
    assert exact.values["QS"] == exact.values["KS"]


def test_the_bot_plays_either_of_two_hidden_touching_cards():
    higher = lower = 0
    for seed in range(25):
        view = ending(seed, 12).view()
        mix = piquet.Bot(effort=LITTLE).probabilities(view)
        for card, chance in mix.items():
            below, above = (BIT[card] + step for step in (-1, 1))
            held = {BIT[each] for each in view.hand if each[1] == card[1]}
            higher, lower = higher + chance * (below in held), lower + chance * (above in held)
    assert 0.5 < higher / lower < 2


def test_a_representative_touches_its_card_and_is_in_every_hand_that_has_it():
    hands = np.array([mask_of(hand.split()) for hand in ("AS KS JS 8H", "AS JS 9S 7H")])
    representatives = representatives_of(hands, mask_of(["QS"]))
    pairs = {"KS": "AS", "AS": "AS", "JS": "JS", "9S": "JS", "8H": "8H", "7H": "7H"}
    assert {card: representatives[BIT[card]] for card in pairs} == {
        c: BIT[s] for c, s in pairs.items()
    }


def test_every_hand_that_the_rules_allow_stays_in_both_ranges():
    """These deals have any discards, sinking and cards, and often leave some of the talon."""
    for seed in range(12):
        standing = (None, (90, 95, 1), (10, 40, 3))[seed % 3]
        deal = random_deal(seed, 11 + 7 * seed % 20, standing=standing)
        deal = played_until(deal, lambda deal: deal.phase == "play")
        view, led = deal.view(), deal.played[-1:] * (len(deal.played) % 2)
        state = state_of(view)
        own, other = state.ranges[view.seat], state.ranges[1 - view.seat]
        assert mask_of(view.hand) in own.masks
        assert mask_of(deal.hand(1 - view.seat) + led) in other.masks
        fitting = opposing_range(view, habits_at(view.standing, piquet.blueprint()))
        assert sorted(other.masks) == sorted(fitting.masks & ~mask_of(set(deal.played) - set(led)))
        assert min(own.chances.min(), other.chances.min()) > 0

        advice = piquet.advise(view, effort=LITTLE)
        assert set(advice.values) == set(view.actions)
        assert sum(advice.probabilities.values()) == pytest.approx(1)
        assert all(each.worst <= each.value <= each.most for each in advice.options)
        played = {card: chance for card, chance in advice.probabilities.items() if chance}
        assert piquet.Bot(effort=LITTLE).probabilities(view) == pytest.approx(played)


def test_both_seats_start_from_the_same_ranges_and_read_the_cards():
    read = 0
    for seed in range(6):
        deal = ending(seed, 8)
        if sum(deal.view().took) == 8:
            for first, second in zip(
                *(state_of(deal.view(seat)).ranges for seat in (0, 1)), strict=True
            ):
                assert first.masks.tolist() == second.masks.tolist()
                assert first.prior == pytest.approx(second.prior)
                read += abs(first.chances - first.prior).sum() > 0.1
    assert read >= 3


def test_a_seat_works_out_the_same_ranges_whatever_it_has_discarded():
    deal = ending(1, 8)
    view = deal.view(0)
    declared_cards = {card for pick in view.picks for cards in pick for card in cards}
    kept = next(card for card in view.hand if card in view.dealt and card not in declared_cards)
    thrown = (kept, *view.discards[1:])
    twin = replace(deal, discards=(thrown, deal.discards[1])).view(0)
    assert twin.hand != view.hand
    for first, second in zip(state_of(view).ranges, state_of(twin).ranges, strict=True):
        assert first.chances.tolist() == second.chances.tolist()


def test_advice_does_not_depend_on_what_was_asked_before():
    deal = ending(2, 12)
    while len(deal.played) < 9:
        warm = piquet.advise(deal.view(), effort=0.01)
        view, deal = deal.view(), deal.after(warm.sample(random.Random(0)))
    resolving.state_after.cache_clear()
    resolving.solution_after.cache_clear()
    assert piquet.advise(view, effort=0.01) == warm


def test_advice_says_whether_it_is_exact_or_searched():
    first, last = (piquet.advise(ending(4, cards).view(), effort=0.05) for cards in (12, 3))
    assert (first.method, first.exploitability) == ("searched", None)
    assert "This is searched" in first.note
    assert (last.method, last.exploitability <= 0.002) == ("exact", True)
    assert "This is exact" in last.note
    assert piquet.advise(ending(4, 3).view(), method="averaging").method == "averaging"
    with pytest.raises(InputError, match="did you mean 'averaging'"):
        piquet.Bot(method="average")


def test_a_search_seldom_pays_to_mislead_and_its_values_hide_the_penalty():
    paid, spreads = [], []
    for seed in range(12):
        deal, bot = piquet.Deal.shuffled(random.Random(seed)), piquet.player("rules")
        while deal.phase != "play":
            deal = deal.after(bot(deal.view()))
        searched = piquet.advise(deal.view(), effort=0.25)
        averaged = piquet.advise(deal.view(), method="averaging").values
        mix, values = searched.probabilities, searched.values
        assert sum(mix[card] * values[card] for card in mix) > max(values.values()) - 0.2
        paid.append(max(averaged.values()) - sum(mix[card] * averaged[card] for card in mix))
        spreads.append([np.ptp(list(each.values())) for each in (values, averaged)])
    assert np.mean(paid) < 0.1
    # A guess that is given up adds a little. The penalty would treble them.
    assert 0.85 < np.divide(*np.mean(spreads, axis=0)) < 1.4


def test_a_search_comes_near_the_exact_value():
    errors = []
    for each in reference("piquet-endings.json")["endings"]:
        given = {name: each[name] for name in ("elder", "younger", "leader", "elder_tricks")}
        question = piquet.solve_ending(**given)._solver.question
        effort = Effort(question.stakes(), 1.0)
        searched = Solution(sampled_game(question.state(), effort))
        errors.append(abs(searched.certified.value - each["value"]))
    assert np.mean(errors) < 0.05


def test_a_sample_keeps_the_likely_hands_and_the_one_asked_for():
    chances = np.array([0.5, 0.2, *[0.3 / 98] * 98])
    sample = unbucketed(PublicRange.of(Range(np.arange(100), chances)), np.zeros(100, np.int64))
    few = subsampled(sample, 10)
    assert few.range.chances == pytest.approx([0.5, 0.2, *[0.3 / 8] * 8])
    absent = int(np.flatnonzero(few.places < 0)[0])
    assert absent in subsampled(sample, 10, keep=absent).range.masks
