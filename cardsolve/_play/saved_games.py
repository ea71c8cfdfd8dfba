"""Saved games. One is an ordinary record, with a last comment that says how it was set up.

The terminal and the server write the same files, so either can go on with the other's game.
"""

import itertools
import json
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from cardsolve._core import cache
from cardsolve._core.checks import instance_of, items_of, true_or_false, whole_number
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import checked_path, write_text
from cardsolve._formats.notation import record_text

_MARK = "# play: "


class Setup(NamedTuple):
    """All that is needed to go on with a game, and that its cards do not tell.

    Attributes:
        seed: For the deals, and for the opponent's mixing.
        against: The opponent's level or name, or his habits.
        seat: The user's, in the record's first deal.
        rubber: Whether Le Truc's game is one of a rubber.
        policy: The file of Le Truc's policy that the opponent plays by, if one was given.
        blueprint: The same for Piquet.
    """

    seed: int
    against: tuple[str, ...] = ("expert",)
    seat: int = 0
    rubber: bool = False
    policy: str | None = None
    blueprint: str | None = None

    def rng(self) -> random.Random:
        """A new generator, at the start of the seed's stream."""
        return random.Random(self.seed)

    def comment(self) -> str:
        """The last line of a saved game."""
        parts = {name: part for name, part in self._asdict().items() if part is not None}
        return f"{_MARK}{json.dumps(parts)}\n"


def stored_setup(path: Path, seats: int | None = None) -> Setup | None:
    """The setup that a record keeps, if it keeps one. Its game has so many `seats`."""
    if not (line := re.search(f"^{_MARK}(.*)", record_text(path), re.MULTILINE)):
        return None
    try:
        seed, against, seat, rubber, *files = Setup(**json.loads(line[1]))
        names = items_of(against, "against must be a list")
        return Setup(
            instance_of(int, seed, "the seed must be a whole number"),
            _migrated([instance_of(str, name, "against must list names") for name in names]),
            whole_number("the seat", seat, 0, seats - 1 if seats else None),
            true_or_false("rubber", rubber),
            *(None if file is None else str(checked_path(file)) for file in files),
        )
    except (ValueError, TypeError, RecursionError, InputError):
        raise InputError(
            f"the line of {path} that starts {_MARK.strip()!r} is damaged; remove it to go on "
            "with new deals"
        ) from None


def _migrated(against: list[str]) -> tuple[str, ...]:
    """Commit 41fc9fa could store "solution" for "bot", or several names, of which the last won.

    A name is one word, and a habit is several.
    """
    names = [each for each in against if len(each.split()) < 2]
    habits = [each for each in against if each not in names]
    if len(names) < 2 and "solution" not in names:
        return tuple(against)
    return ("bot" if names[-1] == "solution" else names[-1], *habits)


class SavedGame:
    """The file of a game in progress, which another process may be writing too.

    Attributes:
        path: The file.
        text: What it held when it was last read or written here.
    """

    def __init__(self, path: Path, text: str = "") -> None:
        self.path, self.text = path, text

    def save(self, text: str) -> bool:
        """Write it, unless somebody else has changed it. Return whether it is saved."""
        # The lock is kept in the cache, so that it leaves no file in the user's folder.
        with cache.exclusive(cache.folder() / self.path.resolve().name):
            if self.path.exists() and record_text(self.path) not in (self.text, text):
                return False
            write_text(self.path, text)
        self.text = text
        return True


@contextmanager
def new_record(path: Path | None, stem: str) -> Iterator[Path]:
    """A new file for a game: `path`, or else the first of stem-1.txt, ... that is free.

    It is removed at the end if nothing was written.
    """
    if path is None:
        numbered = (Path(f"{stem}-{number}.txt") for number in itertools.count(1))
        path = next(each for each in numbered if _reserve(each))
    elif not _reserve(path):
        raise FileError(f"{path} exists, and a record is never overwritten; name another file")
    try:
        yield path
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


def _reserve(path: Path) -> bool:
    """Make an empty file, unless there is one. No two processes can both succeed."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error
    return True
