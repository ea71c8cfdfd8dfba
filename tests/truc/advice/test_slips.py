"""Advice after a slip: it agrees with its own figures, and it is safe."""

import functools
import gc
import random
import weakref

import pytest
import truc_oracle as oracle
from truc_oracle import SMALL, TINY

from cardsolve import truc
from cardsolve.truc import Round, Rules
from cardsolve.truc._game import advisers


def shortfall(advice):
    """How far the worst action that is advised once in 100 is below the best."""
    advised = [advice.values[a] for a, chance in advice.probabilities.items() if chance >= 0.01]
    return max(advice.values.values()) - min(advised)


def random_views(rules, score, count):
    rng, views = random.Random(1), []
    while len(views) < count:
        state = Round.shuffled(rng, score, rules)
        while not state.over:
            views.append(state.view())
            state = state.after(rng.choice([a for a in state.actions() if a != "propose"]))
    return views


def test_a_strong_hand_accepts_an_opening_reste_for_the_reasons_shown():
    advice, why = truc.advise("7 8 A", "reste"), truc.explain("7 8 A", "reste")
    assert (advice.best, advice.on_path, shortfall(advice)) == ("accept", False, 0)
    assert "solved again" in advice.note == why.note
    assert len(why.opponent) > 100 and max(why.opponent.values()) < 0.5
    assert why.call_chance == pytest.approx(advice.values["accept"], abs=0.005)  # But for voids.
    assert "guess" in truc.advise("7 8 A", "reste", resolve=False).note


def test_no_advised_action_falls_half_a_percent_below_the_best(real):
    advised = [real.advise(view) for view in random_views(Rules(), real.score, 80)]
    assert max(map(shortfall, advised)) <= 0.005
    assert sum("solved again" in advice.note for advice in advised) > 10


@pytest.mark.slow
@pytest.mark.parametrize(
    "solve",
    [
        lambda tiny: tiny,
        lambda _: truc.solution_at((2, 1), rules=SMALL),
        lambda _: truc.solve_points(rules=Rules(3, 3, alternate_raises=True)),
    ],
)
def test_all_the_advice_together_is_at_most_twice_as_exploitable_as_the_policy(solve, tiny):
    solution = solve(tiny)
    rules, score, advise = solution.rules, solution.score, functools.cache(solution.advise)
    shortfalls = []

    def policy(hand, history):
        shortfalls.append(shortfall(advise(hand, history)))
        return advise(hand, history).probabilities

    payoff = oracle.payoff_rule(rules, score)
    upper, lower = (oracle.best_response(rules, score, s, policy, payoff, False) for s in (0, 1))
    assert (upper - lower) / 2 <= 2 * solution.exploitability
    assert max(shortfalls) <= (0.05 if score is None else 0.005)


@pytest.mark.slow
def test_an_answer_does_not_depend_on_earlier_questions():
    views = random_views(SMALL, (0, 1), 40)
    advisers._adviser.cache_clear()
    forwards = [truc.advise(view) for view in views]
    advisers._adviser.cache_clear()
    assert [truc.advise(view) for view in views[::-1]] == forwards[::-1]
    assert [truc.solution_at((0, 1), rules=SMALL).advise(view) for view in views] == forwards


def test_a_subgame_is_solved_once_for_every_hand(monkeypatch):
    first = truc.advise("7 8 K", "K reste")
    monkeypatch.setattr("cardsolve.truc._solver.resolve.solve_subgame", None)
    assert first.note == truc.advise("7 8 K", "K reste").note != ""
    assert truc.advise("K Q J", "K reste").best == "concede"


@pytest.mark.parametrize("resolve", [True, False])
def test_a_bot_plays_as_advice_does_in_the_whole_round(resolve):
    bot = truc.Bot(resolve=resolve)
    for view in random_views(SMALL, (0, 1), 100):
        assert bot.probabilities(view) == truc.advise(view, resolve=resolve).probabilities


def test_a_review_charges_by_the_subgame_solved_again(tmp_path, cli):
    (tmp_path / "game.txt").write_text("0-0 | ? | 7 8 A | reste concede")
    (verdict,), values = truc.review(tmp_path / "game.txt"), truc.advise("7 8 A", "reste").values
    assert verdict.loss == pytest.approx(values["accept"] - values["concede"])
    assert verdict.loss > 0.1
    assert "solved again" in " ".join(cli("truc", "review", tmp_path / "game.txt").out.split())


@pytest.mark.parametrize("resolve", [True, False])
@pytest.mark.parametrize(
    ("hand", "history", "score"),
    [
        ("A K 9", "{}", (10, 10)),
        ("7 K 9", "{} accept", (10, 10)),
        ("8 Q", "K raise accept 7 {}", (10, 8)),
    ],
)
def test_a_raise_that_stakes_the_game_gets_the_answer_to_a_reste(hand, history, score, resolve):
    asked = {"me": score[0], "opponent": score[1], "resolve": resolve}
    raised, reste = (truc.advise(hand, history.format(bet), **asked) for bet in ("raise", "reste"))
    assert (raised.probabilities, raised.values) == (reste.probabilities, reste.values)
    assert (raised.note, raised.on_path) == (reste.note, reste.on_path)


@pytest.mark.slow
def test_a_bet_that_cannot_help_is_never_advised():
    mix = truc.advise("7 7 9", me=11).probabilities
    assert mix["raise"] == mix["reste"] == 0
    for score in (2, 0), (0, 2), (1, 0):
        table = truc.solution_at(score, rules=TINY).table(min_reach=0).to_pandas()
        away = table.seat.map({"non-dealer": 3 - score[0], "dealer": 3 - score[1]})
        bets = table[table.action.isin(["raise", "reste"]) & (away <= table.stake)]
        assert len(bets) > 100 and not bets.probability.any()


def test_an_adviser_is_freed_without_the_garbage_collector():
    solution = truc.solve((0, 0), rules=SMALL)
    solution.advise("7 8 A", "reste")
    strategy = weakref.ref(solution._adviser.stored)
    gc.disable()
    try:
        del solution
        assert strategy() is None
    finally:
        gc.enable()
