import collections
import functools
import random

import pytest
import truc_oracle as oracle
from truc_oracle import SMALL

from cardsolve import CardsolveError, truc
from cardsolve.truc import Rules
from cardsolve.truc._rules.situation import Situation

EDITS = (
    "hand,history,action,probability\n[7 7 8],[raise],accept,0.25\n[7 7 8],[raise],concede,0.75\n"
)


@pytest.fixture(scope="module")
def base():
    return truc.solution_at((0, 1), rules=SMALL)


@pytest.mark.parametrize(
    ("rules", "score"),
    [pytest.param(Rules(2, 4), None, marks=pytest.mark.slow), (Rules(2, 5, 3), (0, 1))],
)
def test_a_random_function_with_redeals_grades_as_brute_force_says(rules, score):
    @functools.cache
    def function(view):
        rng = random.Random(repr(view))
        weights = [rng.random() ** 3 + 0.01 for _ in view.actions]
        return {a: w / sum(weights) for a, w in zip(view.actions, weights, strict=True)}

    def policy(hand, history):
        situation = functools.reduce(Situation.after, history, Situation.opening(rules, score))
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
    assert graded.exploitability == pytest.approx(base._advised.exploitability(), abs=1e-12)
    assert graded.exploitability < 1.5 * base.exploitability
    assert graded.share == 1 and str(graded).startswith("Your policy makes all the decisions")


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "parquet", "json"])
def test_a_table_is_graded_at_its_own_score(suffix, tmp_path, cli):
    solution, path = truc.solution_at((11, 10)), tmp_path / f"policy.{suffix}"
    solution.export(path, min_reach=1e-3)
    graded = cli("truc", "grade", path, "--json").json
    assert graded["score"] == [11, 10] and graded["exploitability"] < 6e-5
    assert truc.grade(path).exploitability == graded["exploitability"]
    assert "round at 11-10, not at 10-11" in cli("truc", "grade", path, "--score", "10-11").err


@pytest.mark.slow
def test_empty_points_are_those_of_a_round_for_points(base, tmp_path, cli):
    truc.solve_points(rules=Rules(4, 2)).export(tmp_path / "points.csv")
    graded = cli(
        "truc", "grade", tmp_path / "points.csv", "--ranks", 4, "--copies", 2, "--json"
    ).json
    assert (graded["unit"], graded["score"]) == ("points", None)
    with pytest.raises(CardsolveError, match="of the round for points, not at 0-1"):
        truc.grade(tmp_path / "points.csv", base)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (["1,0", "1.0,0"], None),
        ([",", "1,0"], None),
        (["1,0", "0,1"], "row 3 .* one round at a time"),
        (["1,0", "1,"], "row 3 .* one round at a time"),
        (["one,0", "1,0"], "row 2 of the table: me must be"),
        (["0,1", "0,1"], "of the round at 1-0, not at 0-1"),
    ],
)
def test_every_rows_points_must_be_those_of_the_round(base, points, message, tmp_path):
    lines = zip(EDITS.splitlines(), ["me,opponent", *points], strict=True)
    (tmp_path / "edits.csv").write_text("\n".join(map(",".join, lines)))
    if message is None:
        assert truc.grade(tmp_path / "edits.csv", base).upper > base.upper + 4e-4
    else:
        with pytest.raises(CardsolveError, match=message):
            truc.grade(tmp_path / "edits.csv", base)


def test_a_grade_leads_with_the_share_of_the_play_that_is_the_policys_own(base):
    table = base.table(min_reach=0).to_pandas()
    choices = table[table.groupby(["hand", "history"]).action.transform("size") > 1]
    taken, mine = choices.reach * choices.probability, choices.history == "7"
    graded = truc.grade(choices[mine], base)
    assert graded.share == pytest.approx(taken[mine].sum() / taken.sum(), rel=1e-4)
    assert str(graded).startswith(f"Your policy makes {100 * graded.share:.2g}% of the decisions")
    assert truc.grade(lambda view: None, base).share == 0


def test_missing_rows_come_from_the_base_and_a_blunder_is_the_costliest(base, tmp_path):
    assert truc.grade(base.table(0.01).to_pandas(), base).lower == pytest.approx(base.lower)
    (tmp_path / "edits.csv").write_text(EDITS)
    graded = truc.grade(tmp_path / "edits.csv", base)
    assert graded.lower == pytest.approx(base.lower)
    assert graded.upper > base.upper + 4e-4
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

    advised = collections.defaultdict(dict)
    for row in base.table(min_reach=0).to_pylist():
        advised[row["hand"], row["history"]][row["action"]] = row["probability"]

    def policy(hand, history):
        usual = advised[" ".join(hand), " ".join(history)] or {hand[0]: 1}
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
                return usual
        cells = sheet.cells[" ".join(sorted(hand, key=oracle.RANKS.index))]
        cell = cells[sheet.columns.index(column)]
        if "/" in cell:
            cell = cell.split("/")[list(dict.fromkeys(cells[0])).index(history[0])]
        return {words.get(letter, letter): cell.count(letter) / len(cell) for letter in cell}

    game = SMALL, (0, 1)
    upper, lower = (
        oracle.best_response(*game, seat, policy, oracle.payoff_rule(*game), redeal=False)
        for seat in (0, 1)
    )
    expected = {"non-dealer": base.value - lower, "dealer": upper - base.value}
    assert sheet.cost == pytest.approx(expected, abs=1e-6)
