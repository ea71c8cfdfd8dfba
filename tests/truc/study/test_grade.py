import functools
import random

import pytest
import truc_oracle as oracle
from truc_oracle import SMALL

from cardsolve import CardsolveError, truc
from cardsolve.truc import Round, Rules

EDITS = (
    "hand,history,action,probability\n[7 7 8],[raise],accept,0.25\n[7 7 8],[raise],concede,0.75\n"
)


@pytest.fixture(scope="module")
def base():
    return truc.solution_at((0, 1), rules=SMALL)


@pytest.mark.parametrize(("rules", "score"), [(Rules(2, 4), None), (Rules(2, 5, 3), (0, 1))])
def test_a_random_function_with_redeals_grades_as_brute_force_says(rules, score):
    @functools.cache
    def function(view):
        rng = random.Random(repr(view))
        weights = [rng.random() ** 3 + 0.01 for _ in view.actions]
        return {a: w / sum(weights) for a, w in zip(view.actions, weights, strict=True)}

    @functools.cache
    def policy(hand, history):
        situation = Round.deal(random.Random(0), score, rules)._situation
        situation = functools.reduce(type(situation).after, history, situation)
        return function(
            truc.View(rules, score, situation.seat, hand, history, situation.actions(hand))
        )

    solution = truc.solution_at(score, rules=rules) if score else truc.solve_points(rules=rules)
    graded, payoff = truc.grade(function, solution), oracle.payoff_rule(rules, score)
    upper, lower = (oracle.best_response(rules, score, seat, policy, payoff) for seat in (0, 1))
    assert (graded.lower, graded.upper) == pytest.approx((lower, upper), abs=1e-6)
    assert [leak.cost for leak in graded.costliest] == sorted(
        leak.cost for leak in graded.costliest
    )[::-1]


@pytest.mark.parametrize("suffix", ["csv", "parquet", "json"])
def test_a_full_table_read_back_has_the_reported_exploitability(base, suffix, tmp_path):
    base.export(tmp_path / f"all.{suffix}", min_reach=0)
    poor = truc.solve((0, 1), rules=SMALL, iterations=1)
    graded = truc.grade(tmp_path / f"all.{suffix}", poor)
    assert (graded.lower, graded.upper) == pytest.approx((base.lower, base.upper), abs=1e-12)


def test_missing_rows_come_from_the_base_and_a_blunder_is_the_costliest(base, tmp_path):
    assert truc.grade(base.table(0.01).to_pandas(), base).lower == pytest.approx(base.lower)
    (tmp_path / "edits.csv").write_text(EDITS)
    graded = truc.grade(tmp_path / "edits.csv", base)
    assert graded.lower == pytest.approx(base.lower)
    assert graded.upper > base.upper + 5e-4
    (leak,) = graded.costliest
    assert leak[:4] == ("dealer", "7 7 8", "raise", "accept")
    assert leak.cost >= graded.upper - base.upper


@pytest.mark.parametrize(
    "data",
    [
        EDITS.encode("utf-8-sig"),
        EDITS.replace("\n", "\r\n").encode("utf-16"),
        ("Stratégie\n\n" + EDITS.replace(",", ";").replace(".", ",") + ";;;\n\n").encode("cp1252"),
        EDITS.replace(",", "\t").replace("0.25", "25%").replace("0.75", "75 %").upper().encode(),
    ],
)
def test_a_spreadsheets_forms_read_alike(base, data, tmp_path):
    (tmp_path / "plain.csv").write_text(EDITS)
    (tmp_path / "saved.csv").write_bytes(data)
    assert truc.grade(tmp_path / "saved.csv", base) == truc.grade(tmp_path / "plain.csv", base)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.75", "0.5", "row 2 .* do not sum to 1"),
        ("0.75", "most", "row 3 .* is not a probability"),
        ("concede", "accept", "row 3 .* repeats"),
        ("concede", "7", "row 3 .* '7' is not legal .* legal: accept, concede"),
        ("[raise],concede", "[accept],concede", "row 3 .* answers no bet"),
        ("[7 7 8],[raise],concede", "07/07/2008,[raise],concede", "row 3 .* is not a card"),
        ("probability", "chance", "has no header"),
    ],
)
def test_a_bad_table_is_refused_by_row(base, old, new, message, tmp_path):
    (tmp_path / "bad.csv").write_text(EDITS.replace(old, new))
    with pytest.raises(CardsolveError, match=message):
        truc.grade(tmp_path / "bad.csv", base)


def test_the_cheat_sheets_cost_is_that_of_following_its_letters(base):
    sheet, words = (
        truc.cheat_sheet(base),
        {"r": "raise", "m": "reste", "y": "accept", "n": "concede"},
    )

    @functools.cache
    def policy(hand, history):
        match history:
            case ():
                column = "non-dealer", "lead"
            case ("raise" | "reste" as bet,):
                column = "dealer", "?m" if bet == "reste" else "?r"
            case (lead,) if lead != "propose":
                column = "dealer", lead
            case (lead, "raise" | "reste" as bet):
                column, hand = ("non-dealer", "?m" if bet == "reste" else "?r"), (*hand, lead)
            case _:
                return base.advise(hand, history, resolve=False).probabilities
        cell = sheet.cells[" ".join(sorted(hand, key=oracle.RANKS.index))][
            sheet.columns.index(column)
        ]
        return {words.get(letter, letter): cell.count(letter) / len(cell) for letter in cell}

    game = SMALL, (0, 1)
    upper, lower = (
        oracle.best_response(*game, seat, policy, oracle.payoff_rule(*game), redeal=False)
        for seat in (0, 1)
    )
    expected = {"non-dealer": base.value - lower, "dealer": upper - base.value}
    assert sheet.cost == pytest.approx(expected, abs=1e-6)
