import pandas as pd
import pytest

from cardsolve._formats.table_input import read_columns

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
