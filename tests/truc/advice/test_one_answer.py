"""Tables, the sheet, the report, bots and the whole game's file all give the advice."""

import functools

import pytest
import truc_oracle as oracle
from truc_oracle import SMALL

from cardsolve import truc
from cardsolve.truc import Round, Rules
from cardsolve.truc._rules.rules import PLACES


def in_first_trick(history):
    return sum(word in PLACES for word in history) < 2 and "propose" not in history


def first_trick_views(rules, score):
    states = (s for h in oracle.deals(rules) for s in oracle.unfinished(Round.of(h, score, rules)))
    return {state.view() for state in states if in_first_trick(state.history)}


@pytest.mark.parametrize(
    ("hand", "history", "me", "opponent"),
    [("7 Q J", "reste", 9, 6), ("T T", "7 7 8", 9, 6), ("7 K J", "reste", 0, 0)],
)
def test_no_action_is_advised_beside_a_better_one(hand, history, me, opponent):
    advice = truc.advise(hand, history, me=me, opponent=opponent)
    advised = [advice.values[a] for a, chance in advice.probabilities.items() if chance >= 0.001]
    assert max(advice.values.values()) - min(advised) <= 0.005


def test_a_pair_of_eights_and_an_ace_accept_an_opening_reste_everywhere():
    solution, advice = truc.solution_at((0, 0)), truc.advise("8 8 A", "reste")
    assert advice.probabilities["accept"] > 0.99
    assert advice.values["accept"] > advice.values["concede"]

    table = solution.table().to_pandas()
    rows = table[(table.hand == "8 8 A") & (table.history == "reste")]
    assert dict(zip(rows.action, rows.probability, strict=True)) == advice.probabilities
    assert dict(zip(rows.action, rows.value, strict=True)) == advice.values
    sheet = truc.cheat_sheet(solution)
    assert sheet.cells["8 8 A"][sheet.columns.index(("dealer", "?m"))] == "y"
    view = Round.of(("K Q J", "8 8 A")).after("reste").view()
    assert truc.Bot().probabilities(view) == advice.probabilities


@pytest.mark.parametrize("score", [(10, 8), (11, 6)])
def test_the_default_table_has_the_advice_for_the_whole_first_trick(score):
    solution = truc.solution_at(score)
    advise = functools.cache(solution.advise)
    rows = [row for row in solution.table().to_pylist() if in_first_trick(row["history"].split())]
    for row in rows:
        advice = advise(row["hand"], row["history"])
        assert row["probability"] == advice.probabilities[row["action"]]
        assert row["value"] == pytest.approx(advice.values[row["action"]], abs=1e-7)
    assert sum(row["guess"] for row in rows) > 1000


def test_the_sheet_is_the_advice_in_quarters_after_each_lead():
    solution = truc.solution_at((10, 8))
    words = {"r": "raise", "m": "reste", "y": "accept", "n": "concede"}
    sheet, divided = truc.cheat_sheet(solution), 0
    for hand, cells in sheet.cells.items():
        leads = [card for card in dict.fromkeys(cells[0]) if card in PLACES]
        for (seat, heading), cell in zip(sheet.columns, cells, strict=True):
            if cell == "-":
                continue
            histories = ["" if heading == "lead" else words.get(heading[-1], heading)]
            if seat == "non-dealer" and heading != "lead":
                histories = [f"{lead} {histories[0]}" for lead in leads]
            parts = cell.split("/") if "/" in cell else [cell] * len(histories)
            divided += "/" in cell
            for history, part in zip(histories, parts, strict=True):
                actions = [words.get(letter, letter) for letter in part]
                for action, chance in solution.advise(hand, history).probabilities.items():
                    assert abs(actions.count(action) / len(actions) - chance) < 0.25
    assert divided


def test_the_whole_games_file_has_the_advice_for_the_first_trick(tmp_path):
    rules = Rules(ranks=4, copies=2, target=2)
    whole = truc.write_policy(tmp_path / "game.zip", rules=rules)
    for score in (0, 0), (0, 1), (1, 0):
        for view in first_trick_views(rules, score):
            advice = truc.advise(view)
            assert whole.probabilities(view) == pytest.approx(advice.probabilities, abs=0.005)


@pytest.mark.parametrize(("score", "rules"), [((8, 10), Rules()), ((0, 1), SMALL)])
def test_solve_gives_the_round_that_advice_uses(score, rules):
    fresh, advised = truc.solve(score, rules=rules), truc.solution_at(score, rules=rules)
    assert (fresh.lower, fresh.upper) == (advised.lower, advised.upper)
    assert all((a == b).all() for a, b in zip(fresh._by_seat, advised._by_seat, strict=True))


@pytest.mark.parametrize("score", [(10, 8), (11, 6), pytest.param((0, 0), marks=pytest.mark.slow)])
def test_the_advised_policy_is_hardly_more_exploitable_than_the_stored_one(score):
    solution = truc.solution_at(score)
    assert solution._advised.exploitability() <= 1.15 * solution.exploitability
