"""Habits, rules of thumb and limited exploits, against brute force on the plain engine."""

import functools
import itertools
import random
from pathlib import Path

import numpy as np
import pytest
import truc_oracle as oracle
from truc_oracle import TINY

import cardsolve
from cardsolve import InputError, truc
from cardsolve.truc._habits.habit import as_advice
from cardsolve.truc._habits.parser import parse_habit
from cardsolve.truc._study.rules_of_thumb import shipped_lists

RULES, SCORE = TINY, (0, 0)
FLAGS = "--ranks", 3, "--copies", 3, "--target", 3
PAYOFF = oracle.payoff_rule(RULES, SCORE)
TIMID = "concedes to any bet without a pair of 7s"


@pytest.fixture(scope="module")
def base():
    return truc.solution_at(SCORE, rules=RULES)


@functools.cache
def every_position():
    """By the hand of the player to act and the history, a round that stands so."""
    starts = (truc.Round.of(hands, SCORE, RULES) for hands in oracle.deals(RULES))
    return {(s.hands[s.seat], s.history): s for start in starts for s in oracle.unfinished(start)}


def bot_of(base, habits):
    bot = truc.Bot(base, habits=habits, resolve=False)
    mix = functools.cache(bot.probabilities)
    return lambda state: mix(state.view())


def guaranteed(seat, function):
    """What a seat is sure of by following a function of the round."""

    def policy(hand, history):
        return function(every_position()[hand, history])

    value = oracle.best_response(RULES, SCORE, 1 - seat, policy, PAYOFF, redeal=False)
    return 1 - value if seat else value


def expected(*players):
    """The non-dealer's value, when each seat follows a function of the round."""

    def value(state):
        if state.over:
            return PAYOFF(state)
        mix = players[state.seat](state).items()
        return sum(chance * value(state.after(action)) for action, chance in mix if chance)

    deals = oracle.deals(RULES).items()
    return sum(chance * value(truc.Round.of(hands, SCORE, RULES)) for hands, chance in deals)


def advised_by(solution):
    mix = functools.cache(lambda view: solution.advise(view).probabilities)
    return lambda state: mix(state.view())


def costs(base, function):
    return {
        "non-dealer": base.value - guaranteed(0, function),
        "dealer": 1 - base.value - guaranteed(1, function),
    }


def sure_of(state, winner):
    """Whether `winner` forces the round with any cards that the other seat might still hold."""
    seat = state.seat
    hands = itertools.combinations_with_replacement(oracle.RANKS[:3], len(state.hands[1 - seat]))

    def forced(situation, held):
        if situation.over:
            return situation.winner == winner
        due, lines = situation.due, []
        for at, card in enumerate(held[due]):
            left = held[due][:at] + held[due][at + 1 :]
            lines.append(forced(situation.after(card), held | {due: left}))
        return any(lines) if due == winner else all(lines)

    called = state._situation.after("accept")
    return all(forced(called, {seat: state.hands[seat], 1 - seat: hand}) for hand in hands)


def test_the_cost_of_rules_is_that_of_following_them_on_the_plain_engine(base):
    def follow(state):
        hand, lead = state.hands[state.seat], state._situation.lead
        if "accept" in state.actions():
            if sure_of(state, state.seat) or sure_of(state, 1 - state.seat):
                return {"accept" if sure_of(state, state.seat) else "concede": 1}
            chance = 1 / 3 if state.history[-1] == "raise" and len(set(hand)) < len(hand) else 0
            return {"accept": chance, "concede": 1 - chance}
        chance = 0.25 if "raise" in state.actions() and "7" in hand else 0
        if lead:
            winners = [card for card in hand if oracle.RANKS.index(card) < oracle.RANKS.index(lead)]
            card = winners[-1] if winners else lead if lead in hand else hand[-1]
        else:
            card = hand[1] if len(hand) == 3 else hand[0]
        return {"raise": chance, card: 1 - chance}

    own = "raises 25% of the time with a 7", "calls a raise one time in three with a pair"
    found = truc.rules_of_thumb(base, [*own, "leads his middle card"])
    assert found.rules[0] == "Raise one time in four with a 7."
    assert found.cost == pytest.approx(costs(base, follow), abs=1e-6)
    never_bluffs = costs(base, bot_of(base, "never bluffs"))
    assert [*found.compared.values()][-1] == pytest.approx(never_bluffs, abs=1e-6)


@pytest.mark.slow
def test_fitted_rules_cost_what_they_say_and_less_than_plain_play(base, cli, tmp_path):
    with np.errstate(all="raise"):  # As a host may set it.
        found = truc.rules_of_thumb(base, 2)
    assert found.cost == pytest.approx(costs(base, bot_of(base, found.habits)), abs=1e-6)
    plain = found.compared["No rules, just the unnumbered lines"]
    assert len(found.rules) == 2 and sum(found.cost.values()) < 0.9 * sum(plain.values())

    own = [word for rule in found.rules for word in ("--habit", rule)]
    assert cli("truc", "sheet", *FLAGS, *own).out == f"{found}\n"
    assert cli("truc", "sheet", *FLAGS, *own, "--out", tmp_path / "rules.html").status == 0
    assert all(rule in (tmp_path / "rules.html").read_text() for rule in found.rules)
    assert "either --rules" in cli("truc", "sheet", *FLAGS, *own, "--rules", 5).err
    assert "from 1 to 50" in cli("truc", "sheet", *FLAGS, "--rules", 0).err


def test_the_shipped_lists_are_in_standard_words():
    for size, rules in shipped_lists().items():
        assert size / 2 < len(rules) <= size
        assert [as_advice(parse_habit(rule)) for rule in rules] == rules


@pytest.mark.slow
def test_the_shipped_lists_cost_less_as_they_grow(love_all):
    dozen = truc.rules_of_thumb(love_all)
    five, most, none, never_bluffing, _ = (sum(cost.values()) for cost in dozen.compared.values())
    assert most < sum(dozen.cost.values()) < five < none < never_bluffing


@pytest.mark.parametrize(
    "habits",
    [
        ["says mon reste 30% of the time with a weak hand", "never calls a raise"],
        ["leads his lowest card half the time", "only raises with a pair", "never spoils"],
    ],
)
def test_an_exploit_is_the_best_response_to_the_bot_with_those_habits(base, habits):
    found = truc.exploit(base, habits, seat="dealer", adapts=False, changes=0)
    assert found.value == pytest.approx(1 - guaranteed(1, bot_of(base, habits)), abs=1e-6)


def test_an_exploits_advice_tells_a_raise_for_the_game_from_mon_reste(base):
    found = truc.exploit(base, "always raises", seat="dealer", adapts=False, changes=0)
    assert expected(*[advised_by(found.solution)] * 2) == pytest.approx(found.value, abs=1e-6)


def test_a_frequency_holds_for_a_bot_and_for_a_player_who_adapts(base):
    habits = "raises 30% of the time", "leads his lowest card half the time"
    adapting = truc.exploit(base, habits, seat="non-dealer", exploitability=1e-3, changes=0)
    assert adapting.upper - adapting.lower <= 2e-3
    view = truc.Round.of(("7 8 A", "7 8 A"), SCORE, RULES).view()
    bot = truc.Bot(base, habits=habits)
    for mix in bot.probabilities(view), adapting.solution.advise(view).probabilities:
        assert mix["raise"] == pytest.approx(0.3, abs=1e-3)
        assert mix["A"] == pytest.approx(mix["7"] + mix["8"], abs=1e-3)


def test_a_bot_with_a_whole_games_policy_keeps_its_habits():
    policy = cardsolve.load(Path(__file__).parents[2] / "samples" / "truc-game-v1.zip")
    view = truc.Round.shuffled(random.Random(0), (0, 0), policy.rules).view()
    assert truc.Bot(policy, habits=["never bets", "leads low"])(view) == view.hand[-1]
    with pytest.raises(InputError, match="never applies, since the pack has only"):
        truc.Bot(policy, habits="raises with a 9")


@pytest.mark.slow
def test_the_changes_earn_and_risk_what_they_say(base):
    found = truc.exploit(base, TIMID, seat="dealer", adapts=False)
    assert 0.5 < found.changes_share == pytest.approx(found.changes_gain / found.gain)
    adapting = truc.exploit(base, TIMID, seat="dealer", exploitability=0.01)
    assert adapting.changes_gain == pytest.approx(found.changes_gain, abs=1e-3)
    assert min(found.changes.values()) > 0
    changed = bot_of(base, list(found.changes))
    assert found.changes_gain == pytest.approx(
        expected(changed, bot_of(base, TIMID)) - base.value, abs=1e-6
    )
    assert found.changes_risk == pytest.approx(base.value - guaranteed(0, changed), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("adapts", [False, True])
def test_a_limit_on_risk_is_kept_and_beats_mixing_with_the_equilibrium(base, adapts):
    asked = {"seat": "dealer", "adapts": adapts, "exploitability": 2e-4}
    bold = truc.exploit(base, TIMID, changes=0, **asked)
    limit = bold.risk / 10
    found = truc.exploit(base, TIMID, max_risk=limit, changes=1, **asked)
    assert bold.gain / 10 < found.gain < bold.gain
    assert found.upper - found.value <= max(0.055 * found.gain, 5e-4)
    advised = guaranteed(0, advised_by(found.solution))
    assert base.value - advised == pytest.approx(found.risk, abs=1e-6)
    assert max(found.risk, found.changes_risk) <= limit


@pytest.mark.slow
def test_the_most_gain_within_a_risk_equals_a_linear_program(base):
    limit, timid = 0.005, bot_of(base, TIMID)
    found = truc.exploit(base, TIMID, seat="dealer", adapts=False, max_risk=limit, changes=0)
    exact = oracle.linear_program_value(RULES, SCORE, False, (timid, base.value - limit))
    assert found.value - 1e-6 <= exact <= found.upper + 1e-6
    assert exact - found.value <= 0.055 * found.gain


@pytest.mark.parametrize(("limit", "message"), [(5, "give 0.05"), (0, "allow more"), (-1, "max_")])
def test_an_absurd_limit_is_refused(base, limit, message):
    with pytest.raises(InputError, match=message):
        truc.exploit(base, TIMID, seat="dealer", max_risk=limit)


@pytest.mark.slow
def test_the_command_advises_from_a_saved_exploit(cli, tmp_path):
    path, lock = tmp_path / "timid.zip", ("--seat", "dealer", "--lock", TIMID, "--best-response")
    lock += "--exploitability", 1e-3, "--changes", 0
    found = cli("truc", "exploit", *FLAGS, *lock, "--max-risk", 0.01, "--out", path, "--json").json
    assert 0.009 < found["risk"] <= 0.01
    asked = "truc", "advise", "--hand", "8 A A", "--base", path
    assert cli(*asked).out == f"{cardsolve.load(path).advise('8 A A')}\n"
    assert cli(*asked, "--why", "--json").json["why"]["bet"] == "bluff"
    assert "holds its own score" in cli(*asked, "--me", 1).err


@pytest.mark.slow
def test_a_pasted_list_of_habits_serves_wherever_habits_do(base):
    plain = ["never bluffs", "raises with a 7"]
    pasted = "- never bluffs\n\n- “raises with a 7”\n"
    gains = [truc.exploit(base, each, seat="dealer", adapts=False).gain for each in (pasted, plain)]
    assert gains[0] == gains[1]
    assert truc.rules_of_thumb(base, pasted).rules == truc.rules_of_thumb(base, plain).rules
    assert len(truc.Bot(habits=pasted)._habits) == 2
