"""The best answer to an opponent whose hands are given, and the reasons behind advice."""

import functools
from collections import Counter

import pytest
import truc_oracle as oracle
from truc_oracle import SMALL, TINY

from cardsolve import InputError, truc
from cardsolve.truc import Round
from cardsolve.truc._rules.notation import read_position


def test_against_any_hand_one_accepts_more_and_takes_a_risk():
    careful, bold = truc.advise("A K Q", "reste"), truc.advise("A K Q", "reste", against="any")
    assert (careful.best, careful.risk, bold.best) == ("concede", None, "accept")
    assert bold.risk == pytest.approx(0.025, abs=0.005)
    assert "any hand" in bold.note and "The risk" in str(bold)


@pytest.mark.parametrize("against", ["any", {"7 7 8": 1, "A K K": 2, "8 A K": 0.5}])
def test_the_range_is_the_weights_times_the_chance_of_the_deal(against):
    expected = Counter()
    for (first, second), chance in oracle.deals(SMALL).items():
        if second == ("8", "A", "A"):
            hand = " ".join(first)
            expected[hand] += chance * (1 if against == "any" else against.get(hand, 0))
    why = truc.explain("8 A A", "raise", rules=SMALL, against=against)
    assert why.opponent == pytest.approx(
        {h: p / expected.total() for h, p in expected.items() if p}
    )


@pytest.mark.slow
def test_the_risk_is_what_a_brute_force_best_response_gains():
    solution, payoff = truc.solution_at((0, 0), rules=SMALL), oracle.payoff_rule(SMALL, (0, 0))

    adviser, question = solution._read("7 8 A", "reste", resolve=True, against="any")
    active = adviser.look_up(*question).active

    @functools.cache
    def policy(hand, history):
        if history[:1] != ("reste",):
            return solution.advise(hand, history, resolve=False).probabilities
        # The whole strategy that was solved for the reste, as its later steps are not public.
        position = read_position(hand, history, SMALL, (0, 0))
        lookup = adviser.look_up(position, resolve=False)
        lookup = lookup._replace(active=active, node=active.strategy.node(history))
        return adviser.mix_and_values(position, lookup)[0]

    gain = oracle.best_response(SMALL, (0, 0), 0, policy, payoff, redeal=False) - solution.upper
    assert solution.advise("7 8 A", "reste", against="any").risk == pytest.approx(gain, abs=1e-4)
    assert gain > 0.005


def test_against_one_known_hand_the_answer_is_that_of_open_cards():
    for hand in "7 7 K", "8 K K":
        advice = truc.advise(hand, "reste", rules=SMALL, against={"8 A A": 1})
        state = Round.of(("8 A A", hand), rules=SMALL).after("reste").after("accept")
        assert advice.best == ("accept" if oracle.forces(state, 1) else "concede")


def test_hands_may_be_typed_and_given_as_dealt_or_as_held(cli):
    asked = functools.partial(truc.advise, "7 8 A", "K", rules=SMALL)
    assert asked(against={"K 7 8": 1, "k k a": 2}) == asked(against="7 8: 2, A K: 4")
    flags = "--ranks", 4, "--copies", 2, "--target", 3, "--hand", "7 8 A", "--history", "K"
    printed = cli("truc", "advise", *flags, "--against", "7 8, A K: 2", "--json").json
    assert printed["risk"] == asked(against={"7 8": 1, "A K": 2}).risk


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"against": "anything"}, "must be 'any', or hands with weights"),
        ({"against": {}}, "must be 'any'"),
        ({"against": {"7 8 A": 1}}, "the opponent has played K"),
        ({"against": "7,7,8"}, "spaces between cards and commas between hands"),
        ({"against": {"7": 1}}, "give the opponent's 3 cards, or the 2"),
        ({"against": {"7 8": -1}}, "weight of '7 8' must be a number"),
        ({"against": "7 8: often"}, "must be a number, not 'often'"),
        ({"against": {"7 8": 1, "8 7 K": 1}}, "twice"),
        ({"against": {"A A": 1}}, "no weight to any hand that the unseen cards could make"),
        ({"against": "any", "resolve": False}, "cannot go with resolve=False"),
        ({"resolve": "no"}, "resolve must be"),
    ],
)
def test_bad_hands_and_weights_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        truc.advise("7 8 A", "K", rules=SMALL, **options)


@pytest.mark.slow
def test_the_reasons_for_an_answer_to_a_bet_agree_with_the_advice(tiny):
    solution, bets = tiny, 0
    for state in oracle.unfinished(Round.of(("7 8 A", "8 8 A"), (0, 1), TINY)):
        why, values = solution.explain(state.view()), solution.advise(state.view()).values
        for rank, chance in why.ranks.items():
            assert chance == pytest.approx(sum(p for h, p in why.opponent.items() if rank in h))
        assert (why.call_chance is None) == ("accept" not in values)
        if why.call_chance is not None and abs(values["accept"] - values["concede"]) > 1e-6:
            assert (why.call_chance > why.break_even_with_bets) == (
                values["accept"] > values["concede"]
            )
            bets += 1
    assert bets > 50


def test_pot_odds_and_bluffs_are_those_of_the_cards():
    solution = truc.solve_points(rules=SMALL)
    why = solution.explain("8 A K", "raise")
    assert why.break_even == 0.25  # One point is lost by conceding, and two are then at stake.
    bluffs = [p for hand, p in why.opponent.items() if solution.explain(hand).bet == "bluff"]
    assert why.bluff_chance == pytest.approx(sum(bluffs))
    assert 0 < why.bluff_chance < 1
