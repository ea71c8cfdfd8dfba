"""Endings with hidden cards, against linear programs and best responses on the rules engine."""

import pickle
import random
from dataclasses import replace

import pytest
from piquet_oracle import au_cent, ending, payoff, pique_ending, reference

import cardsolve
from cardsolve import InputError, piquet
from cardsolve.piquet._advice import ending as solving
from cardsolve.piquet._advice.ending import question_of
from cardsolve.piquet._blueprint.beliefs import declarations_heard, position_of
from cardsolve.piquet._blueprint.equity import stakes_in_play, stakes_under
from cardsolve.piquet._hidden import subgame as building
from cardsolve.piquet._hidden.abstraction import EXACT, whole_game
from cardsolve.piquet._hidden.solution import Solution
from cardsolve.piquet._rules.forms import TWO_HAND
from cardsolve.piquet._rules.pack import PACK, in_order, without
from cardsolve.piquet._rules.tricks import finished_tricks

GUESS = {"AS 7H": 1, "AS 7D": 1}, {"8H 8D": 1}


class HiddenEnding:
    """The rest of a deal for the general solver, with each hand drawn from a range."""

    def __init__(self, deal, ranges):
        self.deal, self.ranges = deal, ranges

    def start(self):
        return None

    def turn(self, deal):
        if deal is None:
            elder, younger = ({h: w / sum(r.values()) for h, w in r.items()} for r in self.ranges)
            return cardsolve.Chance(
                {f"{a}|{b}": p * q for a, p in elder.items() for b, q in younger.items()}
            )
        if deal.over:
            count = self.deal.count
            return cardsolve.End(payoff(deal) - (count.elder - count.younger) * (not deal.standing))
        since = " ".join(deal.played[len(self.deal.played) :])
        return cardsolve.Decision(
            deal.seat, f"{' '.join(deal.hand(deal.seat))}|{since}", deal.actions()
        )

    def after(self, deal, move):
        if deal is not None:
            return replace(deal, played=(*deal.played, move))
        dealt = tuple(in_order(hand.split()) for hand in move.split("|"))
        return replace(self.deal, dealt=dealt, talon=(), discards=((), ()))

    def solved(self, **how):
        deal, count = self.deal, self.deal.count
        won = sum(trick.winner == 0 for trick in finished_tricks(TWO_HAND, deal.played))
        if deal.standing:
            how["totals"] = deal.standing.elder + count.elder, deal.standing.younger + count.younger
        if not count.younger:
            how["counted"] = count.elder
        return piquet.solve_ending(*self.ranges, leader=deal.seat, elder_tricks=won, **how)


def hidden(deal, seed, hands=4):
    """Each seat may hold some of the cards that are out of play, in place of its own."""
    rng = random.Random(seed)
    spare = rng.sample(without(PACK, deal.played, deal.hand(0), deal.hand(1)), 6)
    pools = [[*deal.hand(seat), *spare[seat::2]] for seat in (0, 1)]
    size = len(deal.hand(0))
    return HiddenEnding(
        deal,
        [
            {" ".join(in_order(rng.sample(pool, size))): rng.randint(1, 9) for _ in range(hands)}
            for pool in pools
        ],
    )


def near_the_rubicon(deal):
    """The same deal as the last of a partie, with both totals a few points short of 100."""
    totals = (max(0, 95 - count) for count in (deal.count.elder, deal.count.younger + 2))
    return replace(deal, standing=piquet.Standing(*totals, 1))


KINDS = {
    "points": lambda seed: ending(seed, 3),
    "settlement": lambda seed: near_the_rubicon(ending(seed, 3)),
    "pique": lambda seed: pique_ending(seed, 3),
    "pique and settlement": lambda seed: near_the_rubicon(pique_ending(seed, 3)),
}


def test_values_equal_the_reference():
    found = reference("piquet-endings.json")
    for each in found["endings"]:
        given = {name: each[name] for name in ("elder", "younger", "leader", "elder_tricks")}
        solved = piquet.solve_ending(**given, exploitability=5e-4)
        assert solved.value == pytest.approx(each["value"], abs=found["tolerance"])
        assert solved.upper - solved.lower <= 1e-3


@pytest.mark.parametrize("kind", KINDS)
def test_bounds_hold_the_value_of_a_linear_program(kind):
    guesses = 0
    for seed in range(5):
        game = hidden(KINDS[kind](seed), seed)
        exact, solved = cardsolve.solve(game, algorithm="lp").value, game.solved()
        assert solved.lower - 1e-6 <= exact <= solved.upper + 1e-6
        assert solved.lower - 1e-9 <= solved.value <= solved.upper + 1e-9
        assert solved.exploitability <= 1e-3
        guesses += abs(exact - with_open_hands(game)) > 0.01
    assert guesses  # Or hidden cards were never put to the test.


@pytest.mark.slow
def test_au_cent_bounds_hold_the_value_of_a_linear_program():
    undecided = 0
    for seed in range(30):
        rng = random.Random(seed)
        deal = au_cent(ending(seed, 3), rng.randint(1, 5), rng.randint(1, 5))
        game, view = hidden(deal, seed), deal.view()
        at = position_of(view, declarations_heard(view))[0]._replace(elder=0, younger=0)
        state = (
            question_of(*game.ranges, at.leader, at.won, None, None)._replace(position=at).state()
        )
        stakes = stakes_in_play(stakes_under(deal.rules, deal.standing, None), [at])
        solved = Solution(whole_game(state, stakes, building.NO_LIMITS, EXACT)).certified
        exact = cardsolve.solve(game, algorithm="lp").value
        assert solved.lower - 1e-4 <= exact <= solved.upper + 1e-4 < solved.lower + 0.1
        undecided += abs(exact) < 49
    assert undecided > 5  # Or the result was seldom in doubt.


def with_open_hands(game):
    elder, younger = game.ranges
    values = [
        p * q * HiddenEnding(game.deal, [{first: 1}, {second: 1}]).solved().value
        for first, p in elder.items()
        for second, q in younger.items()
    ]
    return sum(values) / sum(elder.values()) / sum(younger.values())


def advised_policy(game, solved):
    """The advice at every position, though it follows any number of slips."""
    policy = [{}, {}]

    def visit(deal):
        turn = game.turn(deal)
        if isinstance(turn, cardsolve.Decision):
            mixes, actions = policy[turn.player], turn.actions
            if turn.information not in mixes:
                mixes[turn.information] = {actions[0]: 1}
                if len(actions) > 1:
                    mixes[turn.information] = solved.advise(
                        *turn.information.split("|")
                    ).probabilities
            for card in actions:
                visit(game.after(deal, card))

    for hands in game.turn(None).outcomes:
        visit(game.after(None, hands))
    return policy


def reference_game(number):
    each = reference("piquet-endings.json")["endings"][number]
    ranges = [dict(list(each[seat].items())[:3]) for seat in ("elder", "younger")]
    held = " ".join([*ranges[0], *ranges[1]]).split()
    rng, seat = random.Random(0), each["leader"] == "younger"
    while True:  # Any earlier tricks will do, if they leave the right lead and count of tricks.
        played = tuple(rng.sample(without(PACK, held), 16))
        tricks = finished_tricks(TWO_HAND, played)
        if tricks[-1].winner == seat and sum(t.winner == 0 for t in tricks) == each["elder_tricks"]:
            return HiddenEnding(replace(ending(0, 4), played=played), ranges)


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param("points", marks=pytest.mark.slow),
        pytest.param("settlement", marks=pytest.mark.slow),
        pytest.param("pique", marks=pytest.mark.slow),
        "pique and settlement",
    ],
)
def test_advice_stays_safe_when_each_card_is_solved_again(kind):
    for seed in range(2):
        game = hidden(KINDS[kind](seed), seed)
        solved = game.solved()
        grade = cardsolve.grade(game, advised_policy(game, solved))
        assert grade.exploitability < (0.1 if "settlement" in kind else 0.01)
        assert grade.value == pytest.approx(solved.value, abs=0.1 if "settlement" in kind else 0.01)


@pytest.mark.slow
def test_advice_stays_safe_where_both_sides_must_mix():
    game = reference_game(2)
    assert cardsolve.grade(game, advised_policy(game, game.solved())).exploitability < 0.01


def test_the_table_is_the_advice_and_its_values_give_the_endings():
    solved = piquet.solve_ending(
        {"AS JS TS TH": 335, "AS TS TH 8H": 191, "AS TS 8S TH": 168},
        {"KS QS KH QH": 838, "KS QS 9S KH": 58, "KS KH QH 9H": 41},
        elder_tricks=6,
    )
    rows = solved.table().to_pylist()
    first = [row for row in rows if not row["played"]]
    mean = sum(row["reach"] * row["probability"] * row["value"] for row in first)
    assert mean == pytest.approx(solved.value, abs=0.003)
    for depth in range(6):  # Every deal passes through one position of each depth.
        level = [row for row in rows if len(row["played"].split()) == depth]
        assert sum(row["reach"] * row["probability"] for row in level) == pytest.approx(1, abs=0.01)
    for row in rows[::7]:
        advice = solved.advise(row["hand"], row["played"])
        assert (advice.seat, advice.method) == (row["seat"], "exact")
        assert advice.probabilities[row["card"]] == pytest.approx(row["probability"])
        assert advice.values[row["card"]] == row["value"]
        assert advice.values[advice.best] > max(advice.values.values()) - 0.1


def test_a_guess_for_the_capot_is_worth_half_of_it():
    solved = piquet.solve_ending(*GUESS, elder_tricks=10)
    assert solved.value == pytest.approx((43 + 10) / 2)
    guess = solved.advise("8H 8D", "AS").options[0]
    assert (guess.value, guess.worst, guess.most) == pytest.approx((-26.5, -43, -10), abs=0.02)
    copy = pickle.loads(pickle.dumps(solved))
    assert copy.advise("AS 7H") == solved.advise("AS 7H")


def test_known_hands_have_their_open_hand_value_at_any_size():
    deal = ending(3, 12)
    solved = piquet.solve_ending(deal.hand(0), deal.hand(1))
    assert solved.value == piquet.open_hand_value(deal.hand(0), deal.hand(1))


def test_a_hand_that_is_listed_twice_has_both_weights():
    twice = piquet.solve_ending(
        {"AS 7H": 1, "7h as": 2, "AS 7D": 1, "AS 7C": 0}, "8H 8D", elder_tricks=10
    )
    opponent = twice.advise("8H 8D", "AS").opponent
    assert opponent == pytest.approx({"7H": 0.75, "7D": 0.25}, abs=1e-3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"younger": {"8H 7D": 1}}, "7D is in both ranges"),
        ({"younger": {"8H 8D 8C": 1}}, "the hands have 2 and 3 cards"),
        ({"younger": {}}, "Younger's range needs a hand"),
        ({"younger": {"8H 8D": -1}}, "the weight of 8H 8D"),
        ({"elder_tricks": 11}, "with 2 cards left, Elder's tricks"),
        ({"leader": "younger"}, "Younger cannot be on lead"),
        ({"elder_tricks": 9, "counted": 20}, "no pique is in reach"),
        ({"totals": 90}, "totals are Elder's and Younger's"),
        ({"exploitability": 1e-12}, "finer than"),
    ],
)
def test_a_bad_ending_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        piquet.solve_ending(
            **{"elder": GUESS[0], "younger": GUESS[1], "elder_tricks": 10} | changes
        )


@pytest.mark.parametrize(
    ("hand", "played", "message"),
    [
        ("8H 8D", "", "Elder is to play, and no hand of his range has 8H 8D left"),
        ("8H 8D", "KS", "no hand of Elder's can play KS"),
        ("AS", "7H 8D", "no hand of Younger's can play 8D"),
        ("AS", "AS 8H 7H 8D", "the ending is over"),
    ],
)
def test_advice_on_an_impossible_position_is_refused(hand, played, message):
    with pytest.raises(InputError, match=message):
        piquet.solve_ending(*GUESS, elder_tricks=10).advise(hand, played)


def test_an_ending_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(building, "_FIRST_ROOM", 64)
    for limits in solving._LIMITS._replace(work=500), solving._LIMITS._replace(room=1):
        monkeypatch.setattr(solving, "_LIMITS", limits)
        with pytest.raises(
            InputError, match="6 cards a side, with 4 and 4 hands, is too"
        ) as refusal:
            hidden(ending(1, 6), 1).solved()
        assert f"{limits.work:,.0f} open-hand values, or {limits.room:,} rows" in str(refusal.value)


def test_pausing_a_tree_to_make_room_changes_nothing(monkeypatch):
    game = hidden(ending(5, 5), 5)
    whole = game.solved()
    monkeypatch.setattr(building, "_FIRST_ROOM", 2)
    monkeypatch.setattr(building, "_STRIDE", 7)
    paused = game.solved()
    assert (paused.lower, paused.upper) == (whole.lower, whole.upper)
