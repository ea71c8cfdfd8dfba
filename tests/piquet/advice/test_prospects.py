import random

import numpy as np
import pytest

from cardsolve import piquet
from cardsolve.piquet._advice.prospects import possible_counts
from cardsolve.piquet._blueprint.equity import Counts, chances_after
from cardsolve.piquet._hidden.resolving import positions_against
from cardsolve.piquet._rules.standing import Standing

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"


def played_to(seed, cards, standing):
    deal = piquet.Deal.shuffled(random.Random(seed), standing=standing)
    player = piquet.player("rules")
    while deal.phase != "play" or len(deal.played) < cards:
        deal = deal.after(player(deal.view()))
    return deal


def ends_of(deal):
    if deal.over:
        return {(deal.count.elder, deal.count.younger)}
    return set().union(*(ends_of(deal.after(card)) for card in deal.actions()))


@pytest.mark.parametrize("standing", [(0, 0, 6), (30, 60, 3), (70, 82, 2), (70, 82, 1)])
def test_the_chances_are_those_of_drawing_the_later_deals(standing):
    scores, rng = piquet.blueprint()._counts["scores"], np.random.default_rng(0)
    totals = np.array([[standing[0] + 25], [standing[1] + 12]]) + np.zeros(100_000, int)
    for later in range(standing[2] - 1):
        drawn = np.divmod(rng.choice(scores.size, 100_000, p=scores.ravel() / scores.sum()), 256)
        totals += drawn if later % 2 else drawn[::-1]
    for seat in 0, 1:
        own, other = totals[seat], totals[1 - seat]
        drawn = (
            (np.sign(own - other) + 1) / 2,
            (own > other) & (other < 100),
            (other > own) & (own < 100),
        )
        counts = Counts(np.array([25]), np.array([12]))
        (found,) = chances_after(counts, Standing(*standing), seat, piquet.blueprint())
        assert found == pytest.approx([each.mean() for each in drawn], abs=0.006)


def test_a_far_lead_is_certain_and_level_totals_are_even():
    counts, solved = Counts(np.array([20]), np.array([10])), piquet.blueprint()
    assert chances_after(counts, Standing(5000, 200, 3), 0, solved).tolist() == [[1, 0, 0]]
    assert chances_after(counts, Standing(200, 5000, 3), 0, solved).tolist() == [[0, 0, 0]]
    assert chances_after(counts, Standing(50, 60, 1), 0, solved).tolist() == [[0.5, 0, 0]]


@pytest.mark.parametrize("seed", range(6))
def test_every_way_to_end_a_deal_is_among_its_possible_counts(seed):
    deal = played_to(seed, 16 + seed % 2, (70, 82, 1))
    (position,), _ = positions_against(deal.view(), np.zeros(1, np.int64))
    assert ends_of(deal) <= {*zip(*possible_counts(position, 4), strict=True)}


@pytest.mark.parametrize("method", ["search", "averaging"])
def test_at_the_last_card_the_prospects_are_the_result(method):
    for seed in range(8):
        deal = played_to(seed, 23, (75, 80, 1))
        advice = piquet.advise(deal.view(), method=method, effort=0.001)
        count = deal.after(deal.actions()[0]).count
        own, other = ((75, 80)[seat] + count.points(seat) for seat in (deal.seat, 1 - deal.seat))
        found = advice.prospects[advice.best]
        assert (
            found["win"],
            found["rubicon"],
            found["rubiconed"],
            found["points"],
        ) == pytest.approx(
            (
                (np.sign(own - other) + 1) / 2,
                int(own > other and other < 100),
                int(other > own and own < 100),
                count.points(deal.seat) - count.points(1 - deal.seat),
            )
        )


def test_far_from_the_rubicon_a_last_deals_payment_follows_from_its_prospects():
    """The winner gets 100 and the difference, so the value is linear in both figures."""
    standing = 150, 160, 1
    advice = piquet.advise_discard(HAND, standing=standing, compare="7S", effort=0.2)
    advices, deal = [advice], piquet.Deal.shuffled(random.Random(2), standing=standing)
    while len(deal.played) < 4:
        advices.append(piquet.advise(deal.view(), effort=0.05))
        deal = deal.after(advices[-1].best)
    for advice in advices:
        assert list(advice.prospects) == list(advice.values)
        lead = -10 if advice.seat == "elder" else 10
        for action, found in advice.prospects.items():
            paid = 100 * (2 * found["win"] - 1) + lead + found["points"]
            assert paid == pytest.approx(advice.values[action], abs=1)
            assert found["rubicon"] == found["rubiconed"] == 0


def test_prospects_are_printed_only_in_a_partie(cli):
    assert piquet.advise_discard(HAND, effort=0.05).prospects is None
    asked = "piquet", "discard", "--hand", HAND, "--effort", 0.05
    assert "Rubicon" not in cli(*asked).out
    asked += "--me", 70, "--opponent", 60, "--deals-left", 1
    found = cli(*asked, "--json").json
    figures = found["prospects"][" ".join(found["best"])]
    assert 0.3 < figures["rubicon"] <= figures["win"] < 1.001 - figures["rubiconed"]
    assert f"{figures['rubicon']:.0%}" in cli(*asked).out.partition("Rubicon him")[2]
