import functools
import random
from collections import Counter

import numpy as np
import pytest
import truc_oracle as oracle
from hypothesis import HealthCheck, given, settings, strategies
from truc_oracle import SMALL, TINY

import cardsolve
from cardsolve import truc
from cardsolve._core.workers import Workers
from cardsolve.truc import Round, Rules
from cardsolve.truc._solver.policy import certify


def reloaded(solution, folder):
    solution.save(folder / "solution.zip")
    return cardsolve.load(folder / "solution.zip")


def assert_sound(solution, state, resolve):
    advice = solution.advise(state.view(), resolve=resolve)
    assert tuple(advice.probabilities) == tuple(advice.values) == state.actions()
    assert sum(advice.probabilities.values()) == pytest.approx(1)
    assert min(advice.probabilities.values()) >= 0
    low, high = (-12, 12) if state.score is None else (0, 1)
    assert all(low <= value <= high for value in advice.values.values())
    if "accept" not in state.actions():
        return

    seat = state.seat
    accepted = [other.after("accept") for other in oracle.lookalikes(state)]
    alive = state.score is None or state.score[1 - seat] + state.stake < state.rules.target
    if not alive or all(oracle.forces(other, seat) for other in accepted):
        assert advice.probabilities["concede"] == 0
    elif all(oracle.forces(other, 1 - seat, before_a_bluff=True) for other in accepted):
        assert advice.probabilities["accept"] == 0


@given(data=strategies.data())
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_advice_is_sound_after_any_legal_history(real, data):
    state = data.draw(oracle.positions(Rules(), real.score))
    for resolve in False, True:
        assert_sound(real, state, resolve)


@pytest.mark.slow
@pytest.mark.parametrize("rough", [False, True])
def test_advice_is_sound_in_every_position_of_a_small_pack(tiny, rough):
    solution = truc.solve((1, 1), rules=TINY, iterations=2) if rough else tiny
    starts = (Round.of(hands, solution.score, TINY) for hands in oracle.deals(TINY))
    states = (state for start in starts for state in oracle.unfinished(start))
    for state in {(s.hands[s.seat], s.history): s for s in states}.values():
        assert_sound(solution, state, resolve=True)


@pytest.mark.slow
def test_values_and_reach_equal_plain_expectation(tiny):
    solution, payoff = tiny, oracle.payoff_rule(TINY, (0, 1))
    advise = functools.cache(functools.partial(solution.advise, resolve=False))
    reach, earned = Counter(), Counter()

    def value(state, chance, opposing):
        """`opposing` is, for each seat, the weight from chance and the other seat alone."""
        if state.over:
            return payoff(state)
        seat, total = state.seat, 0
        key = state.hands[seat], state.history
        reach[key] += chance
        earned[key, None] += opposing[seat]
        for action, p in advise(*key).probabilities.items():
            if action != "propose":
                weights = [weight * (1 if s == seat else p) for s, weight in enumerate(opposing)]
                after = value(state.after(action), chance * p, weights)
                earned[key, action] += opposing[seat] * (1 - after if seat else after)
                total += p * after
        return total

    deals = oracle.deals(TINY).items()
    total = sum(p * value(Round.of(hands, (0, 1), TINY), p, [p, p]) for hands, p in deals)
    assert total == pytest.approx(solution.value, abs=1e-6)
    for key, chance in reach.items():
        advice = advise(*key)
        assert advice.reach == pytest.approx(chance, rel=1e-5, abs=1e-15)
        for action in advice.values.keys() - {"propose"} if chance > 1e-12 else ():
            if advice.probabilities[action]:
                expected = earned[key, action] / earned[key, None]
                assert advice.values[action] == pytest.approx(expected, abs=2e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "score"),
    [(SMALL, (1, 1)), (TINY, (2, 0)), (Rules(3, 4, alternate_raises=True), None)],
)
def test_saved_advice_is_as_good_as_certified_against_every_legal_action(rules, score, tmp_path):
    solved = truc.solve_points(rules=rules) if score is None else truc.solve(score, rules=rules)
    solution = reloaded(solved, tmp_path)

    def policy(hand, history):
        return solution.advise(hand, history, resolve=False).probabilities

    payoff = oracle.payoff_rule(rules, score)
    upper, lower = (oracle.best_response(rules, score, seat, policy, payoff) for seat in (0, 1))
    assert (lower, upper) == pytest.approx((solved.lower, solved.upper), abs=1e-6)


def test_saved_advice_at_love_all_is_as_good_as_certified(love_all, tmp_path):
    solved, solution = love_all, reloaded(love_all, tmp_path)
    with Workers() as workers:
        graded = certify(solution._payoffs, solution._policy, workers)
    assert (graded.lower, graded.upper) == pytest.approx((solved.lower, solved.upper), abs=1e-12)
    assert solved.exploitability <= 1e-4
    assert (tmp_path / "solution.zip").stat().st_size < 5e6


def test_a_proposal_is_never_made_always_refused_and_then_forgotten():
    assert truc.advise("9 9 T").probabilities["propose"] == 0
    answer = truc.advise("9 9 T", "propose")
    assert answer.values["agree"] > answer.values["refuse"]
    assert (answer.best, answer.probabilities["refuse"]) == ("refuse", 1)
    assert "gives away the good ones" in answer.note
    plain = truc.advise("7 A 9", "K")
    for talk in "propose refuse", "propose agree":
        after = truc.advise("7 A 9", f"{talk} K")
        assert (after.probabilities, after.values) == (plain.probabilities, plain.values)
        assert (plain.on_path, after.on_path) == (True, False)


def test_off_the_path_three_sevens_accept_and_three_nines_concede():
    sevens, nines = truc.advise("7 7 7", "reste"), truc.advise("9 9 9", "reste")
    assert (sevens.probabilities["accept"], sevens.values["accept"]) == (1, 1)
    assert (nines.probabilities["concede"], nines.values["accept"]) == (1, pytest.approx(0))
    assert not sevens.on_path


def test_after_ones_own_slip_the_advice_is_the_action_of_highest_value():
    solution, slips = truc.solution_at((0, 0)), 0
    for hand in "7 8 9", "A K Q", "7 J T", "8 Q 9":
        for lead in set(hand.split()):
            if solution.advise(hand).probabilities[lead] == 0:
                advice = solution.advise(hand, f"{lead} raise")
                assert advice.values[advice.best] == max(advice.values.values())
                assert not advice.on_path
                slips += 1
    assert slips


def test_advise_speaks_for_the_player_to_act():
    advice = truc.advise("7 A 9", "K", me=8, opponent=10)
    assert advice == truc.solution_at((10, 8)).advise("7 A 9", "K")
    assert (advice.seat, advice.unit) == ("dealer", "win chance")
    assert advice.values["A"] > advice.values["9"]


@pytest.mark.parametrize("rng", [random.Random(1), np.random.default_rng(1)])
def test_sampling_follows_the_mix(rng):
    solution = truc.solution_at((10, 8))
    options = (solution.advise(hand, "K") for hand in ("7 A 9", "7 8 9", "A Q J", "8 K T"))
    advice = min(options, key=lambda option: max(option.probabilities.values()))
    drawn = Counter(advice.sample(rng) for _ in range(5000))
    assert len(drawn) > 1
    for action, probability in advice.probabilities.items():
        assert drawn[action] / 5000 == pytest.approx(probability, abs=0.03 * bool(probability))


def test_a_batch_is_the_same_advice_and_names_a_bad_position():
    solution, positions = truc.solution_at((10, 8)), [("7 A 9", "K"), ("8 8", "Q 7 raise")]
    assert solution.advise_many(positions) == [solution.advise(*each) for each in positions]
    with pytest.raises(cardsolve.InputError, match=r"positions\[2\]: word 1"):
        solution.advise_many([*positions, ("7 A 9", "accept")])


def test_a_player_who_has_played_every_card_is_said_to_have_none():
    advice = truc.advise("7 A 9", "A 8 K 7 9 raise", me=10, opponent=8)
    assert advice.description.startswith("You are the non-dealer, on 10 to 8, with no card left")
