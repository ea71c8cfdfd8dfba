"""A solved round of Le Truc."""

import dataclasses
import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.checks import amount, instance_of, items_of
from cardsolve._core.errors import InputError
from cardsolve._core.files import Arrays, FilePath, Header
from cardsolve._core.notation import Text
from cardsolve._core.once import lock_for
from cardsolve._core.public import public
from cardsolve._engine import solution
from cardsolve.truc._rules.notation import words
from cardsolve.truc._rules.position import Position, read_position
from cardsolve.truc._rules.round import View, checked_turn
from cardsolve.truc._rules.rules import SEATS, Rules, checked_score
from cardsolve.truc._solution.advice import Advice
from cardsolve.truc._tree.as_game import registered_game
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.row_index import index_of

if TYPE_CHECKING:
    import pyarrow

    from cardsolve.truc._solution.adviser import Adviser

MIN_REACH = 1e-5

Weights = NDArray[np.uint16]


@public
class Solution(solution.Solution):
    """One solved round: a `cardsolve.Solution` whose `value` and bounds are the non-dealer's.

    `solution_at`, `solve`, `solve_points` and `cardsolve.load` give one.

    Attributes:
        rules: The rule options.
        score: Both players' points, the non-dealer's first, or None for a round for points.

    Examples:
        >>> from cardsolve import truc
        >>> solution = truc.solution_at((10, 8))
        >>> round(solution.value, 3), solution.advise("7 A 9", "K").best
        (0.659, 'reste')
    """

    _kind, _first_player = "truc", "the non-dealer"

    def __init__(
        self, payoffs: "Payoffs", policy: Weights | tuple[Weights, ...], result: "solution.Result"
    ) -> None:
        """`policy` is over the forest's rows, or else for each seat in the order of the file."""
        super().__init__(result, payoffs.unit)
        self.rules, self.score = payoffs.rules, payoffs.score
        self._payoffs = payoffs
        vars(self)["_by_seat" if isinstance(policy, tuple) else "_policy"] = policy

    # A loaded solution is unfolded only when it is asked something, since that needs Numba.

    @functools.cached_property
    def _policy(self) -> Weights:
        from cardsolve.truc._solver.policy import from_file_order

        return from_file_order(self._payoffs.forest, vars(self)["_by_seat"])

    @functools.cached_property
    def _adviser(self) -> "Adviser":
        from cardsolve.truc._solution.adviser import Adviser

        with lock_for(self):  # Another thread may be making it.
            adviser: Adviser = vars(self).get("_adviser") or Adviser(
                self._payoffs, self._policy, self._result
            )
            vars(self)["_adviser"] = adviser
        return adviser

    def _position(self, hand: Text | View, history: Text) -> "Position":
        """A position in this round, from a hand and a history or else from a view."""
        if isinstance(hand, View):
            view = checked_turn(hand)
            if words(history, "history"):
                raise InputError("a view holds its own history, so give no other")
            if (view.rules, view.score) != (self.rules, self.score):
                raise InputError("the view is of another round than this solution's")
            hand, history = view.hand, view.history
        return read_position(hand, history, self.rules, self.score)

    def advise(self, hand: Text | View, history: Text = "") -> Advice:
        """Advise the player to act in this round.

        Args:
            hand: His three cards as dealt, or those he still holds. Or a `View` of this round.
            history: What both players have done, in order.

        Returns:
            How often to take each action, and its value.

        Raises:
            InputError: If the position cannot arise.
        """
        position = self._position(hand, history)
        return self._adviser.advise(position)

    def advise_many(self, positions: Iterable[tuple[Text, Text]]) -> list[Advice]:
        """Advise on many positions of this round.

        Args:
            positions: Pairs of a hand and a history.

        Returns:
            The advice for each, in order.

        Raises:
            InputError: If any cannot arise. The message says which.
        """
        read = []
        listed = items_of(positions, "positions must be a list of pairs of a hand and a history")
        for number, pair in enumerate(listed):
            hand, history = items_of(pair, f"positions[{number}] must be a hand and a history", 2)
            try:
                read.append(read_position(hand, history, self.rules, self.score))
            except InputError as error:
                raise InputError(f"positions[{number}]: {error}") from None
        return list(map(self._adviser.advise, read))

    def table(self, min_reach: float = MIN_REACH) -> "pyarrow.Table":
        """The policy as a table, with a row for each position and action.

        Args:
            min_reach: Leave out positions with a smaller chance. 0 keeps every possible one, which
                can be 15 million rows.

        Returns:
            A pyarrow table, whose `to_pandas` gives a data frame.

        Raises:
            InputError: If `min_reach` is not from 0 to 1.
        """
        import pyarrow

        from cardsolve.truc._solution.table import batches

        rows = batches(self._adviser, amount("min_reach", min_reach, 1))
        return pyarrow.Table.from_batches(rows).combine_chunks()

    def export(self, path: FilePath, min_reach: float = MIN_REACH) -> int:
        """Write `table` to a file, without holding all of it in memory.

        Args:
            path: A .csv, .parquet or .json file.
            min_reach: As for `table`.

        Returns:
            The number of rows.

        Raises:
            InputError: If the path has another ending.
            FileError: If the file cannot be written.
        """
        from cardsolve._formats.export import write_table
        from cardsolve.truc._solution.table import NOTATION, batches, schema

        rows = batches(self._adviser, amount("min_reach", min_reach, 1))
        return write_table(path, schema(self._adviser), rows, NOTATION)

    def to_openspiel(self) -> Any:
        """The policy, for OpenSpiel's tools. Its `game` is this round as `le_truc`."""
        return registered_game(self.score, self.rules, redeal=False).policy_of(self)

    def _stored(self) -> tuple[Header, Arrays]:
        game = self._payoffs._asdict() | {"rules": dataclasses.asdict(self.rules)}
        if not (by_seat := vars(self).get("_by_seat")):
            from cardsolve.truc._solver.policy import to_file_order

            by_seat = [to_file_order(self._payoffs.forest, self._policy, seat) for seat in (0, 1)]
        return game, dict(zip(SEATS, by_seat, strict=True))

    @classmethod
    def _restore(cls, result: solution.Result, game: Header, arrays: Arrays) -> Self:
        rules = Rules(**game["rules"])
        score = None if game["score"] is None else checked_score(game["score"], rules)
        won, lost = ({int(s): float(paid) for s, paid in game[k].items()} for k in ("won", "lost"))
        payoffs = Payoffs(rules, score, won, lost, float(game["void"]))
        payoffs.check_stored(result.lower, result.upper)
        by_seat = tuple(arrays[seat] for seat in SEATS)
        for weights, size in zip(by_seat, index_of(rules, score).sizes, strict=True):
            if weights.shape != (size,) or weights.dtype.str[1:] != "u2" or not weights.any():
                raise ValueError("the policy does not fit the rules")
        return cls(payoffs, by_seat, result)


def checked_solution(solution: object) -> Solution:
    """A solved round that a caller passed."""
    return instance_of(Solution, solution, "expected a solved round of Le Truc")
