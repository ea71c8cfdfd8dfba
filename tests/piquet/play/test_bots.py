import random
from pathlib import Path

import pytest
from piquet_oracle import played_until, random_deal

from cardsolve import InputError, piquet


@pytest.mark.slow
def test_the_bot_beats_the_rule_player_who_beats_chance():
    bot, rules = piquet.Bot(seed=0, effort=0.1), piquet.player("rules")
    assert piquet.match(bot, rules, pairs=120, threads=None).lower > 3
    assert piquet.match(rules, piquet.player("random", seed=0), pairs=30).lower > 20


def test_a_mirrored_match_between_equals_is_level():
    bot = piquet.Bot(seed=1, effort=0.02)
    assert piquet.match(bot, bot, pairs=2, parties=True) == (0, 0, 0, 2, "payment a partie")


@pytest.mark.parametrize("name", ["bot", "points", "honest", "rules", "random"])
def test_every_player_finishes_any_position(name):
    player = piquet.player(name, seed=0, effort=0.02)
    for seed in range(12):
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


def test_turning_up_gets_advice():
    deal = played_until(
        piquet.Deal.shuffled(random.Random(1)), lambda deal: len(deal.discards) == 1
    )
    advice = piquet.advise(deal.after(deal.hand(1)[-1:]).view(), effort=0.3)
    assert {option.action for option in advice.options} == {"leave", "turn up"}
    assert advice.options[0].value != advice.options[1].value


def test_an_unknown_player():
    with pytest.raises(InputError, match="did you mean 'rules'"):
        piquet.player("rule")
