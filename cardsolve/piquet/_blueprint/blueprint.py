"""The solved exchange and declarations, and their file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cardsolve._core.checks import instance_of, whole_number
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.filesystem import FilePath
from cardsolve._core.memo import memoise
from cardsolve._core.public import public
from cardsolve._formats.archive import (
    Arrays,
    check_bounds,
    check_format,
    checking_contents,
    read_archive,
    write_archive,
)
from cardsolve.piquet._blueprint.abstraction import (
    EXCHANGE_BUCKETS,
    FEATURES,
    PLANS,
    Exchange,
    Habits,
    never_sinking,
)
from cardsolve.piquet._open.stakes import COUNTS
from cardsolve.piquet._rules.forms import ELDERS_SHARE, options_of
from cardsolve.piquet._rules.two_hand import Rules

if TYPE_CHECKING:
    import pyarrow as pa


FORMAT = "cardsolve piquet blueprint"
FORMAT_VERSION = 1  # It fixes the buckets, plans and histories that index the arrays.
SHIPPED = Path(__file__).parents[1] / "data" / "blueprint.zip"

_SHAPES = {
    "worth": (2, FEATURES),
    "mix": (ELDERS_SHARE + 1, EXCHANGE_BUCKETS, len(PLANS)),
    "keeping": (2, FEATURES),
    "sinking": never_sinking().shape,
    "expected": never_sinking().shape,
    "met": never_sinking().shape[:-1],
    "scores": (COUNTS, COUNTS),
}
_LARGEST = 1e12  # No number in a blueprint comes near it.


@public
class Bounds(NamedTuple):
    """A policy graded exactly in an abstracted game, in points a deal for Elder.

    Attributes:
        value: When both keep to the policy.
        lower: What Elder's strategy guarantees.
        upper: The most that he can get against Younger's.
        deals: The random deals that the game's payoffs are the mean of.

    Examples:
        >>> from cardsolve import piquet
        >>> bounds = piquet.blueprint().bounds["exchange"]
        >>> round(bounds.value, 2), round(bounds.exploitability, 3)
        (14.07, 0.001)
    """

    value: float
    lower: float
    upper: float
    deals: int

    @property
    def exploitability(self) -> float:
        """Half the distance between the bounds."""
        return (self.upper - self.lower) / 2


@public
@shown
class Blueprint:
    """How both seats exchange and declare, as CFR solved them in abstractions.

    `blueprint`, `solve` and `cardsolve.load` give one. Advice takes it as the model of the
    opponent.

    Attributes:
        bounds: For the "exchange"; for the "declarations", as a gain over declaring everything;
            and for those "uncharged", without the charge against sinking on a lucky sample.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.blueprint().table("declarations").column_names[-2:]
        ['action', 'probability']
    """

    def __init__(
        self, exchange: "Exchange", habits: "Habits", counts: Arrays, bounds: dict[str, Bounds]
    ) -> None:
        self._exchange, self._habits, self._counts, self.bounds = exchange, habits, counts, bounds

    def __repr__(self) -> str:
        return f"<Blueprint: Elder gains {self.bounds['exchange'].value:.2f} points a deal>"

    def _blocks(self) -> list[Block]:
        columns = "value", "lower", "upper", "exploitability"
        rows = [
            [name, *(f"{getattr(game, column):.4f}" for column in columns), f"{game.deals:,}"]
            for name, game in self.bounds.items()
        ]
        meaning = (
            "Figures are points a deal for Elder, exact inside each abstraction as sampled. Those "
            "of the declarations are gains over declaring everything, with and without the charge "
            "against sinking on a lucky sample."
        )
        return [Table(["Game", *map(str.title, columns), "Deals"], rows), Prose(meaning)]

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds plain arrays, and no private class."""
        return vars(self) | {"_exchange": tuple(self._exchange), "_habits": tuple(self._habits)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._exchange, self._habits = Exchange(*self._exchange), Habits(*self._habits)

    def save(self, path: FilePath) -> None:
        """Write the blueprint to a file, which `cardsolve.load` reads in every later release.

        Args:
            path: Where.

        Raises:
            FileError: If it cannot be written.
        """
        bounds = {name: each._asdict() for name, each in self.bounds.items()}
        header = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "rules": options_of(Rules()),
            "bounds": bounds,
        }
        write_archive(
            path, header, self._exchange._asdict() | self._habits._asdict() | {**self._counts}
        )

    def table(self, part: str = "exchange") -> "pa.Table":
        """One part of the policy as a table, with a row for each bucket of hands and action.

        Args:
            part: "exchange", "declarations", or "exceptions" for only those rows of the
                declarations that do not declare all, the commonest first.

        Returns:
            A pyarrow table, whose `to_pandas` gives a data frame.

        Raises:
            InputError: If there is no such part.
        """
        from cardsolve.piquet._blueprint.tables import policy_table

        return policy_table(part, self._exchange, self._habits, self._counts["met"])

    def export(self, path: FilePath, part: str = "exchange") -> int:
        """Write `table` to a file.

        Args:
            path: A .csv, .parquet or .json file.
            part: As for `table`.

        Returns:
            The number of rows.

        Raises:
            InputError: If the path has another ending, or there is no such part.
            FileError: If the file cannot be written.
        """
        from cardsolve._formats.tables import check_table_path, write_table
        from cardsolve.piquet._blueprint.tables import NOTATION

        check_table_path(path)
        table = self.table(part)
        return write_table(path, table.schema, table.to_batches(), NOTATION & {*table.column_names})


def _checked_array(name: str, stored: Any) -> Any:
    """An array as the kernels take it. One that cannot be a blueprint's raises ValueError."""
    is_count, is_mix = name in ("met", "scores"), name in ("mix", "sinking", "expected")
    fits = stored.shape == _SHAPES[name] and np.abs(stored).max() < _LARGEST
    if not fits or ((is_count or is_mix) and stored.min() < 0):
        raise ValueError(f"its array {name!r} is wrong")
    array = np.ascontiguousarray(stored, np.int64 if is_count else np.float32)
    if is_mix and not np.allclose(array.sum(axis=-1), 1, atol=1e-3):
        raise ValueError(f"the probabilities in its array {name!r} do not sum to 1")
    if name == "scores" and not array.any():
        raise ValueError("it has no scores")
    return array


def read_blueprint(path: FilePath) -> Blueprint:
    """Read what `Blueprint.save` wrote."""
    header, stored = read_archive(path)
    check_format(path, header, FORMAT, FORMAT_VERSION)
    with checking_contents(path):
        arrays = {name: _checked_array(name, stored[name]) for name in _SHAPES}
        names = "exchange", "declarations", "uncharged"
        bounds = {name: Bounds(**header["bounds"][name]) for name in names}
        for each in bounds.values():
            check_bounds(each.lower, each.value, each.upper)
            whole_number("its deals", each.deals, 0)
    exchange = Exchange(*map(arrays.pop, Exchange._fields))
    return Blueprint(exchange, Habits(*map(arrays.pop, Habits._fields)), arrays, bounds)


@memoise(1)
def _shipped() -> Blueprint:
    return read_blueprint(SHIPPED)


@public
def blueprint() -> Blueprint:
    """Get the blueprint that comes with cardsolve.

    Returns:
        It, read once and then shared.

    Raises:
        FileError: If the installed file is damaged.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.blueprint()
        <Blueprint: Elder gains 14.07 points a deal>
    """
    return _shipped()


def checked_blueprint(given: object) -> Blueprint:
    """The blueprint that a caller gave, or else the shipped one."""
    if given is None:
        return blueprint()
    return instance_of(Blueprint, given, "blueprint must be a piquet.Blueprint")
