"""What sets Normand and Voleur apart, as data; and the options that both have."""

from dataclasses import dataclass
from typing import NamedTuple

from cardsolve._core.checks import (
    instance_of,
    items_of,
    native,
    one_of,
    quoted,
    true_or_false,
    whole_number,
)
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.public import public
from cardsolve.piquet._rules.cards import PACK
from cardsolve.piquet._rules.counting_out import TARGET
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY


class Turn(NamedTuple):
    """What is to be done next, and by which seat."""

    phase: str
    seat: int


@dataclass(frozen=True)
class Form:
    """One game for several seats. Seat 0 is Elder, and the last seat deals.

    Attributes:
        name: As commands and records have it.
        seat_names: In the order of play.
        sides: The side that each seat counts for.
        side_names: In the same order.
        hand_size: The cards dealt to each seat. The rest are the talon.
        least_pips: What a point needs, to be called.
        opening: Every turn until all that scores has been shown. Only cards follow.
    """

    name: str
    seat_names: tuple[str, ...]
    sides: tuple[int, ...]
    side_names: tuple[str, ...]
    hand_size: int
    least_pips: int
    opening: tuple[Turn, ...]

    @property
    def title(self) -> str:
        return f"Piquet {self.name.title()}"

    @property
    def seats(self) -> int:
        return len(self.seat_names)

    @property
    def dealer(self) -> int:
        return self.seats - 1

    @property
    def talon_size(self) -> int:
        return len(PACK) - self.seats * self.hand_size

    @property
    def has_partners(self) -> bool:
        return len(self.side_names) < self.seats

    def opposed(self, seat: int, other: int) -> bool:
        """Whether two seats count for different sides."""
        return self.sides[seat] != self.sides[other]


NORMAND = Form(
    name="normand",
    seat_names=("Elder", "Middle", "Dealer"),
    sides=(0, 1, 2),
    side_names=("Elder", "Middle", "Dealer"),
    hand_size=10,
    least_pips=0,
    opening=(
        *(Turn(BLANCHE, seat) for seat in range(3)),
        Turn(EXCHANGE, 2),
        *(Turn(kind, seat) for kind in CLASSES for seat in range(3)),
    ),
)
VOLEUR = Form(
    name="voleur",
    seat_names=("Elder", "Second", "Third", "Dealer"),
    sides=(0, 1, 0, 1),
    side_names=("Elder's side", "Dealer's side"),
    hand_size=8,
    least_pips=30,
    opening=tuple(Turn(phase, seat) for seat in range(4) for phase in (BLANCHE, *CLASSES, PLAY)),
)
FORMS = {form.name: form for form in (NORMAND, VOLEUR)}


def form_named(name: object) -> Form:
    """The form for "normand" or "voleur"."""
    return FORMS[one_of("form", name.strip().lower() if isinstance(name, str) else name, FORMS)]


def read_seat(form: Form, seat: object) -> int:
    """A seat from its number or its name."""
    names = [name.lower() for name in form.seat_names]
    word = str(native(seat)).strip().lower()
    for number, name in enumerate(names):
        if word in (name, str(number)):
            return number
    raise InputError(
        f"the seats of {form.title} are {', '.join(names)}, or 0 to {form.dealer}, "
        f"not {quoted(seat)}{suggestion(word, names)}"
    )


def checked_totals(form: Form, totals: object, most: int | None = TARGET - 1) -> tuple[int, ...]:
    """A total for each side. By default none may have won the game."""
    sides = len(form.side_names)
    listed = items_of(totals, f"{form.title} has {sides} totals", sides)
    return tuple(whole_number("a total", total, 0, most) for total in listed)


def checked_standing(form: Form, standing: object) -> tuple[int, ...] | None:
    """Each side's total before a deal, or None for a deal that is part of no game."""
    return None if standing is None else checked_totals(form, standing)


@public
@dataclass(frozen=True)
class Rules:
    """The rule options of Normand and Voleur.

    Attributes:
        blanche_shown: Whether a carte blanche is shown when it is announced.

    Raises:
        InputError: If that is not True or False.

    Examples:
        >>> from cardsolve.piquet import several
        >>> several.Game("voleur", several.Rules(blanche_shown=True)).rules
        Rules(blanche_shown=True)
    """

    blanche_shown: bool = False

    def __post_init__(self) -> None:
        shown = true_or_false("blanche_shown", self.blanche_shown)
        object.__setattr__(self, "blanche_shown", shown)


def checked_rules(rules: object) -> Rules:
    """The rules that a caller passed, or the usual ones."""
    if rules is None:
        return Rules()
    return instance_of(Rules, rules, "rules must be a piquet.several.Rules")
