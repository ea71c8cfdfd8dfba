"""What playing either game in the terminal needs."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cardsolve._cli.output import printable, progress_bars
from cardsolve._core.errors import FileError, InputError


class Quit(Exception):
    """The user has left the table."""


def _reserve(path: Path) -> bool:
    """Make an empty file, unless there is one. No two processes can both succeed."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error
    return True


@contextmanager
def new_record(path: Path | None, game: str) -> Iterator[Path]:
    """A new file to keep the record in. It is removed at the end if nothing was written."""
    if path is None:
        numbered = (Path(f"{game}-{number}.txt") for number in itertools.count(1))
        path = next(each for each in numbered if _reserve(each))
    elif not _reserve(path):
        raise FileError(f"{path} exists, and a record is never overwritten; name another file")
    try:
        yield path
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


def ask(choices: str, read: Callable[[str], str], hint: Callable[[], None], hinting: bool) -> str:
    """Prompt until `read` makes an action of the reply."""
    typed = "hint" if hinting else ""
    while True:
        if typed.lower() in ("quit", "exit"):
            raise Quit
        if typed.lower() in ("hint", "?"):
            with progress_bars():
                hint()
        elif typed:
            try:
                return read(typed)
            except InputError as error:
                print(f"{printable(error)}.")
        try:
            typed = input(f"Choose {choices} (or hint, quit): ").strip()
        except EOFError:
            raise Quit from None
