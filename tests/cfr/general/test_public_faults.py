"""A fault in a public game gets one error, which says where it is."""

import dataclasses

import numpy as np
import pytest
from public_games import DealByDeal, Leduc, Public, public_kuhn, von_neumann
from small_games import Written, kuhn

import cardsolve
from cardsolve import CardsolveError, Chance, Decision, End, InputError
from cardsolve._cfr.general import public_reader, size
from cardsolve._core import memory

ONES = np.ones((3, 3))


def ones_but(value, at=(0, 2)):
    array = ONES.copy()
    array[at] = value
    return array


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        (End(1, np.ones((3, 2))), r"End's array .* shape \(3, 3\).* not .* shape \(3, 2\)"),
        (End(1, np.ones(3)), r"or else \(3, 1\) or \(1, 3\); not .* shape \(3,\)"),
        (End(1, [[1, 2, 3], [1, 2]]), "must be numbers"),
        (End(1, ONES.astype(str)), "must be numbers"),
        (End(1, ones_but(np.nan)), "must be finite, not nan for the hands 'J' and 'K'"),
        (End(np.nan, ONES), "every payoff must be finite"),
        (End(1e150, ones_but(1e150)), "every payoff must be finite"),
        (End(ONES), "payoff must be one number"),
        (Decision(0, "x", {"p": [True, False, True]}), "no legal action with the hand 'Q'"),
        (Decision(0, "x", {"p": [True, True]}), "'p' needs True or False for each of .* 3 hands"),
        (Decision(0, "x", {"p": [0, 1, 2]}), "'p' needs True or False"),
        (Decision(2, "x", "p"), "only players 0 and 1"),
        (Decision(0, "", "pb"), "imperfect recall"),
        (Chance({"p": ones_but(0.5)}), "sum to 0.5 for the hands 'J' and 'K', not to 1"),
        (Chance({"p": ones_but(2), "b": 1 - ones_but(2)}), "'b' is negative for the hands 'J' and"),
        (Chance({"p": ones_but(np.nan)}), "probabilities of 'p' must be finite"),
        (Chance({"p": np.ones(3)}), "probabilities of 'p' must be numbers by both players' hands"),
        (Chance({"p": 0.4, "b": 0.4}), "sum to 0.8"),
        (None, "must give a Chance, a Decision or an End"),
    ],
)
def test_a_fault_names_the_public_history(turn, message):
    game = public_kuhn()
    game.turns["pb"] = turn
    with pytest.raises(InputError, match=f"^after the public moves 'p', 'b': .*{message}"):
        cardsolve.solve(game)


def test_chances_need_not_sum_to_1_for_hands_that_cannot_meet():
    game = public_kuhn()
    game.turns["pb"] = Chance({"p": ones_but(-3, at=(1, 1))})
    assert cardsolve.solve(game).converged


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"hands": list("JQK")}, "two lists"),
        ({"hands": ("JQK", "JQK")}, "two lists"),
        ({"hands": (set("JQK"), list("JQK"))}, "a set has no order"),
        ({"hands": (list("JQK"), [])}, "player 1 has no hands"),
        ({"hands": (list("JQJ"), list("JQK"))}, "player 0 has the hand 'J' twice"),
        ({"hands": ([("J", "Q")] * 3, list("JQK"))}, "a hand must be an int or a str"),
        ({"weights": np.ones((2, 3))}, r"the weights must be .* shape \(3, 3\)"),
        ({"weights": None}, "the weights must be numbers"),
        ({"weights": ones_but(np.inf)}, "must be finite, not inf for the hands 'J' and 'K'"),
        ({"weights": ones_but(-1)}, "the weight of the hands 'J' and 'K' is negative"),
        ({"weights": 0 * ONES}, "all the weights are 0"),
    ],
)
def test_bad_hands_or_weights_are_refused(parts, message):
    with pytest.raises(InputError, match=message):
        cardsolve.solve(dataclasses.replace(public_kuhn(), **parts))


def test_a_hand_has_the_same_actions_in_states_that_look_alike():
    turns = {"": Decision(0, "", "ht"), "h": Decision(1, "", {"h": True, "t": [True, False]})}
    turns |= {"t": Decision(1, "", "ht")} | {a + b: End(1) for a in "ht" for b in "ht"}
    with pytest.raises(InputError, match="moves 't': player 1's hand 'B' has other actions"):
        cardsolve.solve(Public(turns, (["A"], ["A", "B"]), 1))


@pytest.mark.parametrize("turn", [End(1, ONES), Chance({"p": ONES})])
def test_an_array_in_an_ordinary_game_is_refused(turn):
    with pytest.raises(InputError, match="only in a game that has `hands` and `weights`"):
        cardsolve.solve(Written({"": turn}))


def test_only_an_ordinary_game_that_is_too_large_is_sent_to_its_public_tree():
    with pytest.raises(InputError, match=r'too large.*public tree.*"Games with many hands"'):
        cardsolve.solve(DealByDeal(Leduc()), max_nodes=1000)
    assert cardsolve.solve(Leduc(), max_nodes=1000).converged
    with pytest.raises(InputError, match="too large") as refusal:
        cardsolve.solve(Leduc(), max_nodes=100)
    assert "public tree" not in str(refusal.value)


def test_what_needs_every_deal_is_refused_if_they_are_too_many(tmp_path):
    game = von_neumann(100)
    with pytest.raises(InputError, match=r"linear program .* about 30,000 nodes.* Solve it by CFR"):
        cardsolve.solve(game, algorithm="lp", max_nodes=20_000)
    with pytest.raises(InputError, match="a Gambit file takes the game deal by deal"):
        cardsolve.write_efg(game, tmp_path / "game.efg", max_nodes=20_000)


def test_arrays_that_would_not_fit_are_refused_before_they_are_all_read(monkeypatch):
    for module in memory, size, public_reader:
        monkeypatch.setattr(module, "free_bytes", lambda: 100e6)
    rng, asked = np.random.default_rng(0), []

    class Noise(Public):
        def turn(self, state):
            asked.append(state)
            return End(1, rng.random((500, 1))) if state else Decision(0, "", range(1, 300))

        def after(self, _, move):
            return move

    with pytest.raises(CardsolveError, match=r"read so far.* needs about .* 100 MB is free"):
        cardsolve.solve(Noise({}, (range(500), range(500)), 1))
    assert max(state or 0 for state in asked) < 100


def test_a_function_of_states_cannot_be_a_policy():
    class Even:
        def action_probabilities(self, _):
            return {"p": 0.5, "b": 0.5}

    assert cardsolve.grade(kuhn(), Even()).value == pytest.approx(1 / 8)
    with pytest.raises(InputError, match="must be a solution or a mapping"):
        cardsolve.grade(public_kuhn(), Even())
