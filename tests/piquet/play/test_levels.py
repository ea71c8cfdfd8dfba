import random

import pytest

from cardsolve import piquet

LEVELS = "beginner", "casual", "strong"


def views_of_a_deal():
    deal, player = piquet.Deal.shuffled(random.Random(3)), piquet.player("rules")
    while not deal.over:
        yield deal.view()
        deal = deal.after(player(deal.view()))


def test_each_level_loses_less_on_a_card_and_small_losses_are_likelier():
    lost = dict.fromkeys(LEVELS, 0.0)
    for view in (view for view in views_of_a_deal() if view.phase == "play"):
        values = piquet.advise(view, method="averaging", effort=0.25).values
        for level in LEVELS:
            mix = piquet.Bot(seed=1, level=level).probabilities(view)
            chances = [round(mix[card], 6) for card in values]
            assert chances == sorted(chances, reverse=True) and sum(mix.values()) == pytest.approx(
                1
            )
            lost[level] += sum(mix[card] * (max(values.values()) - values[card]) for card in mix)
    assert lost["beginner"] > lost["casual"] > lost["strong"] > 0


def test_a_better_level_makes_the_advised_discard_more_often():
    view = next(view for view in views_of_a_deal() if view.phase == "exchange")
    best = piquet.advise(view).best
    mixes = [piquet.Bot(seed=1, level=level).probabilities(view) for level in (*LEVELS, "expert")]
    assert 0 < mixes[0][best] < mixes[1][best] < mixes[2][best] <= 1
    assert len(mixes[3]) == 1


def test_a_level_is_a_player_by_name():
    assert piquet.match("beginner", "random", pairs=10).lower > 0
