"""Advice, habits and studies under all the house rules, against brute force on the plain engine."""

from types import SimpleNamespace

import pytest
import truc_oracle as oracle
from truc_oracle import EVERY_HOUSE_RULE

import cardsolve
from cardsolve import InputError, truc
from cardsolve.truc import Round, Rules
from cardsolve.truc._habits.parser import for_the_pack
from cardsolve.truc._rules.notation import read_history
from cardsolve.truc._study import rules_of_thumb

RULES, SCORE = Rules(3, 3, 3, **EVERY_HOUSE_RULE), (0, 0)
PAYOFF = oracle.payoff_rule(RULES, SCORE)


@pytest.fixture(scope="module")
def base():
    return truc.solution_at(SCORE, rules=RULES)


def best_response(seat, policy):
    return oracle.best_response(RULES, SCORE, seat, policy, PAYOFF, redeal=False)


def policy_of(bot):
    def policy(hand, history):
        seat = read_history(history, RULES, SCORE).situation.seat
        return bot.probabilities(truc.View(RULES, SCORE, seat, hand, history, hand))

    return policy


@pytest.mark.parametrize("resolve", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_saved_advice_is_as_good_as_certified(base, resolve, tmp_path):
    base.save(tmp_path / "saved")
    saved = cardsolve.load(tmp_path / "saved")
    assert saved.rules == RULES

    def policy(hand, history):
        return saved.advise(hand, history, resolve=resolve).probabilities

    upper, lower = (best_response(seat, policy) for seat in (0, 1))
    if resolve:
        assert (upper - lower) / 2 <= 2 * base.exploitability
    else:
        assert (lower, upper) == pytest.approx((base.lower, base.upper), abs=1e-6)


def test_advice_knows_who_takes_three_spoilt_tricks(base):
    history = "7 7 8 8 A raise"
    advice, why = base.advise("7 8 A", history), base.explain("7 8 A", history)
    assert advice.seat == "non-dealer"
    assert "If it is spoilt too, the round is yours." in advice.description
    assert why.call_chance == pytest.approx(why.opponent.get("A", 0), abs=1e-6)
    assert why.strength == pytest.approx(2 / 4)  # Two aces are unseen, a seven and an eight.


def test_a_list_of_habits_costs_what_brute_force_finds(base):
    found = truc.rules_of_thumb(base, ["bet with a strong hand", "accept when you are leader"])
    policy = policy_of(truc.Bot(base, habits=found.habits, resolve=False))
    costs = base.value - best_response(1, policy), best_response(0, policy) - base.value
    assert tuple(found.cost.values()) == pytest.approx(costs, abs=1e-6)
    assert found.title.endswith("with doubling, spoiler_leads and non_dealer_wins_ties")


def test_an_exploit_earns_what_brute_force_finds(base):
    found = truc.exploit(base, "never bluffs", seat="dealer", adapts=False, changes=0)
    exact = best_response(0, policy_of(truc.Bot(base, habits="never bluffs", resolve=False)))
    assert found.value == pytest.approx(exact, abs=1e-5)
    assert found.gain > 0.005


def test_the_shipped_lists_serve_sixes_but_no_house_rule(monkeypatch):
    def dozen(rules):
        real = SimpleNamespace(rules=rules, score=(0, 0), _analysed=None)
        return [for_the_pack(text, rules) for text in rules_of_thumb._fitted(real, 12)[0]]

    usual = dozen(Rules())
    assert "8" in "".join(usual)
    assert dozen(Rules(sixes=True)) == [t.replace("an 8", "a 6").replace("8", "6") for t in usual]
    monkeypatch.setattr(rules_of_thumb, "fitted_lists", lambda _, sizes: [["Fitted."]] * len(sizes))
    assert dozen(Rules(doubling=True)) == ["Fitted."]


def test_a_policy_for_other_rules_is_refused_and_both_are_named(base, tmp_path):
    view = Round.of(("7 7 8", "8 A A"), SCORE, Rules(3, 3, 3)).view()
    small = Rules(3, 3, 1, doubling=True)
    whole = truc.write_policy(tmp_path / "game.zip", rules=small)
    assert cardsolve.load(tmp_path / "game.zip").rules == small
    for ask in base.advise, truc.Bot(base), truc.Bot(whole):
        with pytest.raises(InputError, match=r"doubling=True.* under .*alternate_raises=False\)"):
            ask(view)


def test_a_simple_player_does_not_take_a_high_stake_for_the_game():
    state = Round.of(("7 7 9", "T 9 9"), None, Rules(target=2, doubling=True))
    for action in "raise", "accept", "7", "9", "raise":
        state = state.after(action)
    assert truc.player("never-bluff")(state.view()) == "concede"
