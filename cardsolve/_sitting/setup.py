"""How a game was set up, as its record keeps it."""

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
    """

    seed: int
    against: tuple[str, ...] = ("expert",)
    seat: int = 0
    rubber: bool = False

    def shuffler(self) -> random.Random:
        """A new generator for the deals, from the first."""
        return random.Random(self.seed)

    def comment(self) -> str:
        """The line for a record."""
        return f"{_MARK}{json.dumps(self._asdict())}\n"


def text_in(path: Path) -> str:
    """A record as it stands, with its comments."""
    from cardsolve._core.notation import record_text

    return record_text(path)


def _seats_at(text: str) -> int:
    """How many play the game of a record. Only Piquet's forms for several have more than two."""
    if not (named := re.search(r"(?m)^[^\S\n]*game\s*:.*(normand|voleur)", text.lower())):
        return 2
    from cardsolve.piquet._several.rules.form import FORMS

    return FORMS[named[1]].seats


def stored_setup(path: Path) -> Setup | None:
    """The setup that a record keeps, if it keeps one."""
    from cardsolve._core.checks import instance_of, items_of, true_or_false, whole_number

    if not (line := re.search(f"^{_MARK}(.*)", text := text_in(path), re.MULTILINE)):
        return None
    try:
        seed, against, seat, rubber = Setup(**json.loads(line[1]))
        names = items_of(against, "against must be a list")
        return Setup(
            instance_of(int, seed, "the seed must be a whole number"),
            tuple(instance_of(str, name, "against must list names") for name in names),
            whole_number("the seat", seat, 0, _seats_at(text) - 1),
            true_or_false("rubber", rubber),
        )
    except (ValueError, TypeError, RecursionError, InputError):
        raise InputError(
            f"the line of {path} that starts {_MARK.strip()!r} is damaged; remove it to go on "
            "with new deals"
        ) from None
