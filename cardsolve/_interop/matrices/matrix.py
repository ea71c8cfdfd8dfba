"""A payoff matrix as a game. Player 0 picks the row, and gets the payoff."""

import decimal
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse

from cardsolve._core.checks import items_of, native, quoted
from cardsolve._core.errors import InputError
from cardsolve._efg.builder import MOST_PAYOFF, checked_payoffs
from cardsolve._efg.form import SequenceForm, Spread, WholeGame
from cardsolve._efg.protocol import Action, Decision, End, Turn
from cardsolve._efg.size import too_large
from cardsolve._efg.source import Source, Visitor
from cardsolve._engine.arrays import Floats, Treeplex
from cardsolve._interop.labels import distinct

_INFORMATION = "row", "column"
_SHAPE = "a payoff matrix has one or more rows of one or more numbers"


def _actions_for(labels: Sequence[Any]) -> tuple[Action, ...]:
    """Whole numbers stay as they are, if all the labels are different ones. Others become text."""
    labels = [native(label) for label in labels]
    if {type(label) for label in labels} == {int} and len(set(labels)) == len(labels):
        return tuple(labels)
    return distinct([str(label) for label in labels])


class Matrix(Source):
    """A matrix game. A state is the places of the row and the column that are chosen so far."""

    def __init__(
        self,
        payoffs: Floats,
        labels: Sequence[Sequence[Any] | None] = (None, None),
        title: str = "Matrix game",
        total: float = 0.0,
    ) -> None:
        """Rows or columns without `labels` count from 0."""
        self._payoffs, self.title, self.total = checked_payoffs(payoffs), title, total
        given = [
            range(n) if own is None else own for own, n in zip(labels, payoffs.shape, strict=True)
        ]
        self._names = [[str(label) for label in own] for own in given]
        self._places = [
            {action: at for at, action in enumerate(_actions_for(own))} for own in given
        ]

    def start(self) -> tuple[int, ...]:
        return ()

    def turn(self, state: tuple[int, ...]) -> Turn:
        if len(state) == 2:
            return End(float(self._payoffs[state]))
        return Decision(len(state), _INFORMATION[len(state)], list(self._places[len(state)]))

    def after(self, state: tuple[int, ...], move: Action) -> tuple[int, ...]:
        return *state, self._places[len(state)][move]

    def read(self, max_nodes: int, visit: Visitor | None = None) -> WholeGame:
        """The matrix is the sequence form already, but for each player's row 0."""
        if (nodes := 1 + len(self._payoffs) + self._payoffs.size) > max_nodes:
            raise too_large(max_nodes, nodes)

        def padded(entries: Floats) -> Any:
            return scipy.sparse.csr_array(np.pad(entries, (1, 0)))

        first, second = (
            Treeplex(np.zeros(1, np.uint32), np.array([1, 1 + count], np.uint32))
            for count in self._payoffs.shape
        )
        spread = Spread.of(self._payoffs.ravel())
        form = SequenceForm((first, second), padded(self._payoffs - spread.offset), spread.offset)
        rows, columns = ({_INFORMATION[at]: tuple(self._places[at])} for at in (0, 1))
        names, chances = [*self._names[0], *self._names[1]], padded(np.ones_like(self._payoffs))
        return WholeGame(form, (rows, columns), names, chances, spread, self.total)


def _payoffs_in(cells: Any, labels: Sequence[Sequence[Any] | None]) -> Floats:
    is_plain = isinstance(cells, np.ndarray) and not np.ma.is_masked(cells)
    is_numeric = is_plain and cells.dtype.kind in "biuf"
    if is_numeric and cells.ndim == 2 and cells.size and np.isfinite(cells).all():
        return np.array(cells, np.float64)
    rows = [items_of(row, _SHAPE) for row in items_of(cells, _SHAPE)]
    if not rows or not rows[0]:
        raise InputError(f"{_SHAPE}, and this one is empty")
    for at, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"row {at} has {len(row)} payoffs, and row 0 has {len(rows[0])}")
        for column, cell in enumerate(map(native, row)):
            is_number = isinstance(cell, numbers.Real | decimal.Decimal) and cell == cell
            if not is_number or abs(cell) > MOST_PAYOFF:
                where = [
                    i if own is None else own[i]
                    for own, i in zip(labels, (at, column), strict=True)
                ]
                raise InputError(
                    f"the payoff in row {quoted(where[0])}, column {quoted(where[1])} must be one "
                    f"number, the row player's, within {MOST_PAYOFF:g} of zero; not {quoted(cell)}"
                )
    return np.array(rows, np.float64)


def is_matrix(game: object) -> bool:
    """Whether a user means this as one: an array, nested lists or a data frame."""
    is_frame = all(hasattr(game, name) for name in ("index", "columns", "to_numpy"))
    return is_frame or isinstance(game, np.ndarray | list | tuple) or scipy.sparse.issparse(game)


def matrix_of(game: Any) -> Matrix:
    """The game of something that `is_matrix`."""
    labels: tuple[Any, Any] = None, None
    if scipy.sparse.issparse(game):
        game = game.toarray()
    elif not isinstance(game, np.ndarray | list | tuple):
        game, labels = game.to_numpy(), (list(game.index), list(game.columns))
    return Matrix(_payoffs_in(game, labels), labels)
