import re
from fractions import Fraction

import pyspiel
import pytest
from truc_oracle import EVERY_HOUSE_RULE

import cardsolve
from cardsolve import truc

PACK = "--ranks", 3, "--copies", 2, "--target", 3
RULES = truc.Rules(3, 2, 3)


@pytest.mark.slow
@pytest.mark.parametrize("objective", [["--points"], ["--score", "1-0"]])
def test_le_truc_loads_in_openspiels_reader_with_the_same_value(cli, tmp_path, objective):
    assert cli("truc", "efg", *objective, *PACK, "--out", tmp_path / "truc.efg").status == 0
    text = (tmp_path / "truc.efg").read_text()
    chance_lines = [line for line in text.splitlines() if line.startswith("c ")]
    assert {
        sum(map(Fraction, re.findall(r'" (\d+(?:/\d+)?)(?= ["}])', line[line.index("{") :])))
        for line in chance_lines
    } == {1}
    assert "." not in "".join(chance_lines)

    value = cardsolve.solve(pyspiel.load_efg_game(text), algorithm="lp").value
    if objective == ["--points"]:
        expected = truc.solve_points(rules=RULES, exploitability=5e-6).value
    else:
        expected = truc.win_chance((1, 0), rules=RULES) - 0.5
    assert value == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
def test_the_house_rules_are_in_the_file(cli, tmp_path):
    flags = "--ranks", 2, "--doubling", "--spoiler-leads", "--non-dealer-wins-ties", "--sixes"
    assert cli("truc", "efg", "--points", *flags, "--out", tmp_path / "truc.efg").status == 0
    game = pyspiel.load_efg_game((tmp_path / "truc.efg").read_text())
    ours = truc.solve_points(rules=truc.Rules(2, 4, **EVERY_HOUSE_RULE), exploitability=1e-4)
    assert game.max_utility() == 64
    assert cardsolve.solve(game, algorithm="lp").value == pytest.approx(ours.value, abs=2e-4)


def test_floats_become_simple_fractions(tmp_path):
    cardsolve.write_efg("kuhn_poker", tmp_path / "kuhn.efg")
    assert '{ "0" 1/3 "1" 1/3 "2" 1/3 }' in (tmp_path / "kuhn.efg").read_text()


def test_pygambit_reads_the_same_game(tmp_path):
    gambit = pytest.importorskip("pygambit", reason="pygambit has wheels only as a pre-release")
    ours = truc.as_game(None, rules=truc.Rules(2, 4))
    cardsolve.write_efg(ours, tmp_path / "truc.efg")
    theirs = gambit.read_efg(str(tmp_path / "truc.efg"))
    evenly = cardsolve.solve(ours, algorithm="cfr", iterations=1)
    assert theirs.is_perfect_recall
    payoff = theirs.mixed_behavior_profile(rational=True).payoffs["Player 0"]
    assert float(payoff) == pytest.approx(evenly.value, abs=1e-12)


def test_a_pack_past_the_limit_is_refused(cli, tmp_path):
    outcome = cli("truc", "efg", *PACK, "--max-nodes", 1000, "--out", tmp_path / "truc.efg")
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert "too large" in outcome.err
