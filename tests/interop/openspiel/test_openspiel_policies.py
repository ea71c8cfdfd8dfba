import json
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python.algorithms import (
    action_value,
    best_response,
    expected_game_score,
    exploitability,
)

import cardsolve
from cardsolve import InputError, truc

NOISY = "add_noise(game=kuhn_poker(),epsilon=0.1,seed=1)"
BREAKTHROUGH, SOCCER = "breakthrough(rows=3,columns=2)", "markov_soccer(horizon=2)"
NEVER_DEALT = """EFG 2 R "" { "A" "B" } ""
c "" 1 "" { "always" 1 "never" 0 } 0
p "" 1 1 "x" { "u" "d" } 0
t "" 1 "a" { 1 -1 }
t "" 2 "b" { 0 0 }
p "" 1 2 "y" { "u" "d" } 0
p "" 2 1 "z" { "l" "r" } 0
t "" 3 "c" { 5 -5 }
t "" 4 "d" { 2 -2 }
t "" 5 "e" { 3 -3 }
"""
UNNAMED = {
    "matrix": lambda: pyspiel.create_matrix_game([[3, -1], [-2, 1]], [[-3, 1], [2, -1]]),
    "efg": lambda: pyspiel.load_efg_game(pyspiel.get_kuhn_poker_efg_data()),
}


def value_of(policy, game=None):
    start = (game or policy.game).new_initial_state()
    return expected_game_score.policy_value(start, [policy, policy])[0]


@pytest.mark.parametrize(
    "solve",
    [
        lambda: cardsolve.solve(NOISY),
        lambda: cardsolve.solve("goofspiel(num_cards=3)", iterations=5),
        lambda: cardsolve.solve("normal_form_extensive_game(game=kuhn_poker())", iterations=5),
        lambda: cardsolve.solve(BREAKTHROUGH, iterations=5),
        lambda: cardsolve.solve(SOCCER, iterations=5),
        lambda: truc.solve_points(rules=truc.Rules(2, 3)),
    ],
)
def test_a_policy_is_for_the_game_that_was_solved_however_it_is_kept(solve, tmp_path):
    solution = solve()
    solution.save(tmp_path / "saved")
    live, loaded = solution.to_openspiel(), cardsolve.load(tmp_path / "saved").to_openspiel()
    for policy in live, loaded, pickle.loads(pickle.dumps(live)):
        assert value_of(policy) == pytest.approx(solution.value, abs=1e-9)


@pytest.mark.parametrize("kind", UNNAMED)
def test_a_game_without_a_name_is_kept_or_can_be_given_again(kind):
    solution = cardsolve.solve(UNNAMED[kind]())
    policy, copy = solution.to_openspiel(), pickle.loads(pickle.dumps(solution))
    assert value_of(policy) == pytest.approx(solution.value)
    assert value_of(pickle.loads(pickle.dumps(policy)), policy.game) == pytest.approx(
        solution.value
    )
    assert value_of(copy.to_openspiel(UNNAMED[kind]())) == pytest.approx(solution.value)
    with pytest.raises(InputError, match="pass the game that was solved"):
        copy.to_openspiel()


def test_another_game_is_never_passed_off_as_the_one_solved():
    with pytest.raises(InputError, match="was solved for"):
        cardsolve.solve(NOISY).to_openspiel(NOISY.replace("seed=1", "seed=2"))


def test_a_policy_for_simultaneous_moves_is_graded(caplog):
    game = pyspiel.load_game("goofspiel(num_cards=3)")
    even = policies.TabularPolicy(pyspiel.convert_to_turn_based(game))
    assert cardsolve.grade(game, even).exploitability == pytest.approx(2 / 3)
    assert not caplog.text
    # Here both players share each row, so player 1's mixes are not even.
    shared = policies.TabularPolicy(game)
    theirs = exploitability.nash_conv(game, shared) / 2
    assert cardsolve.grade(game, shared).exploitability == pytest.approx(theirs) == 13 / 18
    assert caplog.text.count("keeps one row for players whose information reads alike") == 1
    with pytest.raises(InputError, match="gives no probabilities"):
        cardsolve.grade("leduc_poker", policies.TabularPolicy(pyspiel.load_game("kuhn_poker")))


@pytest.mark.parametrize("in_turns", [False, True])
@pytest.mark.parametrize("name", ["matrix_brps", "goofspiel(num_cards=3)", SOCCER])
def test_the_dict_of_a_policy_for_simultaneous_moves_is_graded_as_the_policy_is(name, in_turns):
    game = (pyspiel.load_game_as_turn_based if in_turns else pyspiel.load_game)(name)
    policy = policies.TabularPolicy(game).copy_with_noise(0.5, 1, np.random.RandomState(0))
    assert cardsolve.grade(game, policy.to_dict()) == pytest.approx(cardsolve.grade(name, policy))


@pytest.mark.parametrize("name", ["kuhn_poker", BREAKTHROUGH, "pig(winscore=3,horizon=3)"])
def test_the_dict_of_a_tabular_policy_is_taken_as_the_policy_is(name):
    even = policies.TabularPolicy(pyspiel.load_game(name))
    policy = even.copy_with_noise(0.5, 1, np.random.RandomState(0))
    for table in policy.to_dict(), json.loads(json.dumps(policy.to_dict())):
        assert cardsolve.grade(name, table) == cardsolve.grade(name, policy)
        assert cardsolve.best_response(name, table) == cardsolve.best_response(name, policy)
    assert cardsolve.grade(name, policy.to_dict()).value == pytest.approx(value_of(policy))


def test_a_lock_may_be_pairs_too():
    table = pyspiel.UniformRandomPolicy(pyspiel.load_game("kuhn_poker")).policy_table()
    assert cardsolve.solve("kuhn_poker", lock=table).value == pytest.approx(1 / 8)


@pytest.mark.parametrize(
    ("mix", "message"),
    [
        ([(0, 0.5), (1, 0.5), (0, 0.5)], "an action is listed twice"),
        ([(0, 0.5), (7, 0.5)], "7 is not among the actions"),
        ([(0, 0.5)], "sum to 0.5"),
        ([0.5, 0.5], "gives no probabilities by action"),
        ([(0, 0.5, 1), (1, 0.5, 1)], "gives no probabilities by action"),
    ],
)
def test_bad_pairs_are_refused(mix, message):
    table = policies.TabularPolicy(pyspiel.load_game("kuhn_poker")).to_dict()
    with pytest.raises(InputError, match=message):
        cardsolve.grade("kuhn_poker", table | {"0": mix})


def test_a_policy_answers_behind_a_chance_of_zero_but_not_in_another_game():
    game = pyspiel.load_efg_game(NEVER_DEALT)
    policy = cardsolve.solve(game, algorithm="lp").to_openspiel()
    never = game.new_initial_state().child(1)
    assert policy.action_probabilities(never) == dict.fromkeys(never.legal_actions(), 0.5)
    assert exploitability.exploitability(game, policy.to_tabular()) == pytest.approx(0)
    with pytest.raises(InputError, match="gives no probabilities"):
        cardsolve.grade("kuhn_poker", policy)


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker(suit_isomorphism=True)"])
def test_best_responses_and_action_values_agree_with_openspiels(name):
    solution = cardsolve.solve(name, algorithm="cfr", iterations=5)
    policy, responses = solution.to_openspiel(), cardsolve.best_response(name, solution)
    theirs = action_value.TreeWalkCalculator(policy.game)
    theirs.compute_all_states_action_values([policy, policy])
    for row in solution.table().to_pylist():
        key = row["player"], row["information"]
        reach = theirs.info_state_prob[key]
        assert row["reach"] == pytest.approx(reach)
        earned = theirs.weighted_action_values[key][int(row["action"])][row["player"]]
        assert row["value"] * reach == pytest.approx(earned, abs=1e-12)
    for player in 0, 1:
        responder = best_response.BestResponsePolicy(policy.game, player, policy)
        for information, mix in responses[player].items():
            states = responder.infosets[information]
            worth = {a: sum(p * responder.q_value(s, a) for s, p in states) for a in mix}
            assert worth[max(mix, key=mix.get)] == pytest.approx(max(worth.values()), abs=1e-12)
