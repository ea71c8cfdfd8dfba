"""Advice on Put and Truco, against plain recursion that takes every legal action."""

import functools
import random
from collections import defaultdict
from dataclasses import replace

import pytest
from truc_oracle import deals, payoff_rule, small_pack

from cardsolve import InputError, truc
from cardsolve.truc._rules.situation import Situation

SEVEN = 1, 1, 2, 3
ROUNDS = {
    "put": (small_pack(truc.PUT, (2, 3, 3), target=3, spoiler_leads=True), (0, 1)),
    "mineiro": (small_pack(truc.MINEIRO, SEVEN, target=8), (2, 4)),
    "eleven": (small_pack(truc.PAULISTA, SEVEN, target=4), (3, 0)),
    "vira": (replace(truc.PAULISTA, ranks=4, copies=2, target=4, vira="A"), (1, 1)),
}


def public(action):
    return "down" if action.startswith("down") else action


class Recursion:
    """Values against the advice. A player's private state is his hand and his own history."""

    def __init__(self, rules, score, resolve):
        self.rules, self.score, self.payoff = rules, score, payoff_rule(rules, score)
        solution = truc.solution_at(score, rules=rules)
        self.advice = functools.cache(functools.partial(solution.advise, resolve=resolve))
        self.mix = functools.cache(self._mix)

    def _mix(self, hand, history):
        return self.advice(hand, history).probabilities

    def value(self, seat, states, best):
        """`states` are the rounds that `seat` cannot tell apart, with their weights."""
        first = next(iter(states))
        if first.over:
            return sum(weight * self.payoff(state) for state, weight in states.items())
        view = first.view(seat)
        if first.seat == seat:
            if best:
                return (min if seat else max)(
                    self.after(seat, states, a, best) for a in view.actions
                )
            mix = self.mix(view.hand, view.history)
            return sum(p * self.after(seat, states, a, best) for a, p in mix.items() if p)
        branches = defaultdict(dict)
        for state, weight in states.items():
            other = state.view()
            for action, chance in self.mix(other.hand, other.history).items():
                if chance:
                    branches[public(action)][state.after(action)] = weight * chance
        return sum(self.value(seat, each, best) for each in branches.values())

    def after(self, seat, states, action, best):
        return self.value(seat, {s.after(action): w for s, w in states.items()}, best)

    def by_hand(self, seat):
        groups = defaultdict(dict)
        for hands, chance in deals(self.rules).items():
            groups[hands[seat]][truc.Round.of(hands, self.score, self.rules)] = chance
        return groups

    def bounds(self):
        return [
            sum(self.value(seat, states, best=True) for states in self.by_hand(seat).values())
            for seat in (1, 0)
        ]


@pytest.mark.parametrize("name", ["put", "mineiro", "eleven"])
def test_the_bounds_hold_against_every_legal_action(name):
    rules, score = ROUNDS[name]
    solution = truc.solution_at(score, rules=rules)
    lower, upper = Recursion(rules, score, resolve=False).bounds()
    assert (lower, upper) == pytest.approx((solution.lower, solution.upper), abs=2e-6)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["put", "mineiro"])
def test_advice_after_slips_is_as_hard_to_exploit(name):
    rules, score = ROUNDS[name]
    lower, upper = Recursion(rules, score, resolve=True).bounds()
    assert (upper - lower) / 2 < 2 * truc.solution_at(score, rules=rules).exploitability + 1e-5


@pytest.mark.parametrize("name", ["put", "vira"])
def test_the_first_trick_has_the_values_and_chances_of_plain_recursion(name):
    rules, score = ROUNDS[name]
    paid, won = Recursion(rules, score, resolve=False), Recursion(rules, score, resolve=False)
    won.payoff, solution = lambda end: end.winner == 0, truc.solution_at(score, rules=rules)
    for hand, states in paid.by_hand(0).items():
        total, advice = sum(states.values()), paid.advice(hand, ())
        for action, value in advice.values.items():
            assert value == pytest.approx(paid.after(0, states, action, False) / total, abs=2e-4)
        chance = solution.explain(hand, resolve=False).round_chance
        assert chance == pytest.approx(won.value(0, states, False) / total, abs=2e-4)


def test_hiding_the_higher_card_is_valued_exactly():
    rules, score = ROUNDS["vira"]
    plain, compared = Recursion(rules, score, resolve=False), 0
    for hand, states in plain.by_hand(0).items():
        followed = defaultdict(dict)
        for state, weight in states.items():
            view = (led := state.after(hand[0])).view()
            for card, chance in plain.mix(view.hand, view.history).items():
                if chance and card in rules.cards and led.after(card).view().board.tricks == (0,):
                    followed[card][led.after(card)] = weight * chance
        for card, then in followed.items():
            values = plain.advice(hand, (hand[0], card)).values
            higher, lower = (f"down-{each}" for each in hand[1:])
            if higher != lower and sum(then.values()) > 1e-4:
                expected = plain.after(0, then, higher, best=True) / sum(then.values())
                assert values[higher] == pytest.approx(min(expected, values[lower]), abs=1e-5)
                compared += 1
    assert compared > 5


@pytest.mark.parametrize("name", ROUNDS)
def test_every_legal_line_is_answered(name):
    (rules, score), rng = ROUNDS[name], random.Random(1)
    for _ in range(25):
        state = truc.Round.shuffled(rng, score, rules)
        while not state.over:
            view = state.view()
            advice, why = truc.advise(view), truc.explain(view)
            assert tuple(advice.probabilities) == tuple(advice.values) == view.actions
            assert sum(advice.probabilities.values()) == pytest.approx(1)
            assert all(-1e-6 <= value <= 1 + 1e-6 for value in advice.values.values()), view
            assert advice.values[advice.best] > max(advice.values.values()) - 0.0051
            assert -1e-6 <= why.round_chance <= 1 + 1e-6 and str(advice) and str(why)
            assert truc.explore(view).actions == advice.probabilities
            seen = truc.explore(state.view(1 - state.seat))
            assert sum(seen.actions.values()) == pytest.approx(1) == sum(seen.opponent.values())
            state = state.after(rng.choice([a for a in view.actions if a != "concede"]))


def test_a_pointless_face_down_card_is_punished():
    rules, score = ROUNDS["vira"]
    opening = Situation.opening(rules, score)
    assert opening.cards == ("2C", "2H", "3", "A", "K")
    advice = truc.solution_at(score, rules=rules).advise("K A 3", "K K down")
    assert advice.best in ("3", "A") and "pointless" in advice.note
    assert advice.values[advice.best] == pytest.approx(truc.win_chance((2, 1), rules=rules))


def test_a_player_on_eleven_may_have_either_seat(caplog):
    rules, points = ROUNDS["eleven"][0], {"me": 3, "opponent": 0}
    dealing = truc.advise(truc.View.of("3 A K", seat="dealer", rules=rules, **points))
    assert dealing == truc.solution_at((0, 3), rules=rules).advise("3 A K")
    assert truc.advise("3 A K", rules=rules, **points).seat == "non-dealer" != dealing.seat
    assert "takes you for the non-dealer" in caplog.text
    with pytest.raises(InputError, match="on 3 he first chooses"):
        truc.advise("3 A K", me=0, opponent=3, rules=rules)
