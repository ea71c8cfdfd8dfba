import pickle
import re
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python.algorithms import evaluate_bots, expected_game_score, exploitability
from open_spiel.python.bots.policy import PolicyBot
from truc_oracle import EVERY_HOUSE_RULE, SMALL

import cardsolve
from cardsolve import InputError, truc
from cardsolve.truc import Rules

GOOFSPIEL = "goofspiel(num_cards=5,imp_info=True,points_order=descending)"


@pytest.mark.parametrize(
    ("name", "algorithm", "iterations", "expected"),
    [
        ("kuhn_poker", "cfr", 10, 0.068698793817),
        ("kuhn_poker", "cfr", 100, 0.008225977316),
        ("kuhn_poker", "cfr+", 10, 0.032687090668),
        ("kuhn_poker", "cfr+", 100, 0.001194404101),
        ("leduc_poker", "cfr", 10, 0.888578983169),
        ("leduc_poker", "cfr", 100, 0.095716353005),
        ("leduc_poker", "cfr+", 10, 0.61043890159),
        ("leduc_poker", "cfr+", 100, 0.013415994971),
    ],
)
def test_cfr_reproduces_openspiels_iterates(name, algorithm, iterations, expected):
    solution = cardsolve.solve(name, algorithm=algorithm, iterations=iterations)
    assert solution.exploitability == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "sets", "value", "uniform"),
    [
        ("kuhn_poker", 12, -0.055555555556, 0.458333333333),
        ("leduc_poker", 936, -0.085606424078, 2.373611111111),
        pytest.param("liars_dice", 24576, -0.027131782946, 0.780744323192, marks=pytest.mark.slow),
        (GOOFSPIEL, 2124, 0, 0.775),
    ],
)
def test_values_match_the_reference(name, sets, value, uniform):
    exact, near = cardsolve.solve(name, algorithm="lp"), cardsolve.solve(pyspiel.load_game(name))
    assert (exact.value, exact.exploitability) == pytest.approx((value, 0), abs=1e-9)
    assert near.lower <= value <= near.upper <= near.lower + 2e-4
    assert sum(map(len, near.policy())) == sets
    evenly = policies.UniformRandomPolicy(near.to_openspiel().game)
    assert cardsolve.grade(name, evenly).exploitability == pytest.approx(uniform, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize(
    "solve",
    [
        lambda: cardsolve.solve("leduc_poker", iterations=50),
        lambda: cardsolve.solve("matrix_brps"),
        lambda: truc.solve((1, 2), rules=Rules(3, 2, 3), iterations=50),
        lambda: truc.solve_points(rules=Rules(2, 4, alternate_raises=True), iterations=50),
        lambda: truc.solve_points(rules=Rules(2, 3, **EVERY_HOUSE_RULE, sixes=True), iterations=50),
    ],
)
def test_openspiels_own_tools_agree_with_a_saved_solution(solve, tmp_path):
    solve().save(tmp_path / "saved")
    solution = cardsolve.load(tmp_path / "saved")
    policy = solution.to_openspiel()
    game, offset = policy.game, 0.5 * (solution.unit == "win chance")
    theirs = exploitability.exploitability(game, policy)
    assert theirs == pytest.approx(solution.exploitability, abs=1e-9)
    value = expected_game_score.policy_value(game.new_initial_state(), [policy, policy])[0]
    assert value + offset == pytest.approx(solution.value, abs=1e-9)

    rng = np.random.RandomState(0)
    bots = [PolicyBot(seat, rng, policy) for seat in (0, 1)]
    scores = [
        evaluate_bots.evaluate_bots(game.new_initial_state(), bots, rng)[0] for _ in range(500)
    ]
    assert np.mean(scores) == pytest.approx(value, abs=4 * np.std(scores) / 500**0.5)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"score": (10, 8), "redeal": True},
        {"score": None, "rules": Rules(4, 2, 3, True)},
        {"score": None, "rules": Rules(**EVERY_HOUSE_RULE, sixes=True)},
    ],
)
def test_le_truc_passes_random_simulation_and_survives_pickling(options):
    game = truc.openspiel_game(**options)
    pyspiel.random_sim_test(game, num_sims=30, serialize=True, verbose=False)
    assert str(pyspiel.load_game(str(game))) == str(game)
    state = pickle.loads(pickle.dumps(game)).new_initial_state()
    for _ in range(3):
        state.apply_action(state.legal_actions()[-1])
    copy = pickle.loads(pickle.dumps(state))
    assert (str(copy), copy.legal_actions()) == (str(state), state.legal_actions())
    assert str(copy.child(copy.legal_actions()[0])) == str(state.child(state.legal_actions()[0]))


def test_strings_and_tensors_hold_the_same_and_hide_the_other_hand():
    game, rng, seen = (
        truc.openspiel_game(None, rules=SMALL, redeal=True),
        np.random.default_rng(0),
        set(),
    )
    for _ in range(300):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                seen.add(
                    (state.information_state_string(), tuple(state.information_state_tensor()))
                )
            state.apply_action(rng.choice(state.legal_actions()))
    assert len(seen) == len(dict(seen)) == len({tensor for _, tensor in seen})

    dealt = game.new_initial_state().child(1)
    first, second = (dealt.child(hand) for hand in dealt.legal_actions()[:2])
    assert first.information_state_string(0) == second.information_state_string(0)
    assert first.information_state_tensor(0) == second.information_state_tensor(0)
    assert first.information_state_string(1) != second.information_state_string(1)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kuhn_poker(players=3)", "it has 3 players"),
        ("matrix_pd", "general-sum"),
        ("dark_chess", "no information-state strings"),
        ("laser_tag(zero_sum=true,fully_obs=false)", "no information-state strings"),
        ("liars_dice_ir", "imperfect recall"),
        ("leduc_pocker", "did you mean 'leduc_poker'"),
        ("leduc_poker(colour=3)", "cannot load .* 'colour'"),
        ("liars_dice(numdice=0)", "cannot play liars_dice.*its own check failed"),
        ("goofspiel(num_cards=-1)", "num_cards cannot be negative"),
        ("turn_based_simultaneous_game(game=goofspiel(num_cards=-5))", "cannot be negative"),
        ("le_truc(ranks=9)", "ranks must be"),
        pytest.param("le_truc", "too large", marks=pytest.mark.slow),
        (42, "a game must be"),
    ],
)
def test_an_unfit_game_is_refused_with_one_message(name, message, capfd):
    with pytest.raises(InputError, match=message):
        cardsolve.solve(name)
    assert capfd.readouterr() == ("", "")


def test_no_game_of_perfect_information_is_refused_for_want_of_strings():
    names = [
        kind.short_name
        for kind in pyspiel.registered_games()
        if kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
        and kind.utility == pyspiel.GameType.Utility.ZERO_SUM
        and not kind.provides_information_state_string
    ]
    assert {"breakthrough", "markov_soccer", "pig"} <= {*names}
    for name in names:
        with pytest.raises(InputError, match="too large"):
            cardsolve.solve(name, max_nodes=300)


def minimax(state):
    if state.is_terminal():
        return state.returns()[0]
    if state.is_chance_node():
        return sum(share * minimax(state.child(move)) for move, share in state.chance_outcomes())
    best = min if state.current_player() else max
    return best(minimax(state.child(move)) for move in state.legal_actions())


@pytest.mark.parametrize(
    "name", ["breakthrough(rows=3,columns=2)", "pig(winscore=3,horizon=5,diceoutcomes=3)"]
)
def test_a_game_of_perfect_information_is_worth_its_minimax_value(name):
    value = minimax(pyspiel.load_game(name).new_initial_state())
    assert cardsolve.solve(name, algorithm="lp").value == pytest.approx(value)


def test_a_history_does_not_show_a_move_that_is_made_at_the_same_time():
    name = "repeated_game(stage_game=matrix_rps(),num_repetitions=2)"
    solution = cardsolve.solve(name, algorithm="lp")
    first, second = solution.policy()
    assert first.keys() == second.keys() and len(first) == 1 + 9
    assert solution.value == pytest.approx(0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gin_rummy", "no information-state strings"),
        pytest.param("phantom_ttt", "more than 5,000,000 nodes", marks=pytest.mark.slow),
    ],
)
def test_a_huge_game_is_refused_under_a_memory_cap(name, cause):
    program = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30));"
        "resource.setrlimit(resource.RLIMIT_CPU, (60, 60)); from cardsolve._cli import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "solve", name], capture_output=True, text=True
    )
    *progress, error = done.stderr.splitlines()
    assert done.returncode == 2 and cause in error
    assert all(re.match(r"\w+ the game: ", line) for line in progress)


def test_the_command(cli, tmp_path):
    result = cli("solve", "leduc_poker", "--json", "--out", tmp_path / "leduc").json
    assert result["lower"] <= -0.085606424078 <= result["upper"]
    assert result.keys() == cli("truc", "solve", "--points", "--ranks", 2, "--json").json.keys()
    assert cardsolve.load(tmp_path / "leduc").value == result["value"]
    assert "-0.055556 (payoff, for player 0)" in cli("solve", "kuhn_poker", "--algorithm", "lp").out
