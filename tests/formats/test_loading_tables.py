"""`cardsolve.load` gives a table back as it was, from any format and after a spreadsheet."""

import csv
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import cardsolve
from cardsolve import CardsolveError, Decision, End, truc

SAMPLES = Path(__file__).parents[1] / "samples"
LABELLED = SAMPLES / "truc-table-with-bluffs.csv"
AWKWARD = "=1+1", "'=1+1", "-1", "'-1", " 007 ", '"a"\nb', "[x]", "", "NA", "|".join("1" * 99)


class Awkward:
    """A game of one move, whose names a careless reader would change."""

    def start(self):
        return None

    def after(self, state, move):
        return move

    def turn(self, state):
        return Decision(0, AWKWARD[-1], AWKWARD) if state is None else End(len(state) / 7)


SOURCES = {
    "truc": lambda: (truc.solution_at((0, 1), rules=truc.Rules(3, 3, 3)), ()),
    "for points": lambda: (truc.solve_points(rules=truc.Rules(2, 3)), ()),
    "any game": lambda: (cardsolve.solve(Awkward(), algorithm="lp"), ()),
    "without values": lambda: (cardsolve.load(SAMPLES / "kuhn-v1.zip"), ()),
    "exchange": lambda: (cardsolve.piquet.blueprint(), ("exchange",)),
    "declarations": lambda: (cardsolve.piquet.blueprint(), ("declarations",)),
}


@pytest.mark.parametrize("name", SOURCES)
def test_every_format_gives_the_table_that_was_written(name, tmp_path):
    source, arguments = SOURCES[name]()
    table = source.table(*arguments)
    for suffix in "csv", "json", "parquet":
        source.export(tmp_path / f"table.{suffix}", *arguments)
        assert cardsolve.load(tmp_path / f"table.{suffix}") == table


def test_the_tables_of_earlier_releases_load_alike():
    first, *others = (cardsolve.load(path) for path in SAMPLES.glob("truc-table.*"))
    assert others == [first, first]
    assert first.slice(3, 1).select(["hand", "history", "probability"]).to_pylist() == [
        {"hand": "7 7 8", "history": "", "probability": 0.6707710258850984}
    ]


def test_the_sample_with_bluffs_loads_and_is_graded():
    table = cardsolve.load(LABELLED)
    assert table.schema.types[-3:] == [pa.int32(), pa.string(), pa.bool_()]
    assert truc.grade(LABELLED, truc.solution_at((0, 1), rules=truc.Rules(2, 3, 3))).share > 0.99


@pytest.mark.parametrize(
    ("separator", "mark", "truths", "encoding"),
    [
        (",", ".", ("TRUE", "FALSE"), "utf-8-sig"),
        (";", ",", ("VRAI", "FAUX"), "cp1252"),
        ("\t", ",", ("WAHR", "FALSCH"), "utf-16"),
    ],
)
def test_a_spreadsheets_copy_gives_the_same_table(tmp_path, separator, mark, truths, encoding):
    header, *rows = csv.reader(LABELLED.read_text().splitlines())
    respelt = dict(zip(("true", "false"), truths, strict=True)) | {
        "0": "0.00",
        "[7 7 8]": "[7\xa07\xa08] ",
    }
    rows = [[respelt.get(cell, cell).replace(".", mark) for cell in row] for row in rows]
    rows = [["Mes données"], [name.title() for name in header], *rows[:5], [], *rows[5:], []]
    with (tmp_path / "copy.csv").open("w", encoding=encoding, newline="") as stream:
        padded = (row + [""] * (len(header) + 2 - len(row)) for row in rows)
        csv.writer(stream, delimiter=separator).writerows(padded)
    assert cardsolve.load(tmp_path / "copy.csv") == cardsolve.load(LABELLED)


def test_a_copy_by_pandas_keeps_the_types_and_an_added_column(tmp_path):
    frame = pd.read_csv(LABELLED).assign(note="mine")
    frame.to_parquet(tmp_path / "copy.parquet")
    frame.to_csv(tmp_path / "copy.csv", index=False)
    for copy in map(cardsolve.load, tmp_path.iterdir()):
        assert copy.drop_columns("note") == cardsolve.load(LABELLED)
        assert copy["note"].unique().to_pylist() == ["mine"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("[7],7,half,1,true", "row 3: probability is 'half', which is not a number"),
        ("[7],7,1,1.5,true", "row 3: stake is '1.5', but must be a whole number"),
        ('[7],7,1,"1,000",true', "row 3: stake is '1,000', but must be a whole number"),
        ("[7],7,1,1,perhaps", "row 3: bluff is 'perhaps', which is neither true nor false"),
        ("Total,,1,1,", "row 3: it has no action"),
    ],
)
def test_a_bad_cell_is_named(tmp_path, row, message):
    (tmp_path / "a.csv").write_text(f"history,action,probability,stake,bluff\n[],7,1,1,true\n{row}")
    with pytest.raises(CardsolveError, match=message):
        cardsolve.load(tmp_path / "a.csv")


def test_another_kind_of_table_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("weather,probability\nrain,0.5\n")
    with pytest.raises(CardsolveError, match="has no column history or information"):
        cardsolve.load(tmp_path / "a.csv")


def test_a_solution_that_is_named_like_a_table_still_loads(tmp_path):
    (tmp_path / "saved.json").write_bytes((SAMPLES / "kuhn-v1.zip").read_bytes())
    assert cardsolve.load(tmp_path / "saved.json").value == pytest.approx(-1 / 18, abs=1e-2)
