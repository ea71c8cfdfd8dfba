import collections
import csv
import itertools
import json

import pandas as pd
import pyarrow.parquet
import pytest
import truc_oracle as oracle
from truc_oracle import TINY

from cardsolve import InputError, truc
from cardsolve.truc import Round
from cardsolve.truc._rules.notation import read_position

COLUMNS = (
    "seat hand history stake action reach probability value guess me opponent trick dealt bluff"
)


@pytest.fixture(scope="module")
def solution():
    return truc.solution_at((0, 1), rules=TINY)


def test_the_full_table_has_every_position_and_the_advice_that_it_follows(solution):
    expected = {}
    for hands in oracle.deals(TINY):
        start = Round.of(hands, (0, 1), TINY)
        for state in (*oracle.unfinished(start), start.after("propose")):
            if len(state.actions()) > 1 or state.hands[1 - state.seat]:
                key = " ".join(state.hands[state.seat]), " ".join(state.history)
                cards = sum(word in oracle.RANKS for word in state.history)
                labels = min(state.stake, 3), 1 + cards // 2, " ".join(hands[state.seat])
                expected |= {(*key, action): labels for action in state.actions()}

    rows = solution.table(min_reach=0).to_pylist()
    assert expected == {
        (r["hand"], r["history"], r["action"]): (r["stake"], r["trick"], r["dealt"]) for r in rows
    }
    assert len(rows) == len(expected)
    compared = 0
    for (hand, history), group in itertools.groupby(rows, lambda r: (r["hand"], r["history"])):
        own, position = list(group), read_position(hand, history, TINY, (0, 1))
        stored = solution.advise(hand, history, resolve=False)
        points = (1, 0) if stored.seat == "dealer" else (0, 1)
        for row in own:
            assert (row["seat"], row["me"], row["opponent"]) == (stored.seat, *points)
            assert row["guess"] == ("guess" in stored.note)
        # After the first trick, advice may solve again, or drop an action, where a table does not.
        lookup = solution._adviser.look_up(position)
        if position.situation.tricks:
            if sum(word in "78A" for word in lookup.active.strategy.root.play) > 1:
                continue
            lookup = lookup._replace(pruned=False)
        mix, values = solution._adviser.mix_and_values(position, lookup)
        for row in own:
            if row["action"] != "propose":
                assert row["probability"] == mix[row["action"]]
                assert abs(row["value"] - values[row["action"]]) < 1e-7
                compared += 1
    assert compared > len(rows) / 3
    assert 0 < sum(row["guess"] for row in rows) < len(rows)


def test_reach_is_that_of_playing_by_the_table(solution):
    rows = solution.table(min_reach=0).to_pylist()
    chance = {(r["hand"], r["history"], r["action"]): r["probability"] for r in rows}
    reach = collections.Counter()

    def follow(state, weight):
        position = " ".join(state.hands[state.seat]), " ".join(state.history)
        reach[position] += weight
        for action in state.actions():
            after, taken = state.after(action), chance.get((*position, action), 1)
            if taken and not after.over:
                follow(after, weight * taken)

    for hands, weight in oracle.deals(TINY).items():
        follow(Round.of(hands, (0, 1), TINY), weight)
    for row in rows:
        assert row["reach"] == pytest.approx(reach[row["hand"], row["history"]], abs=1e-8)


@pytest.mark.parametrize("min_reach", [1e-3, 1])
def test_the_three_formats_hold_the_same_rows(solution, tmp_path, min_reach):
    table = solution.table(min_reach)
    for suffix in "csv", "json", "parquet":
        assert solution.export(tmp_path / f"policy.{suffix}", min_reach) == len(table)
    assert table.column_names == COLUMNS.split()
    parquet = pyarrow.parquet.read_table(tmp_path / "policy.parquet")
    assert parquet == table
    assert parquet.schema.metadata == table.schema.metadata
    assert parquet.schema.metadata[b"unit"] == b"win chance"

    from_json = json.loads((tmp_path / "policy.json").read_text())
    from_csv = csv.DictReader((tmp_path / "policy.csv").read_text().splitlines())
    for row, first, second in zip(table.to_pylist(), from_json, from_csv, strict=True):
        assert first == pytest.approx(row)
        assert (second["hand"], second["history"]) == (f"[{row['hand']}]", f"[{row['history']}]")
        assert float(second["probability"]) == row["probability"]
        assert (int(second["me"]), int(second["opponent"])) == (row["me"], row["opponent"])


@pytest.mark.parametrize("rules", [TINY, truc.Rules(4, 2, 3, sixes=True, spoiler_leads=True)])
def test_a_row_read_by_pandas_is_a_question_and_its_bluff_is_that_of_explain(rules, tmp_path):
    truc.write_table(tmp_path / "policy.csv", [(0, 1)], rules=rules, min_reach=0)
    rows = pd.read_csv(tmp_path / "policy.csv")
    is_bet = rows.action.isin(["raise", "reste"])
    assert not rows.bluff[~is_bet].any() and 0.1 < rows.bluff[is_bet].mean() < 0.9
    assert (rows.hand == "[]").any() and (rows.history == "[]").any()
    for row in rows.sample(400, random_state=1).itertuples():
        asked = {"me": row.me, "opponent": row.opponent, "rules": rules, "resolve": False}
        advice = truc.advise(row.hand, row.history, **asked)
        assert advice == truc.advise(row.dealt, row.history, **asked)
        assert (advice.seat, row.action in advice.probabilities) == (row.seat, True)
        if is_bet[row.Index]:
            assert row.bluff == (truc.explain(row.dealt, row.history, **asked).bet == "bluff")


def test_the_bluffs_of_a_full_table_add_up_to_those_of_betting(solution):
    rows = solution.table(min_reach=0).to_pandas().query("bluff")
    bluffs = (rows.reach * rows.probability).groupby([rows.seat, rows.trick]).sum()
    expected = {(row.seat, row.trick): row.bluffs for row in truc.betting(solution)}
    assert bluffs.to_dict() == pytest.approx(expected, abs=1e-6)


def test_an_unknown_format_is_refused(solution, tmp_path):
    with pytest.raises(InputError, match=r"\.csv, \.parquet, \.json"):
        solution.export(tmp_path / "policy.xlsx")
