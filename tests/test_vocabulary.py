"""What a user learns on one game works on the other."""

import json
import random
import re
from pathlib import Path

import pytest
import truc_oracle
from hypothesis import given, strategies as st
from piquet_oracle import ending, random_deal
from truc_oracle import SMALL

import cardsolve
from cardsolve import InputError, piquet, truc

SAMPLES = Path(__file__).parent / "samples"
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
POSITION = "--hand", "7 A 9", "--history", "K", "--me", 8, "--opponent", 10


@pytest.mark.parametrize(
    ("game", "kind", "options", "how"),
    [
        (truc, truc.Round, {"rules": SMALL}, {}),
        (piquet, piquet.Deal, {"standing": (10, 20, 3)}, {"effort": 0.02}),
    ],
)
def test_one_program_plays_either_game(game, kind, options, how):
    rng, state = random.Random(1), kind.shuffled(random.Random(1), **options)
    while not state.over:
        view = state.view()
        assert (view.hand, view.actions) == (state.hand(state.seat), state.actions())
        assert view.to_act and not state.view(1 - state.seat).to_act
        with pytest.raises(InputError, match="turn"):
            game.advise(state.view(1 - state.seat))
        advice = game.advise(view, **how)
        assert advice.probabilities.keys() == advice.values.keys() <= {*state.actions()}
        assert sum(advice.probabilities.values()) == pytest.approx(1)
        assert advice.probabilities[advice.best] == max(advice.probabilities.values())
        assert advice.seat in advice.description.lower()
        assert sum(game.Bot(seed=0, **how).probabilities(view).values()) == pytest.approx(1)
        action = advice.sample(rng)
        state = state.after(action)
        assert state.history[-1] == action
    found = game.match("random", "random", pairs=5)
    assert (found.lower <= found.mean <= found.upper, found.pairs, bool(found.unit)) == (
        True,
        5,
        True,
    )


def test_a_round_takes_the_notation_that_the_manual_teaches():
    spelt = truc.Round.of(("7 a 10", "K♠K♥Q♦"))
    assert spelt == truc.Round.of((("7", "A", "T"), ("K", "K", "Q")))
    for action in "10", "Mon Reste", "call", "k":
        spelt = spelt.after(action)
    assert spelt.history == ("T", "reste", "accept", "K")
    with pytest.raises(InputError, match="one action at a time"):
        spelt.after("K 7")


def test_explain_takes_what_advise_takes():
    why, score = truc.solution_at((10, 8)).explain("7 A 9", "K"), {"me": 8, "opponent": 10}
    view = truc.Round.of(("KQJ", "7A9"), (10, 8)).after("K").view()
    assert truc.explain("7 A 9", "K", **score) == truc.explain(view) == why
    assert truc.explain(hand="7 A 9", history="K", **score) == why


def test_a_score_can_be_given_as_me_and_opponent(cli, tmp_path):
    own, quick = {"me": 70, "opponent": 82, "deals_left": 1}, {"effort": 0.02}
    advice = piquet.advise_discard(HAND, "younger", **own, **quick)
    assert advice == piquet.advise_discard(HAND, "younger", standing=(82, 70, 1), **quick)
    flags = "--me", 70, "--opponent", 82, "--deals-left", 1, "--effort", 0.02
    assert (
        cli("piquet", "discard", "--hand", HAND, "--seat", "younger", *flags).out == f"{advice}\n"
    )

    seat = f"younger: {HAND}\nelder takes: 5\n"
    (tmp_path / "a.txt").write_text(seat)
    (tmp_path / "b.txt").write_text(f"deal 6\nscore: me 70, opponent 82\n{seat}")
    assert piquet.read_view(tmp_path / "b.txt").standing == (82, 70, 1)
    assert cli("piquet", "advise", tmp_path / "a.txt", *flags).out == (
        f"{piquet.advise(tmp_path / 'b.txt', **quick)}\n"
    )

    lock = "truc", "exploit", "--seat", "non-dealer", "--lock", "never bluffs", "--best-response"
    lock += "--ranks", 3, "--copies", 2, "--target", 2
    mine = cli(*lock, "--me", 0, "--opponent", 1, "--json").json
    assert mine == cli(*lock, "--score", "1-0", "--json").json
    with pytest.raises(InputError, match="all three"):
        piquet.advise_discard(HAND, me=70)


def test_print_gives_what_the_command_prints(cli):
    seat = SAMPLES / "piquet-seat-v1.txt"
    for arguments, result in [
        (["truc", "advise", *POSITION], truc.advise("7 A 9", "K", me=8, opponent=10)),
        (["truc", "odds"], truc.odds()),
        (["piquet", "advise", seat], piquet.advise(seat)),
        (["piquet", "discard", "--hand", HAND], piquet.advise_discard(HAND)),
        (
            ["piquet", "open", "--leader", "AS", "--other", "7H", "--leader-tricks", 5],
            piquet.open_hand("AS", "7H", 5),
        ),
    ]:
        assert cli(*arguments).out == f"{result}\n"


def test_results_look_right_in_a_terminal_and_a_notebook():
    base = truc.solution_at((0, 1), rules=SMALL)
    results = [
        base,
        base.advise("7 8 A"),
        truc.solve_points(rules=SMALL).advise("7 8 A"),
        truc.odds(),
        truc.explain("7 A 9", "K", me=8, opponent=10),
        truc.exploit(base, "never bluffs", seat="dealer", adapts=False),
        truc.grade(lambda view: view.actions[0], base),
        truc.cheat_sheet(base),
        truc.match("random", "random", pairs=2),
        piquet.advise(ending(0, 11).view()),
        piquet.advise_discard(HAND, effort=0.02),
        piquet.open_hand("AS", "7H", 5),
        piquet.blueprint(),
        piquet.match("random", "random", pairs=2),
        random_deal(0).count,
        cardsolve.load(SAMPLES / "kuhn-v1.zip"),
        cardsolve.Grade(0.5, 0.25, 0.75, 0.25),
    ]
    for result in results:
        text, page = str(result), result._repr_html_()
        assert len(repr(result)) < 600, result
        assert "{" not in text
        figures = re.findall(r"\d+\.\d+", text)
        assert re.findall(r"\d+\.\d+", page) == figures
    assert "Points" in str(results[2]) and "Win chance" not in str(results[2])
    base = truc.solve_points(rules=truc.Rules(2, 3))
    base.unit = "<script>"
    assert "&lt;script&gt;" in base._repr_html_()


def there_and_back(state):
    text = state.to_json()
    assert type(state).from_json(text) == type(state).from_json(json.loads(text)) == state


@given(truc_oracle.positions(truc.Rules(alternate_raises=True), (3, 7)), st.integers(0, 1))
def test_a_round_and_its_views_go_to_json_and_back(state, seat):
    for each in state, state.view(seat), *map(state.after, state.actions()):
        there_and_back(each)


@given(st.integers(0, 10**6), st.integers(0, 36), st.integers(0, 1))
def test_a_deal_and_its_views_go_to_json_and_back(seed, steps, seat):
    deal = random_deal(seed, steps, standing=(10, 20, 3) if seed % 2 else None)
    for each in deal, deal.view(seat):
        there_and_back(each)


def test_games_and_special_states_go_to_json_and_back():
    for state in (
        truc.Game(SMALL, (1, 2), 0),
        truc.Rubber(SMALL, (1, 0)),
        truc.Round.of(("7A9", "KKQ"), None).after("propose").after("agree"),
        piquet.Partie(piquet.Rules(True), (70, 82), 5),
        piquet.Deal.of(*ending(0, 12).dealt).after("all"),
    ):
        there_and_back(state)


def test_states_of_version_1_open():
    lines = (SAMPLES / "states-v1.jsonl").read_text().splitlines()
    states = []
    for fields in map(json.loads, lines):
        _, game, kind = fields["format"].split(".")
        states.append(getattr(getattr(cardsolve, game), kind).from_json(fields))
    state, view, game, rubber, deal, seen, partie = states
    assert (state.hands, state.stake, view) == ((("7", "9"), ("K", "K", "Q")), 2, state.view())
    assert (game.points, rubber.games, partie.standing) == ((8, 10), (1, 0), (82, 70, 1))
    assert (len(deal.played), seen) == (4, deal.view())


def test_states_of_the_other_forms_open():
    lines = (SAMPLES / "states-of-other-forms-v1.jsonl").read_text().splitlines()
    kinds = [piquet.several.Deal, piquet.several.View, piquet.several.Game] * 2
    kinds += piquet.Sheet, piquet.Partie
    *states, sheet, partie = (k.from_json(line) for k, line in zip(kinds, lines, strict=True))
    for deal, view, game in states[:3], states[3:]:
        assert (len(deal.history), view, game.totals) == (26, deal.view(), deal.standing)
    assert (sheet.balances, partie.games) == ({"A": 19, "B": -50, "C": 31}, (1, 2))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"format": "cardsolve.piquet.Deal"},
            "not a stored truc.Round, but 'cardsolve.piquet.Deal'",
        ),
        ({"version": 2}, "upgrade cardsolve"),
        ({"history": ["K"]}, "'K' is not legal here"),
        ({"dealt": None}, "no hands"),
        ({"rules": {"colour": 1}}, "cannot be right"),
    ],
)
def test_json_that_cannot_be_right_is_refused(change, message):
    fields = json.loads(truc.Round.of(("7A9", "KKQ")).to_json())
    with pytest.raises(InputError, match=message):
        truc.Round.from_json(fields | change)


def test_the_plain_parts_need_no_numba(python):
    program = f"""
import random, sys
sys.modules["numba"] = None
import cardsolve
from cardsolve import piquet, truc
from cardsolve._cli import main

state = truc.Round.shuffled(random.Random(1), rules=truc.Rules(4, 2, 3))
policy = cardsolve.load({str(SAMPLES / "truc-game-v1.zip")!r})
assert truc.Bot(policy)(state.view()) in state.actions()
assert truc.match("never-bluff", "random", pairs=5).games == 10
for name in "truc", "kuhn", "piquet-blueprint":
    assert str(cardsolve.load({str(SAMPLES)!r} + f"/{{name}}-v1.zip"))
assert piquet.read_view({str(SAMPLES / "piquet-seat-v1.txt")!r}).actions
assert piquet.several.read_view({str(SAMPLES / "voleur-stopped-v1.txt")!r}).actions
main(["truc", "odds"])
"""
    assert "49.489%" in python("-c", program).out
