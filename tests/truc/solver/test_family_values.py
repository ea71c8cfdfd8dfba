"""Put and Truco: the kernel against a linear program, the exact sweeps, and independent values."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from truc_oracle import linear_program_value, small_pack

import cardsolve
from cardsolve import truc
from cardsolve._core.workers import Workers
from cardsolve.truc._game.values import ScoreTable, shipped_values
from cardsolve.truc._rules.rules import packs_of
from cardsolve.truc._solver import cfr, walk
from cardsolve.truc._solver.compact import CompactPolicy
from cardsolve.truc._solver.layout import tree_for
from cardsolve.truc._solver.policy import certify
from cardsolve.truc._tree.payoffs import Payoffs, away_score
from cardsolve.truc._tree.sweeps import guarantee

SAMPLES = Path(__file__).parents[2] / "samples"
REFERENCE = json.loads((SAMPLES / "truc-family-values.json").read_text())
PUBLISHED = REFERENCE["paulista, published"]
GAMES = {"put": truc.PUT, "mineiro": truc.MINEIRO, "paulista": truc.PAULISTA}


def score_of(text):
    return tuple(map(int, text.split("-")))


def made_up_payoffs(rules, score, power=1.0):
    """A round whose later scores need no solving."""

    def later(away):
        return (away[1] / sum(away)) ** power

    return Payoffs.at(rules, score, later, 1 - later(away_score(score, rules)[::-1]))


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"{case['rules']}-{case['pack']}", marks=marks)
        for case in REFERENCE["small packs"]
        for marks in [pytest.mark.slow if "one round for points" in case else ()]
    ],
)
def test_small_packs_have_the_reference_values(case):
    rules = small_pack(GAMES[case["rules"]], tuple(case["pack"]))
    for score, chance in case.get("chances", {}).items():
        assert truc.win_chance(score_of(score), rules=rules) == pytest.approx(chance, abs=3e-4)
    if points := case.get("one round for points"):
        assert truc.solve_points(rules=rules).value == pytest.approx(points, abs=5e-4)


@pytest.mark.parametrize(
    ("rules", "score"),
    [
        (small_pack(truc.PUT, (2, 2, 3), target=3), (1, 0)),
        (small_pack(truc.PAULISTA, (1, 2, 3), target=5), (0, 2)),
        (small_pack(truc.MINEIRO, (3, 3), spoiler_leads=True, target=6), (0, 0)),
        (small_pack(truc.PAULISTA, (1, 2, 3), target=5), (1, 4)),
    ],
    ids=["put", "paulista", "mineiro", "eleven"],
)
def test_a_linear_program_over_every_legal_action_agrees(rules, score):
    exact = linear_program_value(rules, score, redeal=False)
    solution = truc.solution_at(score, rules=rules)
    # The program is paid from a void round's own value, and the round from its estimate.
    assert solution.lower - 1e-5 <= exact <= solution.upper + 1e-5


@pytest.mark.parametrize("game", ["put", "mineiro"])
def test_the_walks_bounds_are_those_of_exact_sweeps_under_any_payoffs(game):
    rules = small_pack(GAMES[game], (1, 1, 3, 4, 2), target=8)
    payoffs, others = (made_up_payoffs(rules, (4, 0), power) for power in (1.0, 1.3))
    policy, result = cfr.solve_round(payoffs, cfr.Stop(1e-3))
    real = truc.Solution(payoffs, policy, result, compact=True)._policy
    with Workers() as workers:
        assert certify(payoffs, real, workers)[1:] == pytest.approx(result[:3], abs=5e-7)
        compact = CompactPolicy(payoffs, tree_for(payoffs, True), policy, others)
        for seat in (0, 1):
            exact = guarantee(others, seat, real, workers)
            assert compact.guarantee(seat, workers) == pytest.approx(exact, abs=1e-6)
    one_thread = cfr.solve_round(payoffs, cfr.Stop(1e-3), threads=1)[0]
    assert np.array_equal(policy, one_thread)


def test_the_longest_line_stays_inside_the_work_area():
    rules = small_pack(truc.PAULISTA, (2, 2, 2), stakes=(1, 2, 3, 4, 5, 6, 7), bets=())
    rule, rows = cfr.updates.named("dcfr"), walk.work_rows(3)
    with Workers(1) as workers:
        engine = cfr.RoundCFR(Payoffs.for_points(rules), rule, workers)
        engine._work_areas = [area := np.full((2 * rows, 8), -7, np.float32)]
        engine.run(rule.schedule(0, 1))
    assert (area[:rows] != -7).any() and (area[rows:] == -7).all()


@pytest.mark.parametrize(("game", "most"), [("put", 5e-4), ("mineiro", 1e-3), ("paulista", 5e-3)])
def test_every_score_is_shipped_within_its_bounds(game, most, monkeypatch):
    monkeypatch.setattr("cardsolve.truc._game.whole_game.solve_pair", None)
    odds = truc.odds(rules=GAMES[game])
    assert odds.exploitability <= most
    # No action that loses more points can then be better, which the tree relies on.
    points = sorted({own for own, _ in odds.scores})
    grid = np.array([[odds.scores[own, other] for other in points] for own in points])
    assert (np.diff(grid, axis=0) > 0).all() and (np.diff(grid, axis=1) < 0).all()


@pytest.mark.parametrize("game", GAMES)
def test_the_last_score_solves_to_its_shipped_value(game):
    rules = GAMES[game]
    score = max(truc.odds(rules=rules).scores)
    entry = shipped_values(rules).entries[away_score(score, rules)]
    rounds = [(truc.solution_at(score, rules=pack), p) for pack, p in packs_of(rules).items()]
    assert sum(p * solution.value for solution, p in rounds) == pytest.approx(entry.value, abs=1e-9)
    assert max(solution.iterations for solution, _ in rounds) == entry.iterations


def test_paulistas_published_values_at_eleven():
    for score in "11-11", "10-11", "7-11", "0-11":
        solution = truc.solve(score_of(score), rules=truc.PAULISTA, vira="4")
        assert solution.value == pytest.approx(PUBLISHED["vira 4"][score], abs=3e-4)


@pytest.mark.slow
def test_paulistas_published_value_at_ten_all_and_advice_there():
    solution = truc.solution_at((10, 10), rules=truc.PAULISTA, vira="7")
    assert solution.value == pytest.approx(PUBLISHED["10-10, by vira"]["7"], abs=3e-4)
    advice = solution.advise("K zap 3", "K truco")
    assert advice.best == "accept"


def test_viras_that_leave_the_same_strengths_share_a_solution():
    rules = replace(truc.PAULISTA, ranks=4, copies=2, target=4)
    two, three = (truc.solution_at((1, 1), rules=rules, vira=vira) for vira in "23")
    assert two._by_seat is three._by_seat
    mixes = two.advise("3C A K").probabilities, three.advise("KC 2 A").probabilities
    assert list(mixes[0].values()) == list(mixes[1].values())
    assert list(mixes[1]) == ["KC", "2", "A", "truco"]


def test_a_saved_round_and_the_sample_of_its_format_load(tmp_path):
    sample = cardsolve.load(SAMPLES / "truco-v1.zip")
    sample.save(tmp_path / "again.zip")
    again = cardsolve.load(tmp_path / "again.zip")
    assert again.rules == replace(truc.PAULISTA, ranks=4, copies=2, target=4, vira="A")
    with Workers() as workers:
        exact = certify(again._payoffs, again._policy, workers)
    assert exact[1:] == pytest.approx((sample.value, sample.lower, sample.upper), abs=5e-7)


def test_a_whole_solve_resumes_from_a_copy_of_its_values(tmp_path, monkeypatch):
    rules = small_pack(truc.PUT, (3, 3), target=2)
    monkeypatch.setenv("CARDSOLVE_CACHE", str(tmp_path / "here"))
    odds = truc.solve_all(rules=rules)
    (values,) = (tmp_path / "here").glob("*values.json")
    assert ScoreTable.read(values).rules == rules
    (tmp_path / "there").mkdir()
    shutil.copy(values, tmp_path / "there")
    monkeypatch.setenv("CARDSOLVE_CACHE", str(tmp_path / "there"))
    monkeypatch.setattr("cardsolve.truc._game.whole_game.solve_pair", None)
    assert truc.solve_all(rules=rules) == odds
