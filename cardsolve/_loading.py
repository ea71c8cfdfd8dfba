"""Open any saved file, whichever game it is of."""

from typing import TYPE_CHECKING, Any

from cardsolve._cfr.general.solution import PUBLIC_KIND, GameSolution
from cardsolve._cfr.solution import read_solution
from cardsolve._core.filesystem import FilePath, checked_path, read_start
from cardsolve._core.public import public
from cardsolve._formats.archive import read_archive
from cardsolve.piquet._blueprint import blueprint
from cardsolve.truc._advice.solution import Solution
from cardsolve.truc._game import game_policy

if TYPE_CHECKING:
    import pyarrow

_TABLE_SUFFIXES = ".csv", ".tsv", ".txt", ".json", ".parquet"
_ZIP_SIGNATURE = b"PK\x03\x04"  # A solution may have been saved under any name.


@public
def load(path: FilePath) -> Any:
    """Read a file that this or any earlier release saved.

    Args:
        path: The file.

    Returns:
        A `GameSolution`, a `truc.Solution`, a `truc.GamePolicy` or a `piquet.Blueprint`, whichever
        it holds. An exported table gives a pyarrow table, which is the same from a .csv, a .parquet
        and a .json file.

    Raises:
        FileError: If it is missing, damaged, or from a later release.

    Examples:
        >>> import cardsolve
        >>> cardsolve.truc.solution_at((10, 8)).save("round.zip")
        >>> cardsolve.load("round.zip").score
        (10, 8)
        >>> small = cardsolve.truc.solve_points(rules=cardsolve.truc.Rules(ranks=2, copies=4))
        >>> _ = small.export("policy.csv")
        >>> cardsolve.load("policy.csv") == small.table()
        True
    """
    if game_policy.is_bundle(path):
        return game_policy.GamePolicy(path)
    is_named_as_table = checked_path(path).suffix.lower() in _TABLE_SUFFIXES
    if is_named_as_table and read_start(path, len(_ZIP_SIGNATURE)) != _ZIP_SIGNATURE:
        return _load_table(path)
    name = read_archive(path, only=())[0].get("format")
    if name == game_policy.FORMAT:
        return game_policy.GamePolicy(path)
    if name == blueprint.FORMAT:
        return blueprint.read_blueprint(path)
    kinds = {kind._kind: kind._restore for kind in (Solution, GameSolution)}
    return read_solution(path, kinds | {PUBLIC_KIND: GameSolution._restore})


def _load_table(path: FilePath) -> "pyarrow.Table":
    import pyarrow as pa

    from cardsolve._formats.tables import Layout, read_table
    from cardsolve.piquet._blueprint import tables as piquet_tables
    from cardsolve.truc._advice import table as truc_table

    whole, real = pa.int64(), pa.float64()
    truc = Layout(
        ("action", "probability"),
        {column.name: column.type for column in truc_table.COLUMNS},
        truc_table.NOTATION,
    )
    any_game = Layout(
        ("player", "probability"),
        {"player": pa.int32(), "probability": real, "reach": real, "value": real},
        verbatim=("information", "hand", "action", "name"),
    )
    exchange = Layout(
        ("keep", "probability"),
        {
            "elder_took": whole,
            "share": real,
            "take": whole,
            "probability": real,
            "doubtful": pa.bool_(),
        },
        piquet_tables.NOTATION,
    )
    declarations = Layout(
        ("action", "probability"), {"deals": whole, "probability": real}, piquet_tables.NOTATION
    )
    layouts = {
        "history": truc,
        "information": any_game,
        "keep": exchange,
        "declaring": declarations,
    }
    return read_table(path, layouts)
