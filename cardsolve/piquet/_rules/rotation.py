"""Three or more at a two-hand table: who plays whom, and the sheet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cardsolve._core.checks import items_of, one_of, quoted, whole_number
from cardsolve._core.display import Block, Prose, Table, is_printable, shown
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve.piquet._rules.standing import MOST_TOTAL, settle
from cardsolve.piquet._rules.storage import Storable

CHOUETTE, A_ECRIRE = "chouette", "à écrire"

_SPELLINGS = {CHOUETTE: CHOUETTE, A_ECRIRE: A_ECRIRE, "a ecrire": A_ECRIRE}
_FEWEST, _MOST_A_ECRIRE = 3, 7
_MOST_IN_A_DEAL = 255


@public
class SheetRow(NamedTuple):
    """One partie of a chouette, or one deal à écrire.

    Attributes:
        players: The two who played. The first is the lone player, or à écrire the one who played
            the deal before too.
        points: Their totals, or à écrire their counts.
        worth: What the first wins, or loses if negative, in points.
        balances: Everybody's after it, in the sheet's order and unit. They sum to 0.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.Sheet("chouette", ["Ann", "Bob", "Cy"], [(164, 114)]).rows[0]
        SheetRow(players=('Ann', 'Bob'), points=(164, 114), worth=150, balances=(30, -15, -15))
    """

    players: tuple[str, str]
    points: tuple[int, int]
    worth: int
    balances: tuple[int, ...]


def _in_tens(worth: int) -> int:
    """Units of 1 to 5 are rounded down, and the rest up."""
    tens = (abs(worth) + 4) // 10
    return tens if worth > 0 else -tens


def _winners_name(row: SheetRow) -> str:
    if not row.worth:
        return "drawn"
    return row.players[0] if row.worth > 0 else row.players[1]


def _checked_players(form: str, players: object) -> tuple[str, ...]:
    names = items_of(players, "players must be a list of names")
    for name in names:
        if not (isinstance(name, str) and name.strip() and is_printable(name)):
            raise InputError(f"a player's name must be printable text, not {quoted(name)}")
    names = tuple(name.strip() for name in names)
    if form == CHOUETTE and len(names) != _FEWEST:
        raise InputError(f"a chouette has three players, not {len(names)}")
    if not _FEWEST <= len(names) <= _MOST_A_ECRIRE:
        raise InputError(f"Piquet à écrire has three to seven players, not {len(names)}")
    lowered = [name.lower() for name in names]
    if twice := next((name for name in names if lowered.count(name.lower()) > 1), None):
        raise InputError(f"{quoted(twice)} is named twice")
    return names


@public
@shown
@dataclass(frozen=True)
class Sheet(Storable):
    """The rotation and the accounts of a chouette, or of Piquet à écrire. `print` shows them.

    Attributes:
        form: "chouette" or "à écrire", which may be written "a ecrire".
        players: Their names, as they sit. The first two begin, and the first is the lone player.
        results: For each partie of a chouette, both totals; à écrire, both counts of each deal.
            They are in the order that `next_players` had.

    Raises:
        InputError: If the form has not so many players, or a result is not two whole numbers.

    Examples:
        >>> from cardsolve import piquet
        >>> sheet = piquet.Sheet("chouette", ["Ann", "Bob", "Cy"]).after(164, 114).after(75, 301)
        >>> sheet.balances, sheet.next_players
        ({'Ann': -66, 'Bob': 33, 'Cy': 33}, ('Cy', 'Bob'))
    """

    form: str
    players: tuple[str, ...]
    results: tuple[tuple[int, int], ...] = ()

    _NAME = "piquet.Sheet"

    def __post_init__(self) -> None:
        named = self.form.strip().lower() if isinstance(self.form, str) else self.form
        form = _SPELLINGS[one_of("form", named, _SPELLINGS)]
        results = items_of(self.results, "results must be pairs of numbers, such as [(164, 114)]")
        vars(self).update(form=form, players=_checked_players(form, self.players))
        vars(self).update(results=tuple(map(self._checked, results)))

    def _checked(self, result: object) -> tuple[int, int]:
        name, most = (
            ("a total", MOST_TOTAL) if self.form == CHOUETTE else ("a count", _MOST_IN_A_DEAL)
        )
        both = items_of(result, "a result is two numbers, such as (164, 114)", 2)
        first, second = (whole_number(name, points, 0, most) for points in both)
        return first, second

    def _pairs(self) -> Iterator[tuple[int, int]]:
        """The places of the two who played for each result, and then of the next two."""
        first, second = 0, 1
        for own, other in self.results:
            yield first, second
            if self.form == A_ECRIRE:
                first, second = second, (second + 1) % len(self.players)
            elif own != other:  # After a drawn partie the same two play again.
                (sat_out,) = {*range(_FEWEST)} - {first, second}
                first, second = first if own > other else second, sat_out
        yield first, second

    @property
    def next_players(self) -> tuple[str, str]:
        """Who play next. The first is the lone player, or à écrire the one who stays on."""
        *_, (first, second) = self._pairs()
        return self.players[first], self.players[second]

    @property
    def unit(self) -> str:
        """That of the balances: "tens" for a chouette, and else "points"."""
        return "tens" if self.form == CHOUETTE else "points"

    @property
    def rows(self) -> tuple[SheetRow, ...]:
        """A row for each result."""
        rows, balances = [], [0] * len(self.players)
        for (first, second), (own, other) in zip(self._pairs(), self.results, strict=False):
            if self.form == CHOUETTE:
                worth = settle(own, other)
                payments = {place: _in_tens(worth) for place in range(_FEWEST) if place != first}
            else:
                worth = own - other
                payments = {second: worth}
            for payer, payment in payments.items():
                balances[payer] -= payment
                balances[first] += payment
            names = self.players[first], self.players[second]
            rows.append(SheetRow(names, (own, other), worth, tuple(balances)))
        return tuple(rows)

    @property
    def balances(self) -> dict[str, int]:
        """What each player has won so far, or lost if negative."""
        last = self.rows[-1].balances if self.results else [0] * len(self.players)
        return dict(zip(self.players, last, strict=True))

    def after(self, first: int, second: int) -> Self:
        """Enter a partie of a chouette, or a deal à écrire.

        Args:
            first: The points of the first of the `next_players`.
            second: The other's.

        Returns:
            The sheet with one more row. This one is left as it was.

        Raises:
            InputError: If either is not a whole number that a player can have.
        """
        return replace(self, results=(*self.results, (first, second)))

    def _blocks(self) -> list[Block]:
        rows = [
            [
                f"{number}. {row.players[0]} {row.points[0]}, {row.players[1]} {row.points[1]}",
                str(abs(row.worth)),
                _winners_name(row),
                *map(str, row.balances),
            ]
            for number, row in enumerate(self.rows, 1)
        ]
        first, second = self.next_players
        heading, alone = ("Partie", ", alone,") if self.form == CHOUETTE else ("Deal", "")
        key = f"The balances are in {self.unit}. Next, {first}{alone} plays {second}."
        return [Table([heading, "Worth", "Winner", *self.players], rows), Prose(key)]
