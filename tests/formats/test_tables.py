import pandas as pd
import pytest

from cardsolve import InputError
from cardsolve._formats.tables import read_columns

FRAME = pd.DataFrame({"hand": ["7 8 9", "A K Q"], "me": [8, 8], "note": ["", "x"]})
WRITERS = {
    ".csv": lambda path: FRAME.to_csv(path, index=False),
    ".json": lambda path: FRAME.to_json(path, orient="records"),
    ".parquet": FRAME.to_parquet,
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_an_optional_column_is_returned_only_if_it_is_there(suffix, tmp_path):
    WRITERS[suffix](path := tmp_path / f"table{suffix}")
    table, _ = read_columns(path, ["hand"], optional=["me", "opponent"])
    assert table.to_pydict() == {"hand": ["7 8 9", "A K Q"], "me": ["8", "8"]}


@pytest.fixture
def read(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        table, rows = read_columns(tmp_path / "table.csv", ["hand", "me"])
        return [*zip(rows.tolist(), *table.to_pydict().values(), strict=True)]

    return run


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('note,hand,me\n"two\nlines",7 8 9,8\n,A K Q,10\n', (2, 3)),
        ('"My\nedits"\n"Hand", "Me"\n"7 8 9", 8\n"A K Q", 10\n', (4, 5)),
        ("sep=;\nhand;me\n7 8 9;8\n   \nA K Q;10;\n", (3, 5)),
        ("```\nhand,me,note\n7 8 9,8,good\nA K Q,10\n```\n", (3, 4)),
    ],
)
def test_a_table_is_read_however_it_is_laid_out(read, text, rows):
    assert read(text) == [(rows[0], "7 8 9", "8"), (rows[1], "A K Q", "10")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_last_row_of_a_long_table_may_be_the_first_odd_one(read, encoding):
    text = "hand,me,note\n" + '7 8 9,8,"a\nb"\n' * 100_000 + "A K Q,10,à vérifier\n"
    assert read(text, encoding)[-2:] == [(100_001, "7 8 9", "8"), (100_002, "A K Q", "10")]


@pytest.mark.parametrize("row", ["7 8 9,0,5,8", "7 8 9,8"])
def test_a_row_that_does_not_line_up_is_refused(read, row):
    with pytest.raises(InputError, match=r"line 3: it has \d cells, and line 1 has 3"):
        read(f"hand,reach,me\nA K Q,1,10\n{row}\n")
