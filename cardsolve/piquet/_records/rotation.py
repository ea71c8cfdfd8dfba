"""The record of a chouette or of Piquet à écrire, in which three or more take turns at one table.

It has the players, and a line for each result.
"""

import re

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._formats.notation import at_line, without_title
from cardsolve.piquet._records.header import RUBICON, check_game, check_version, split_game
from cardsolve.piquet._records.score_sheets import PLAYERS, RULED, bare, names_in, row_in
from cardsolve.piquet._records.sheet_grids import lines_without_grid
from cardsolve.piquet._rules.rotation import A_ECRIRE, CHOUETTE, Sheet

_MOST_LINES = 1000
_VERSION = re.compile(r"version\s*[:=]\s*(.*)", re.IGNORECASE)
_PARTIE = re.compile(r"^partie\b", re.IGNORECASE)


def _in_turn(sheet: Sheet, names: tuple[str, ...], points: tuple[int, int]) -> tuple[int, int]:
    """A result that names its players, in the order of the `next_players`."""
    known = {name.lower(): name for name in sheet.players}
    for name in names:
        if name.lower() not in known:
            hint = suggestion(name, sheet.players)
            raise InputError(f"{quoted(name)} is not one of the players{hint}")
    first, second = (known[name.lower()] for name in names)
    if {first, second} != {*sheet.next_players}:
        raise InputError(
            "{} and {} play next, not {} and {}".format(*sheet.next_players, first, second)
        )
    return points if first == sheet.next_players[0] else (points[1], points[0])


def _with_plain_names(sheet: Sheet, text: str) -> tuple[str, dict[str, str]]:
    """A line with a plain word for each name such as "P1" or "Ann B.", and what each stands for."""
    meant = {}
    for place, name in enumerate(sorted(sheet.players, key=len, reverse=True), 1):
        if not name.isalpha() and not name.isdigit():
            meant[word := "Player" + "x" * place] = name
            text = re.sub(rf"(?<!\w){re.escape(name)}\.?(?!\w)", word, text, flags=re.IGNORECASE)
    return text, meant


def _entered(sheet: Sheet, number: int, text: str) -> Sheet:
    plainly, meant = _with_plain_names(sheet, text)
    row = row_in(number, _PARTIE.sub("deal", plainly), is_long=True)
    if not row or row.is_totals:
        raise InputError(
            "{} is not a result; write the two who played and their points, as in "
            "'{} 164, {} 114', or just '164-114'".format(quoted(text), *sheet.next_players)
        )
    if row.deal not in (None, len(sheet.results) + 1):
        raise InputError(f"result {len(sheet.results) + 1} comes next, not {row.deal}")
    names = tuple(meant.get(name, name) for name in row.names or ())
    return sheet.after(*(_in_turn(sheet, names, row.points) if names else row.points))


@public
def read_sheet(path: FilePath) -> Sheet:
    """Read the record of a chouette, or of Piquet à écrire.

    Args:
        path: The record. It has a line `game:`, a line `players:`, and one for each result.

    Returns:
        The sheet, with the balances and who play next.

    Raises:
        InputError: If a line cannot be read, or names players out of turn.
        FileError: If the file cannot be read.

    Examples:
        >>> import pathlib
        >>> from cardsolve import piquet
        >>> lines = "game: chouette", "players: Ann, Bob, Cy", "164-114", "Cy 92, Ann 224"
        >>> _ = pathlib.Path("sheet.txt").write_text("\\n".join(lines))
        >>> piquet.read_sheet("sheet.txt").balances
        {'Ann': 114, 'Bob': -57, 'Cy': -57}
    """
    form, lines = split_game(path, lines_without_grid(path), may_be_a_title=True)
    check_game(path, form := form or RUBICON, (CHOUETTE, A_ECRIRE))
    if len(lines) > _MOST_LINES:
        raise InputError(f"{path} has over {_MOST_LINES:,} lines, far more than a sheet needs")

    def is_content(text: str) -> object:
        return PLAYERS.fullmatch(text) or _VERSION.fullmatch(text) or row_in(0, text, False)

    sheet = None
    for number, text in without_title(path, [(at, bare(text)) for at, text in lines], is_content):
        with at_line(path, number):
            if version := _VERSION.fullmatch(text):
                check_version(version[1])
            elif RULED.fullmatch(text):
                continue
            elif sheet:
                sheet = _entered(sheet, number, text)
            elif players := PLAYERS.fullmatch(text):
                sheet = Sheet(form, tuple(name.strip(".") for name in names_in(players["names"])))
            else:
                break
    if sheet is None:
        raise InputError(f"{path} must name its players first, as in 'players: Ann, Bob, Cy'")
    return sheet
