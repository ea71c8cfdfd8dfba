"""Open whatever a user gives as a game: his own, OpenSpiel's, a matrix, or a file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cardsolve._cfr.general.game import Game, is_public
from cardsolve._cfr.general.public_reader import PublicGame
from cardsolve._cfr.general.reader import GameTree, PythonGame
from cardsolve._core.checks import quoted
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import FilePath, checked_path, decoded, read_start
from cardsolve._core.memory import check_memory
from cardsolve._interop.gambit import read_gambit
from cardsolve._interop.matrices import is_matrix, matrix_of, read_matrix

MOST_BYTES = 500_000_000

_MEMORY_A_BYTE = 15  # The bytes of memory that reading takes, for each byte of a file.
_OPENSPIEL_NAME = re.compile(r"[^./\\(]*(\(.*)?", re.S)  # A path has a dot or a slash before any (.
_GAMBIT_SUFFIXES, _MATRIX_SUFFIXES = (".efg", ".nfg"), (".csv", ".tsv")


def _is_path(game: object) -> bool:
    if isinstance(game, str):
        has_suffix = game.lower().endswith(_GAMBIT_SUFFIXES + _MATRIX_SUFFIXES)
        return has_suffix or not _OPENSPIEL_NAME.fullmatch(game)
    return isinstance(game, os.PathLike)


def _is_openspiels(game: object) -> bool:
    """Whether it is one of OpenSpiel's games, or a name. This needs no import of OpenSpiel."""
    is_game = hasattr(game, "new_initial_state") and hasattr(game, "get_type")
    return is_game or isinstance(game, str)


def _text_of(path: FilePath) -> str:
    file = checked_path(path)
    size = file.stat().st_size if os.path.isfile(file) else 0  # noqa: PTH113 (Path's can raise.)
    if size <= MOST_BYTES:
        check_memory(f"reading {path}", size * _MEMORY_A_BYTE)
        data = read_start(path, (size or MOST_BYTES) + 1)  # A pipe has no size until it is read.
        size = len(data)
    if size > MOST_BYTES:
        raise FileError(f"{path} is over the limit of {MOST_BYTES:,} bytes")
    return decoded(path, data)


def _from_file(path: FilePath, max_nodes: int) -> GameTree:
    text, suffix = _text_of(path), Path(path).suffix.lower()
    is_gambit_text = re.match(r"\s*[EN]FG\s+\d", text)
    if not is_gambit_text and (suffix == ".gbt" or "<gambit:document" in text[:1000]):
        raise InputError(
            f"{path} is a Gambit workbook: open it in Gambit, and export it as .efg or .nfg"
        )
    if is_gambit_text or suffix in _GAMBIT_SUFFIXES:
        return read_gambit(path, text, max_nodes)
    if suffix not in (*_MATRIX_SUFFIXES, ".txt"):
        raise InputError(f"{path} is not a game: give a Gambit .efg or .nfg file, or a .csv matrix")
    return read_matrix(path, text)


def _not_a_game(game: object) -> InputError:
    return InputError(
        "a game must be a file's path, a payoff matrix, an OpenSpiel game or its name, or an "
        f"object with the methods start, turn and after; not {quoted(game)}"
    )


@contextmanager
def open_game(game: Any, max_nodes: int) -> Iterator[GameTree]:
    """The game's tree. Within the `with` block, OpenSpiel's errors become `InputError`."""
    if isinstance(game, type):
        raise _not_a_game(game)
    if isinstance(game, Game):
        yield PublicGame(game) if is_public(game) else PythonGame(game)
    elif _is_path(game):
        yield _from_file(game, max_nodes)
    elif is_matrix(game):
        yield matrix_of(game)
    elif _is_openspiels(game):
        from cardsolve._interop.openspiel.reading import OpenSpielGame

        tree = OpenSpielGame(game)
        with tree.playing():
            yield tree
    else:
        raise _not_a_game(game)
