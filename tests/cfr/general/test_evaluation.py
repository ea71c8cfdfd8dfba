"""Tables, best responses and locks, against plain recursion over the tree."""

import itertools
import json
import random
from pathlib import Path

import pandas as pd
import pytest
from small_games import COLUMNS, PENNIES, Written, chance_of, kuhn, payoff_from, random_game

import cardsolve
from cardsolve import Chance, Decision, End, InputError, truc

SAMPLES = Path(__file__).parents[2] / "samples"
# Player 0 stays out for 1. If he went in, player 1 would leave, or else he would choose.
OUT = {"": Decision(0, "start", "oi"), "o": End(1), "i": Decision(1, "in", "ls"), "il": End(-9)}
OUT |= {"is": Decision(0, "choice", "bg"), "isb": End(-5), "isg": End(5)}


def states_of(game, player, information):
    return [state for state, turn in game.turns.items() if turn[:2] == (player, information)]


@pytest.mark.parametrize("seed", range(8))
def test_reach_and_values(seed):
    game = random_game(seed)
    solution = cardsolve.solve(game, iterations=20)
    policy = solution.policy()
    assert solution.value == pytest.approx(payoff_from(game, policy))
    for row in solution.table().to_pylist():
        states = states_of(game, row["player"], row["information"])
        assert row["reach"] == pytest.approx(sum(chance_of(game, policy, each) for each in states))
        weights = {each: chance_of(game, policy, each, without=row["player"]) for each in states}
        if total := sum(weights.values()):
            paid = sum(w * payoff_from(game, policy, s + row["action"]) for s, w in weights.items())
            assert row["value"] == pytest.approx((-paid if row["player"] else paid) / total)


@pytest.mark.parametrize("seed", range(8))
def test_a_best_response_is_the_best_of_all_pure_strategies(seed):
    game = random_game(seed, depth=3)
    rough = cardsolve.solve(game, iterations=3)
    given, responses = rough.policy(), cardsolve.best_response(game, rough)
    for player, best, bound in (0, max, rough.upper), (1, min, rough.lower):

        def paid(own, player=player):
            return payoff_from(game, (given[0], own) if player else (own, given[1]))

        pure = itertools.product(
            *([{action: 1} for action in mix] for mix in given[player].values())
        )
        most = best(paid(dict(zip(given[player], each, strict=True))) for each in pure)
        assert (paid(responses[player]), bound) == pytest.approx((most, most))
        half = [{}, given[1]] if player == 0 else [given[0], {}]
        alone = cardsolve.best_response(game, half, player=player)
        assert cardsolve.grade(game, alone).value == pytest.approx(most)


@pytest.mark.parametrize("algorithm", ["lp", "dcfr", "cfr", "cfr+", "pcfr+", "lcfr", "pdcfr+"])
def test_where_ones_own_play_never_leads_the_better_action_is_taken(algorithm):
    solution = cardsolve.solve(Written(OUT), algorithm=algorithm)
    assert solution.converged and solution.policy()[0]["choice"] == {"b": 0, "g": 1}
    assert solution.table()["value"].to_pylist()[2:4] == pytest.approx([-5, 5])
    assert cardsolve.grade(Written(OUT), solution)[:3] == pytest.approx(solution._result[:3])


@pytest.mark.parametrize("algorithm", ["lp", "dcfr"])
@pytest.mark.parametrize("seed", range(6))
def test_a_lock_is_a_move_of_chance(seed, algorithm):
    game, rng, lock = random_game(seed), random.Random(seed), ({}, {})
    for turn in game.turns.values():
        if isinstance(turn, Decision) and rng.random() < 0.2:
            weights = [1, *(rng.choice([0, 1, 3]) for _ in turn.actions[1:])]
            shares = (weight / sum(weights) for weight in weights)
            lock[turn.player][turn.information] = dict(zip(turn.actions, shares, strict=True))
    by_chance = {
        state: Chance(lock[turn.player][turn.information])
        for state, turn in game.turns.items()
        if isinstance(turn, Decision) and turn.information in lock[turn.player]
    }
    expected = cardsolve.solve(Written(game.turns | by_chance), algorithm="lp").value
    solution = cardsolve.solve(game, algorithm=algorithm, lock=lock)
    assert solution.converged and solution.lower - 1e-9 <= expected <= solution.upper + 1e-9
    assert payoff_from(game, solution.policy()) == pytest.approx(solution.value)
    for locked, strategy in zip(lock, solution.policy(), strict=True):
        assert all(strategy[known] == pytest.approx(mix) for known, mix in locked.items())


def test_a_player_who_never_bluffs_is_never_called_with_a_queen(tmp_path):
    cardsolve.solve(kuhn(), algorithm="lp", lock={"Jp": {"p": 1}}).save(tmp_path / "locked")
    solution = cardsolve.load(tmp_path / "locked")
    assert solution.policy()[0]["Qpb"] == {"p": 1, "b": 0}
    assert "1 information set is locked" in str(solution)
    assert cardsolve.grade(kuhn(), solution).exploitability > 0.01


@pytest.mark.parametrize(
    ("lock", "message"),
    [
        ({"coins": {"h": 1}}, "the game has no information set 'coins' .did you mean 'coin'"),
        (({}, {"edge": {"h": 1}}), "player 1 has no information set 'edge'"),
        ({"coin": {"h": 0.5}}, "sum to 0.5"),
        ({"coin": {"x": 1}}, "'x' is not among the actions"),
        ("coin", "a lock must be a mapping"),
    ],
)
def test_a_faulty_lock_is_refused(lock, message):
    with pytest.raises(InputError, match=message):
        cardsolve.solve(Written(PENNIES), lock=lock)


def test_a_solution_of_le_truc_is_graded_in_its_own_game():
    rules = truc.Rules(2, 3)
    solution = truc.solve_points(rules=rules, iterations=20)
    graded = cardsolve.grade(truc.as_game(None, rules=rules), solution)
    assert graded[:3] == pytest.approx(solution._result[:3], abs=1e-9)
    with pytest.raises(InputError):
        cardsolve.grade(truc.as_game(None, rules=truc.Rules(3, 2)), solution)


def test_an_exported_table_holds_any_text(tmp_path):
    labels = ['a "b"\n\\', "=1+1", "-1"]
    solution = cardsolve.solve(pd.DataFrame([[1], [2], [3]], labels, ["é"]))
    for suffix in "json", "parquet", "csv":
        assert solution.export(tmp_path / f"table.{suffix}") == 4
    assert json.loads((tmp_path / "table.json").read_bytes()) == solution.table().to_pylist()
    from_parquet = pd.read_parquet(tmp_path / "table.parquet")
    assert from_parquet.to_dict("records") == solution.table().to_pylist()
    assert [*pd.read_csv(tmp_path / "table.csv")["name"]] == [labels[0], "'=1+1", "-1", "é"]


def test_stored_solutions_open_with_what_they_had(tmp_path):
    early = cardsolve.load(SAMPLES / "kuhn-v1.zip")
    early.export(tmp_path / "early.json")
    row = json.loads((tmp_path / "early.json").read_text())[0]
    assert (list(row), row["reach"], early.history) == (COLUMNS, None, ())
    later = cardsolve.load(SAMPLES / "kuhn-with-details-v1.zip")
    assert later.table().to_pylist()[0]["name"] == "Pass"
    assert later.table()["reach"].to_pylist()[0] == pytest.approx(1 / 3)
    assert later.history[-1][::2] == (later.iterations, later.exploitability)
