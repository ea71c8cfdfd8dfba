from pathlib import Path

import pytest
from small_games import COLUMNS, PENNIES, Written
from truc_oracle import TINY

import cardsolve
from cardsolve import Chance, Decision, End, InputError, truc

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("algorithm", ["cfr+", "dcfr", "pcfr+", "lp"])
def test_a_known_equilibrium(algorithm):
    solution = cardsolve.solve(Written(PENNIES), algorithm=algorithm, exploitability=1e-5)
    assert solution.lower - 1e-12 <= 0.2 <= solution.upper + 1e-12
    for strategy in solution.policy():
        assert strategy == {"coin": pytest.approx({"h": 0.4, "t": 0.6}, abs=1e-4)}
    graded = cardsolve.grade(Written(PENNIES), solution.policy())
    assert graded.exploitability == pytest.approx(solution.exploitability, abs=1e-12)


@pytest.mark.parametrize("algorithm", ["dcfr", "lp"])
@pytest.mark.parametrize(
    ("turns", "value"),
    [({"": End(3)}, 3), ({"": Decision(1, "", "ab"), "a": End(2), "b": End(0)}, 0)],
)
def test_a_player_need_not_move(turns, value, algorithm):
    solution = cardsolve.solve(Written(turns), algorithm=algorithm)
    assert solution.value == pytest.approx(value, abs=2e-4)


@pytest.mark.parametrize("rules", [truc.Rules(3, 2, 3), pytest.param(TINY, marks=pytest.mark.slow)])
def test_the_general_kernel_agrees_with_le_trucs_own(rules):
    exact = cardsolve.solve(truc.as_game((1, 0), rules=rules), algorithm="lp")
    own = truc.solution_at((1, 0), rules=rules)
    assert exact.exploitability < 1e-8
    assert own.lower - 1e-8 <= exact.value + 0.5 <= own.upper + 1e-8


def test_a_solution_survives_saving_and_a_checkpoint_resumes(tmp_path):
    game, options = Written(PENNIES), {"exploitability": 0, "checkpoint": tmp_path / "running"}
    cardsolve.solve(game, iterations=30, **options)
    cardsolve.solve(game, iterations=70, **options).save(tmp_path / "saved")
    loaded = cardsolve.load(tmp_path / "saved")
    straight = cardsolve.solve(game, iterations=70, exploitability=0)
    assert (loaded.policy(), loaded.value) == (straight.policy(), straight.value)
    assert loaded.table().column_names == COLUMNS
    assert isinstance(loaded, cardsolve.Solution)


def test_nothing_here_needs_openspiel(python):
    program = f"""
import runpy, sys
sys.modules["pyspiel"] = None
import cardsolve
runpy.run_path({str(ROOT / "examples/own_game.py")!r}, run_name="__main__")
kuhn = cardsolve.load({str(ROOT / "tests/samples/kuhn-v1.zip")!r})
print(f"{{kuhn.value:.4f}}", kuhn.policy()[1]["2b"])
try:
    cardsolve.solve("kuhn_poker")
except cardsolve.CardsolveError as error:
    print(error)
"""
    out = python("-c", program).out
    assert "Bluff with 25% of losing cards.\nCall 50% of bets." in out
    assert "-0.0556 {0: 0.0, 1: 1.0}" in out
    assert 'pip install "cardsolve[openspiel]"' in out


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"h": Decision(2, "coin", "ht")}, "only players 0 and 1"),
        (dict.fromkeys("ht", Decision(0, "forgot", "ht")), "imperfect recall"),
        ({"h": Decision(1, "coin", "th")}, "look alike"),
        ({"": Decision(0, "coin", "hh")}, "different ints or strs"),
        ({"": Decision(0, "coin", [])}, "one or more"),
        ({"": Decision(0, None, "ht")}, "must be a str"),
        ({"": Decision(0, ["coin"], "ht")}, "must be a str"),
        ({"": Chance({"h": 0.5, "t": 0.6})}, "sum to 1.1"),
        ({"": Chance({"h": 1.5, "t": -0.5})}, "negative"),
        ({"hh": End(float("nan"))}, "finite"),
        ({"hh": End((1, -1))}, "one number"),
        ({"hh": 2}, "a Chance, a Decision or an End"),
    ],
)
def test_a_faulty_game_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        cardsolve.solve(Written(PENNIES | change))


def test_the_size_limit_is_exact_and_adjustable():
    with pytest.raises(InputError, match="more than 6 nodes"):
        cardsolve.solve(Written(PENNIES), max_nodes=6)
    assert cardsolve.solve(Written(PENNIES), max_nodes=7).converged


def test_an_endless_game_is_refused():
    with pytest.raises(InputError, match="too long"):
        cardsolve.solve(Written({"": Chance({"": 1})}))


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ({"coin": {"h": 0.5, "t": 0.4}}, "of player 0 at 'coin' sum to 0.9"),
        ({"coin": {"h": float("nan"), "t": 1}}, "sum to nan"),
        ({"coin": {"h": 2, "t": -1}}, "negative"),
        ({"coin": {"edge": 1}}, "'edge' is not among the actions"),
        ({}, "gives no probabilities"),
        ("heads", "a policy must be"),
    ],
)
def test_a_faulty_policy_is_refused(policy, message):
    with pytest.raises(InputError, match=message):
        cardsolve.grade(Written(PENNIES), policy)


def test_grading_a_pure_policy():
    assert cardsolve.grade(Written(PENNIES), {"coin": {"h": 1}}) == (2, -1, 2, 1.5)
