"""How a game was set up, as its record keeps it; and saving that record."""

import json
import random
import re
from pathlib import Path
from typing import NamedTuple

from cardsolve._core.errors import InputError

_MARK = "# play: "


class Setup(NamedTuple):
    """What a record's last comment keeps, since the cards do not tell it.

    Attributes:
        seed: For the deals, and for the opponent's luck.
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

    def shuffler(self) -> random.Random:
        """A new generator for the deals, from the first."""
        return random.Random(self.seed)

    def comment(self) -> str:
        """The line for a record."""
        parts = {name: part for name, part in self._asdict().items() if part is not None}
        return f"{_MARK}{json.dumps(parts)}\n"


def text_in(path: Path) -> str:
    """A record as it stands, with its comments."""
    from cardsolve._core.notation import record_text

    return record_text(path)


def save_unless_changed(path: Path, known: str, text: str) -> bool:
    """Write a record, unless it has changed from its `known` text. Return whether it is saved."""
    from cardsolve._core import cache
    from cardsolve._core.files import write_text

    # The lock is kept in the cache, so that it leaves no file in the user's folder.
    with cache.exclusive(cache.folder() / path.resolve().name):
        if path.exists() and text_in(path) not in (known, text):
            return False
        write_text(path, text)
    return True


def _seats_at(text: str) -> int:
    """How many play the game of a record. Only Piquet's forms for several have more than two."""
    if not (named := re.search(r"(?m)^[^\S\n]*game\s*:.*(normand|voleur)", text.lower())):
        return 2
    from cardsolve.piquet._several.rules.form import FORMS

    return FORMS[named[1]].seats


def stored_setup(path: Path) -> Setup | None:
    """The setup that a record keeps, if it keeps one."""
    from cardsolve._core.checks import instance_of, items_of, true_or_false, whole_number
    from cardsolve._core.files import checked_path

    if not (line := re.search(f"^{_MARK}(.*)", text := text_in(path), re.MULTILINE)):
        return None
    try:
        seed, against, seat, rubber, *files = Setup(**json.loads(line[1]))
        names = items_of(against, "against must be a list")
        return Setup(
            instance_of(int, seed, "the seed must be a whole number"),
            tuple(instance_of(str, name, "against must list names") for name in names),
            whole_number("the seat", seat, 0, _seats_at(text) - 1),
            true_or_false("rubber", rubber),
            *(None if file is None else str(checked_path(file)) for file in files),
        )
    except (ValueError, TypeError, RecursionError, InputError):
        raise InputError(
            f"the line of {path} that starts {_MARK.strip()!r} is damaged; remove it to go on "
            "with new deals"
        ) from None
