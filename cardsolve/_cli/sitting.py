"""What playing either game in the terminal needs."""

import itertools
from collections.abc import Callable
from pathlib import Path

from cardsolve._cli.output import printable, progress_bars
from cardsolve._core.errors import FileError, InputError


class Quit(Exception):
    """The user has left the table."""


def new_record(path: Path | None, game: str) -> Path:
    """A file to keep the record in, which does not exist yet."""
    from cardsolve._core.files import check_writable

    numbered = (Path(f"{game}-{number}.txt") for number in itertools.count(1))
    path = path or next(each for each in numbered if not each.exists())
    check_writable(path)
    if path.exists():
        raise FileError(f"{path} exists, and a record is never overwritten; name another file")
    return path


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
