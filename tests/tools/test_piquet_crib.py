"""The script that fits the crib."""

import json
import random

import piquet_crib
import pytest
from piquet_crib import LENGTHS, Judge, Valued, fit_crib, valued_hands

from cardsolve import piquet
from cardsolve.piquet._crib import crib as _crib
from cardsolve.piquet._crib.crib import follow
from cardsolve.piquet._crib.lines import FIRST_LINES, LAST_LINE, LINES
from cardsolve.piquet._rules.pack import mask_of


@pytest.mark.parametrize("took", [0, 5])
def test_the_fit_follows_every_line_as_a_player_does(took):
    valued, rng = valued_hands(took, 32), random.Random(took)
    judge = Judge([valued])
    for _ in range(15):
        lines = rng.sample([*LINES.values()], 12)
        for hand, places in zip(valued.hands, judge.kept(lines)[0].tolist(), strict=True):
            upwards = sorted(hand, key=lambda card: mask_of([card]))
            kept, _ = follow([*lines, LAST_LINE], hand, took)
            assert {*kept} == {card for at, card in enumerate(upwards) if places >> at & 1}


def test_the_fit_finds_the_best_line_and_place_as_trying_each_does():
    judge = Judge([valued_hands(0, 32)])
    lines = [*FIRST_LINES, LINES["An ace"], LINES["Any trio"]]
    tried = ([*lines[:at], line, *lines[at:]] for line in LINES.values() for at in (2, 3, 4))
    least = min(judge.cost(each) for each in tried if len({*each}) == len(each))
    assert judge.cost(judge.with_one_more(lines)) == pytest.approx(least)


@pytest.mark.slow
def test_the_command_writes_a_crib_that_beats_keeping_the_highest_cards(tmp_path, monkeypatch):
    shipped = piquet.crib()
    assert (len(shipped.elder), len(shipped.younger)) == LENGTHS
    assert _crib.SHIPPED.read_text("utf-8") == _crib.crib_text(shipped)
    monkeypatch.setattr(piquet_crib, "SHIPPED", tmp_path / "crib.json")
    monkeypatch.setattr(piquet_crib, "fit_crib", lambda: fit_crib(40, lengths=(5, 4), changes=3))
    monkeypatch.setattr("sys.argv", ["piquet_crib.py"])
    piquet_crib.main()
    written = json.loads((tmp_path / "crib.json").read_text("utf-8"))
    assert (len(written["elder"]), len(written["younger"])) == (5, 4)
    _, hands, weights, losses = valued_hands(0, 100)
    unseen = Judge([Valued(0, hands[40:], weights[40:], losses[40:])])
    assert unseen.cost([LINES[words] for words in written["elder"]]) < unseen.cost([]) / 2
