"""Three or more who take turns at a two-hand table: who plays whom, and the score sheet."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cardsolve._core.checks import items_of, one_of, quoted, whole_number
from cardsolve._core.display import Block, Prose, Table, is_printable, shown
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats.stored import Storable
from cardsolve.piquet._rules.standing import MOST_TOTAL, settle

CHOUETTE, A_ECRIRE = "chouette", "à écrire"

_SPELLINGS = {CHOUETTE: CHOUETTE, A_ECRIRE: A_ECRIRE, "a ecrire": A_ECRIRE}
_THREE = frozenset(range(3))  # The places of a chouette's players.

Pair = tuple[int, int]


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


class _Rotation(NamedTuple):
    """One way of taking turns. A player is known by his place in the sheet."""

    players: range
    players_rule: str  # The same in words, for a message.
    result: str  # What is entered for each of the two who play.
    most_points: int
    heading: str  # What a row of the sheet is.
    unit: str  # Of the balances.
    pairing: str  # How to say who play next.
    worth: Callable[[int, int], int]  # What the first of a pair wins, from the two results.
    payments: Callable[[Pair, int], dict[int, int]]  # Who pays him how much, for that worth.
    next_pair: Callable[[Pair, int, int], Pair]  # From the last pair, its worth, and the players.


def _both_pay_in_tens(pair: Pair, worth: int) -> dict[int, int]:
    """Units of 1 to 5 are rounded down, and the rest up."""
    tens = (abs(worth) + 4) // 10
    return dict.fromkeys(_THREE - {pair[0]}, tens if worth > 0 else -tens)


def _winner_stays_on(pair: Pair, worth: int, players: int) -> Pair:
    """He meets the one who sat out. After a drawn partie the same two play again."""
    if not worth:
        return pair
    (sat_out,) = _THREE - {*pair}
    return (pair[0] if worth > 0 else pair[1]), sat_out


_ROTATIONS = {
    CHOUETTE: _Rotation(
        players=range(3, 4),
        players_rule="a chouette has three players",
        result="a total",
        most_points=MOST_TOTAL,
        heading="Partie",
        unit="tens",
        pairing="{}, alone, plays {}",
        worth=settle,
        payments=_both_pay_in_tens,
        next_pair=_winner_stays_on,
    ),
    A_ECRIRE: _Rotation(
        players=range(3, 8),
        players_rule="Piquet à écrire has three to seven players",
        result="a count",
        most_points=255,
        heading="Deal",
        unit="points",
        pairing="{} plays {}",
        worth=operator.sub,
        payments=lambda pair, worth: {pair[1]: worth},
        next_pair=lambda pair, worth, players: (pair[1], (pair[1] + 1) % players),
    ),
}


def _winners_name(row: SheetRow) -> str:
    if not row.worth:
        return "drawn"
    return row.players[0] if row.worth > 0 else row.players[1]


def _checked_players(rotation: _Rotation, players: object) -> tuple[str, ...]:
    names = items_of(players, "players must be a list of names")
    for name in names:
        if not (isinstance(name, str) and name.strip() and is_printable(name)):
            raise InputError(f"a player's name must be printable text, not {quoted(name)}")
    names = tuple(name.strip() for name in names)
    if len(names) not in rotation.players:
        raise InputError(f"{rotation.players_rule}, not {len(names)}")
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
        vars(self).update(form=form, players=_checked_players(_ROTATIONS[form], self.players))
        vars(self).update(results=tuple(map(self._checked, results)))

    @property
    def _rotation(self) -> _Rotation:
        return _ROTATIONS[self.form]

    def _checked(self, result: object) -> Pair:
        name, most = self._rotation.result, self._rotation.most_points
        both = items_of(result, "a result is two numbers, such as (164, 114)", 2)
        first, second = (whole_number(name, points, 0, most) for points in both)
        return first, second

    def _pairs(self) -> Iterator[Pair]:
        """The places of the two who played for each result, and then of the next two."""
        rotation, pair = self._rotation, (0, 1)
        for result in self.results:
            yield pair
            pair = rotation.next_pair(pair, rotation.worth(*result), len(self.players))
        yield pair

    @property
    def next_players(self) -> tuple[str, str]:
        """Who play next. The first is the lone player, or à écrire the one who stays on."""
        *_, (first, second) = self._pairs()
        return self.players[first], self.players[second]

    @property
    def unit(self) -> str:
        """That of the balances: "tens" for a chouette, and else "points"."""
        return self._rotation.unit

    @property
    def rows(self) -> tuple[SheetRow, ...]:
        """A row for each result."""
        rows, balances = [], [0] * len(self.players)
        for (first, second), (own, other) in zip(self._pairs(), self.results, strict=False):
            worth = self._rotation.worth(own, other)
            for payer, payment in self._rotation.payments((first, second), worth).items():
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
        heading, pairing = self._rotation.heading, self._rotation.pairing.format(*self.next_players)
        key = f"The balances are in {self.unit}. Next, {pairing}."
        return [Table([heading, "Worth", "Winner", *self.players], rows), Prose(key)]
