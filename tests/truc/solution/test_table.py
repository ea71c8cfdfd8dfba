import csv
import json

import pyarrow.parquet
import pytest
import truc_oracle as oracle
from truc_oracle import SMALL

from cardsolve import InputError, truc
from cardsolve.truc import Round

COLUMNS = ["seat", "hand", "history", "stake", "action", "reach", "probability", "value", "guess"]


@pytest.fixture(scope="module")
def solution():
    return truc.solution_at((0, 1), rules=SMALL)


def test_the_full_table_is_the_advice_at_every_position(solution):
    expected = {}
    for hands in oracle.deals(SMALL):
        start = Round.of(hands, (0, 1), SMALL)
        for state in (*oracle.unfinished(start), start.play("propose")):
            if len(state.actions()) > 1 or state.hands[1 - state.seat]:
                key = " ".join(state.hands[state.seat]), " ".join(state.history)
                expected |= {(*key, action): min(state.stake, 3) for action in state.actions()}

    rows = solution.table(min_reach=0).to_pylist()
    assert {(r["hand"], r["history"], r["action"]): r["stake"] for r in rows} == expected
    assert len(rows) == len(expected)
    for row in rows:
        advice = solution.advise(row["hand"], row["history"], resolve=False)
        assert row["seat"] == advice.seat
        assert row["probability"] == advice.probabilities[row["action"]]
        assert abs(row["value"] - advice.values[row["action"]]) < 1e-7
        assert abs(row["reach"] - advice.reach) < 1e-8
        assert row["guess"] == ("guess" in advice.note)
    assert 0 < sum(row["guess"] for row in rows) < len(rows)


def test_the_default_table_keeps_the_likely_positions(solution):
    everything = solution.table(min_reach=0).to_pylist()
    assert solution.table().to_pylist() == [row for row in everything if row["reach"] >= 1e-5]


@pytest.mark.parametrize("min_reach", [1e-3, 1])
def test_the_three_formats_hold_the_same_rows(solution, tmp_path, min_reach):
    table = solution.table(min_reach)
    for suffix in "csv", "json", "parquet":
        assert solution.export(tmp_path / f"policy.{suffix}", min_reach) == len(table)
    assert table.column_names == COLUMNS
    parquet = pyarrow.parquet.read_table(tmp_path / "policy.parquet")
    assert parquet == table
    assert parquet.schema.metadata[b"unit"] == b"win chance"

    from_json = json.loads((tmp_path / "policy.json").read_text())
    from_csv = csv.DictReader((tmp_path / "policy.csv").read_text().splitlines())
    for row, first, second in zip(table.to_pylist(), from_json, from_csv, strict=True):
        assert first == pytest.approx(row)
        assert (second["hand"], second["history"]) == (f"[{row['hand']}]", f"[{row['history']}]")
        assert float(second["probability"]) == row["probability"]


def test_the_real_games_table_fits_a_spreadsheet():
    assert 10_000 < len(truc.solution_at((0, 0)).table()) < 2**20


def test_an_unknown_format_is_refused(solution, tmp_path):
    with pytest.raises(InputError, match=r"\.csv, \.parquet, \.json"):
        solution.export(tmp_path / "policy.xlsx")
