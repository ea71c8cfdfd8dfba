"""Tables, the sheet, the report, bots and the whole game's file all give the advice."""

import functools

import numpy as np
import pyarrow.compute
import pytest
import truc_oracle as oracle
from truc_oracle import SMALL

from cardsolve import truc
from cardsolve.truc import Round, Rules
from cardsolve.truc._rules.rules import RANKS

SLOW = pytest.mark.slow


def in_first_trick(history):
    return sum(word in RANKS for word in history) < 2 and "propose" not in history


def first_trick_views(state):
    if not state.over and in_first_trick(state.history):
        yield state.view()
        for action in state.actions():
            yield from first_trick_views(state.after(action))


@pytest.mark.parametrize(
    ("hand", "history", "me", "opponent"),
    [
        ("7 Q J", "reste", 9, 6),
        pytest.param("T T", "7 7 8", 9, 6, marks=SLOW),
        ("7 K J", "reste", 0, 0),
    ],
)
def test_no_action_is_advised_beside_a_better_one(hand, history, me, opponent):
    advice = truc.advise(hand, history, me=me, opponent=opponent)
    advised = [advice.values[a] for a, chance in advice.probabilities.items() if chance >= 0.001]
    assert max(advice.values.values()) - min(advised) <= 0.005


@SLOW
def test_a_pair_of_eights_and_an_ace_accept_an_opening_reste_everywhere(love_all):
    solution, advice = love_all, truc.advise("8 8 A", "reste")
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


@pytest.mark.parametrize("real", ["late", pytest.param("lopsided", marks=SLOW)], indirect=True)
def test_the_default_table_has_the_advice_for_the_whole_first_trick(real):
    advise, table = functools.cache(real.advise), real.table()
    cards = pyarrow.compute.count_substring_regex(table["history"], "[78AKQJT9]").to_numpy()
    rows = [row for row in table.filter(cards < 2).to_pylist() if "propose" not in row["history"]]
    for row in rows:
        advice = advise(row["hand"], row["history"])
        assert row["probability"] == advice.probabilities[row["action"]]
        assert abs(row["value"] - advice.values[row["action"]]) <= 1e-7
    assert sum(row["guess"] for row in rows) > 1000


def test_the_default_table_keeps_each_tricks_play_and_bets_and_fits_a_spreadsheet(real):
    def by_trick(table):
        trick = (
            pyarrow.compute.count_substring_regex(table["history"], "[78AKQJT9]").to_numpy() // 2
        )
        taken = table["reach"].to_numpy() * table["probability"].to_numpy()
        is_bet = pyarrow.compute.is_in(
            table["action"], pyarrow.array(["raise", "reste"])
        ).to_numpy()
        return np.bincount(trick, taken), np.bincount(trick[is_bet], taken[is_bet])

    table = real.table()
    assert len(table) < 2**20
    kept, everything = by_trick(table), by_trick(real.table(min_reach=1e-13))
    names = b"share_of_play", b"share_of_bets"
    for name, part, whole in zip(names, kept, everything, strict=True):
        assert (part / whole).min() == pytest.approx(float(table.schema.metadata[name]), abs=1e-5)
        assert (part / whole).min() >= 0.99


@pytest.mark.slow
def test_where_play_usually_goes_a_table_seldom_departs_from_advice_in_later_tricks(late):
    rows, agreeing = late.table(min_reach=2e-4).to_pylist(), 0
    for row in rows:
        advice = late.advise(row["hand"], row["history"])
        agreeing += abs(advice.probabilities[row["action"]] - row["probability"]) < 0.01
    assert agreeing > 0.99 * len(rows)


def test_the_sheet_is_the_advice_in_quarters_after_each_lead(late):
    words = {"r": "raise", "m": "reste", "y": "accept", "n": "concede"}
    sheet, divided = truc.cheat_sheet(late), 0
    for hand, cells in sheet.cells.items():
        leads = [card for card in dict.fromkeys(cells[0]) if card in RANKS]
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
                for action, chance in late.advise(hand, history).probabilities.items():
                    assert abs(actions.count(action) / len(actions) - chance) < 0.25
    assert divided


def test_the_whole_games_file_has_the_advice_for_the_first_trick(tmp_path):
    rules = Rules(ranks=3, copies=3, target=2)
    whole = truc.write_policy(tmp_path / "game.zip", rules=rules)
    for score in (0, 0), (0, 1), (1, 0):
        starts = (Round.of(hands, score, rules) for hands in oracle.deals(rules))
        for view in {view for start in starts for view in first_trick_views(start)}:
            advice = truc.advise(view)
            assert whole.probabilities(view) == pytest.approx(advice.probabilities, abs=0.005)


@pytest.mark.parametrize(("score", "rules"), [((10, 10), Rules()), ((0, 1), SMALL)])
def test_solve_gives_the_round_that_advice_uses(score, rules):
    fresh, advised = truc.solve(score, rules=rules), truc.solution_at(score, rules=rules)
    assert (fresh.lower, fresh.upper) == (advised.lower, advised.upper)
    assert all((a == b).all() for a, b in zip(fresh._by_seat, advised._by_seat, strict=True))


def test_the_advised_policy_is_hardly_more_exploitable_than_the_stored_one(real):
    assert real._advised.exploitability() <= 1.15 * real.exploitability
