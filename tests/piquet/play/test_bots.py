import random
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest
from piquet_oracle import played_until, random_deal

from cardsolve import piquet
from cardsolve.piquet._advice import declaring
from cardsolve.piquet._advice.declaring import table_mix

LEVELS = "beginner", "casual", "strong"


@pytest.mark.slow
def test_the_bot_beats_the_rule_player_who_beats_chance():
    bot, rules = piquet.Bot(seed=0, effort=0.1, method="averaging"), piquet.player("rules")
    assert piquet.match(bot, rules, pairs=80, threads=None).lower > 3
    assert piquet.match(rules, piquet.player("random", seed=0), pairs=30).lower > 20


def test_a_mirrored_match_between_equals_is_level():
    bot = piquet.Bot(seed=1, effort=0.001)
    assert piquet.match(bot, bot, pairs=2) == (0, 0, 0, 2, "points a deal")
    bot = piquet.player("random", seed=1)
    assert piquet.match(bot, bot, pairs=2, parties=True) == (0, 0, 0, 2, "payment a partie")


@pytest.mark.parametrize("name", ["bot", "averaging", "points", "honest", "rules", "random"])
def test_every_player_finishes_any_position(name):
    player = piquet.player(name, seed=0, effort=0.001)
    for seed in range(12) if name in ("averaging", "rules", "random") else (1, 8, 9):
        standing = (None, (90, 95, 1), (10, 40, 3))[seed % 3]
        deal = random_deal(seed, seed, standing=standing, rules=piquet.Rules(seed % 2 == 0))
        assert played_until(deal, lambda deal: False, player).over


def test_a_loser_who_cannot_reach_100_sinks_what_he_would_pay_for():
    elder, younger = "AS KS AH KH QH AD KD QD AC KC 8C 7C", "QS JS TS 9S 8S JH 7H 8D 7D QC JC 9C"
    for standing, pick in (None, "QS JS TS 9S 8S"), ((200, 0, 1), "nothing"):
        deal = piquet.Deal.of(elder, younger, standing=standing)
        view = deal.after("all").after("all").after("nothing").view()
        assert piquet.advise(view, effort=0.3).best == piquet.Bot(seed=0)(view) == pick


def test_the_solver_sinks_sets_that_would_be_beaten():
    advice = piquet.advise(Path(__file__).parents[3] / "examples" / "piquet-sinking.txt")
    assert (advice.best, advice.options[0].probability) == ("nothing", 1)


def view_of(folder, record):
    (folder / "deal.txt").write_text(textwrap.dedent(record))
    return piquet.read_view(folder / "deal.txt")


@pytest.mark.parametrize("method", ["search", "averaging"])
def test_the_bot_does_not_follow_the_table_in_sinking_a_repique(method, tmp_path):
    record = """
        elder: AS KS QS JS TS KH QH 7D 8D 7C 8C 9C
        elder discards: 7D 8D 7C 8C 9C
        elder draws: 9S 8S JH KD TC
        younger takes: 0
        turned up: no
        younger point: good
        younger sequence: good
    """
    view = view_of(tmp_path, record)
    assert table_mix(view, piquet.blueprint()._habits) == {"nothing": 1}
    for seed in range(3):
        assert piquet.Bot(seed=seed, method=method).probabilities(view) == {"KS KH KD": 1}


def test_a_pick_that_is_clearly_beaten_leaves_the_tables_mix(monkeypatch):
    view = piquet.read_view(Path(__file__).parents[3] / "examples" / "piquet-sinking.txt")
    everything = view.actions[0]
    monkeypatch.setattr(declaring, "table_mix", lambda *_: {"nothing": 0.7, everything: 0.3})
    advice = piquet.advise(view)
    assert advice.values["nothing"] > advice.values[everything] + 3
    assert {pick: chance for pick, chance in advice.probabilities.items() if chance} == {
        "nothing": 1
    }


def test_in_a_last_deal_a_set_that_was_not_called_is_suspected(tmp_path):
    record = """
        deal 6
        score: 140-78
        younger: 7S AH JH TH 8H AD QD JD 7D KC JC 7C
        elder takes: 5
        younger discards: 8H 7D 7C
        younger draws: AS QH 9S
        elder point: KS QS JS TS 8S
        elder sequence: KS QS JS TS
        elder set: nothing
        play: TS 7S, JS AS, AH KH, TH 8D, JH 9D, QH TC
    """
    view = view_of(tmp_path, record)  # With TD, Elder has sunk a tierce and three tens.
    assert piquet.advise(view, method="averaging").opponent["TD"] > 0.05
    assert piquet.advise(replace(view, standing=None), method="averaging").opponent["TD"] < 0.01


def test_turning_up_gets_advice():
    deal = played_until(
        piquet.Deal.shuffled(random.Random(1)), lambda deal: len(deal.discards) == 1
    )
    advice = piquet.advise(deal.after(deal.hand(1)[-1:]).view(), effort=0.3)
    assert {option.action for option in advice.options} == {"leave", "turn up"}
    assert advice.options[0].value != advice.options[1].value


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
            assert chances == sorted(chances, reverse=True)
            assert sum(mix.values()) == pytest.approx(1)
            lost[level] += sum(mix[card] * (max(values.values()) - values[card]) for card in mix)
    assert lost["beginner"] > lost["casual"] > lost["strong"] > 0


def test_a_better_level_makes_the_advised_discard_more_often():
    view = next(view for view in views_of_a_deal() if view.phase == "exchange")
    best = piquet.advise(view).best
    mixes = [piquet.Bot(seed=1, level=level).probabilities(view) for level in (*LEVELS, "expert")]
    assert 0 < mixes[0][best] < mixes[1][best] < mixes[2][best] <= 1
    assert len(mixes[3]) == 1


def test_a_level_is_a_player_by_name():
    assert piquet.match("beginner", "random", pairs=6).lower > 0
