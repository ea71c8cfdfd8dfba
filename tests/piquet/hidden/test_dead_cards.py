"""The opponent does not see a hand whose view leaves out dead cards: discards, or the talon."""

import itertools
import math
import random
from pathlib import Path

import numba
import pytest
from piquet_oracle import played_until

from cardsolve import piquet
from cardsolve.piquet._advice.card_play import with_dead_cards
from cardsolve.piquet._advice.settings import checked_settings
from cardsolve.piquet._blueprint.beliefs import knowledge_of, opposing_range, range_from_calls
from cardsolve.piquet._blueprint.exchange import feature_sum
from cardsolve.piquet._hidden import resolving
from cardsolve.piquet._rules.pack import PACK, cards_in, mask_of, without

RECORD = Path(__file__).parents[2] / "samples" / "piquet-without-exchange.txt"
WINNERS = "AS KS QS JS TS 9S AH KH AD AC KC 8C"  # Eleven, and a loser.
YOUNGER = "QH JH 9H 8H 7H KD QD JD QC JC 9C 7C"


def declared(deal):
    while deal.phase != "play":
        deal = deal.after("all")
    return deal


def younger_passes(seed):
    """Younger is to play to the first trick, and three cards of the talon are unseen."""
    deal = piquet.Deal.shuffled(random.Random(seed)).after("pass").after("pass")
    deal = declared(deal.after(deal.hand(0)[-5:]).after("nothing").after("leave"))
    return deal.after(deal.hand(0)[0])


def samples_of(view, count):
    with checked_settings(None, 1, 0, 1) as settings:
        return with_dead_cards(view, settings, count)


def test_a_deal_without_its_exchange_still_makes_the_opponent_guess():
    view = declared(piquet.Deal.of(WINNERS, YOUNGER)).view()
    advice = piquet.advise(view, effort=0.25)
    seen = piquet.advise(view, method="averaging").values
    assert advice.probabilities["8C"] == 0
    assert advice.values["8C"] == pytest.approx(seen["8C"], abs=0.5)
    assert advice.values[advice.best] > seen[advice.best] + 5
    assert piquet.Bot(effort=0.25).probabilities(view).keys() == {
        card for card, chance in advice.probabilities.items() if chance
    }


@pytest.mark.parametrize(
    "view", [piquet.read_view(RECORD), younger_passes(0).view()], ids=["no exchange", "a pass"]
)
def test_the_opponent_has_other_hands_to_reckon_with_in_every_sample(view):
    for sample in samples_of(view, 3):
        state = resolving.state_after(*resolving.line_of(sample, piquet.blueprint(), 0.001))
        own = state.ranges[view.seat].masks
        assert mask_of(view.hand) in own and len(own) > 1
    advice = piquet.advise(view, effort=0.05)
    assert (advice.method, advice.exploitability) == ("searched", None)
    assert "does not see your hand" in advice.note
    for each in advice.options:
        assert each.worst <= each.value <= each.most and each.stderr >= 0.1
        assert not each.probability or each.value >= max(advice.values.values()) - 0.05


def test_both_discards_are_weighed_as_a_plain_sum_over_the_talon_has_it():
    view, habits = piquet.read_view(RECORD), piquet.blueprint()._habits
    hands, calls = opposing_range(view, habits), range_from_calls(view, habits).chances
    unseen, ratios = cards_in(knowledge_of(view).unseen), []
    log_odds = numba.njit(lambda features, hand, thrown: feature_sum(features, hand, thrown))
    for place in 0, 777, 19_000:
        his, total = int(hands.masks[place]), 0.0
        out = without(unseen, cards_in(his))
        for cards in itertools.combinations(out, 5):
            mine, rest = mask_of(cards), mask_of(without(out, cards))
            odds = log_odds(habits.keeping[0], mask_of(view.dealt) | mine, mine)
            total += math.exp(odds + log_odds(habits.keeping[1], his | rest, rest))
        ratios.append(hands.chances[place] / (calls[place] * total))
    assert ratios == pytest.approx([ratios[0]] * 3, rel=1e-4)


def test_samples_are_likely_discards_and_never_a_card_that_he_has_played():
    view = piquet.read_view(RECORD)
    thrown = [card for sample in samples_of(view, 100) for card in sample.dealt[12:]]
    assert len(thrown) == 500 and {*thrown} <= {*without(PACK, view.dealt, view.played)}
    assert thrown.count("AC") < 10 and thrown.count("7H") > 25


def test_a_deal_without_its_exchange_is_advised_to_the_end_and_in_a_partie():
    deal = declared(piquet.Deal.of(WINNERS, YOUNGER))
    deal = played_until(deal, lambda deal: len(deal.played) == 18)
    advice = piquet.advise(deal.view(), me=40, opponent=60, deals_left=2, effort=0.01)
    assert min(each.stderr for each in advice.options) >= 0.1
    assert advice.prospects.keys() == {*deal.view().actions}
    assert sum(advice.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("shown", [False, True])
def test_what_elder_threw_from_carte_blanche_is_not_sampled_as_left_in_the_talon(shown):
    elder, younger = "AS TS 9S 8S 7S AH TH 9H 8H 7H AD TD", "KS QS JS 9D 8D 7D AC KC TC 9C 8C 7C"
    talon, rules = "KH QH JH KD QD JD QC JC", piquet.Rules(blanche_shown=shown)
    deal = piquet.Deal.of(elder, younger, talon, rules=rules).after("announce").after("pass")
    deal = declared(deal.after("9S 8S 7S 8H 7H").after("nothing").after("leave")).after("AS")
    # Younger holds every other small card, so whatever Elder has not seen is a court card.
    for sample in samples_of(deal.view(), 20):
        assert {card[0] for card in sample.dealt[12:]} <= {*"KQJ"}
