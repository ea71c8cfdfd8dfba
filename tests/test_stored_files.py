"""Files that a release wrote still open. The tests of each reader have more samples."""

from pathlib import Path

import pytest

import cardsolve
from cardsolve import piquet, truc
from cardsolve.truc._game.values import ScoreTable

SAMPLES = Path(__file__).parent / "samples"


def test_the_blueprint_of_version_1_opens():
    blueprint = cardsolve.load(SAMPLES / "piquet-blueprint-v1.zip")
    assert blueprint.bounds["exchange"].deals == 3000
    assert blueprint.table("declarations").slice(0, 1).to_pylist()[0]["seat"] == "elder"
    hand = "AS KS QS JS TS AH AD 7H 8H 7D 8C 7C"
    best = piquet.advise_discard(hand, blueprint=blueprint, effort=0.1).best
    assert best == ("8H", "7H", "7D", "8C", "7C")


def test_piquet_records_of_version_1_open():
    view = piquet.read_view(SAMPLES / "piquet-seat-v1.txt")
    assert (view.took, view.seen, len(view.hand)) == ((4, 3), ("KD",), 10)
    deals = piquet.read_deals(SAMPLES / "piquet-partie-v1.txt")
    assert [(deal.count.elder, deal.count.younger) for deal in deals] == [
        (26, 24),
        (24, 24),
        (79, 2),
        (12, 32),
        (36, 11),
        (19, 8),
    ]


def test_values_of_version_1_open():
    table = ScoreTable.read(SAMPLES / "truc-values-v1.json")
    assert table.entries[1, 1].value == pytest.approx(0.439463)


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_a_stored_policy_table_opens(suffix):
    solution = truc.solve_points(rules=truc.Rules(2, 3))
    assert truc.grade(SAMPLES / f"truc-table.{suffix}", solution).exploitability < 2e-3
