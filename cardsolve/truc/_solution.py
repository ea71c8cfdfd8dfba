"""A solved round of Le Truc."""

import dataclasses
import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from cardsolve._core import solution
from cardsolve._core.checks import amount, instance_of, items_of
from cardsolve._core.errors import InputError
from cardsolve._core.files import Arrays, FilePath, Header
from cardsolve._core.notation import Text
from cardsolve.truc._advice import Advice, Adviser
from cardsolve.truc._payoffs import Payoffs
from cardsolve.truc._policy import Policy, from_file_order, to_file_order
from cardsolve.truc._position import read_position
from cardsolve.truc._rules import SEATS, Rules, checked_score

if TYPE_CHECKING:
    import pyarrow

MIN_REACH = 1e-5


class Solution(solution.Solution):
    """A solved round. Its `value` and bounds are the non-dealer's.

    Attributes:
        rules: The rule options.
        score: Both players' points, the non-dealer's first, or None for a round for points.
    """

    _kind = "truc"

    def __init__(self, payoffs: Payoffs, policy: Policy, result: solution.Result) -> None:
        super().__init__(result, payoffs.unit)
        self.rules, self.score = payoffs.rules, payoffs.score
        self._payoffs, self._policy = payoffs, policy

    @functools.cached_property
    def _adviser(self) -> Adviser:
        made = Adviser(self._payoffs, self._policy, self._result)
        shared: Adviser = vars(self).setdefault("_adviser", made)  # Racing threads get the first.
        return shared

    def advise(self, hand: Text, history: Text = "") -> Advice:
        """Advice for the player to act.

        Args:
            hand: His three cards as dealt, or those he still holds.
            history: What both players have done, in order.
        """
        return self._adviser.advise(read_position(hand, history, self.rules, self.score))

    def advise_many(self, positions: Iterable[tuple[Text, Text]]) -> list[Advice]:
        """`advise` for each pair of a hand and a history. An error says which pair is at fault."""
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
        """The policy, with a row for each position and action.

        Args:
            min_reach: Leave out positions with a smaller chance. 0 keeps every possible one.
        """
        import pyarrow

        from cardsolve.truc._table import batches

        rows = batches(self._adviser, amount("min_reach", min_reach, 1))
        return pyarrow.Table.from_batches(rows).combine_chunks()

    def export(self, path: FilePath, min_reach: float = MIN_REACH) -> int:
        """Stream `table` to a .csv, .parquet or .json file, and return the number of rows."""
        from cardsolve._core.export import write_table
        from cardsolve.truc._table import NOTATION, batches, schema

        rows = batches(self._adviser, amount("min_reach", min_reach, 1))
        return write_table(path, schema(self._adviser), rows, NOTATION)

    def to_openspiel(self) -> Any:
        """The policy, for OpenSpiel's tools. Its `game` is this round as `le_truc`."""
        from cardsolve._interop.openspiel_truc import policy_of

        return policy_of(self)

    def _stored(self) -> tuple[Header, Arrays]:
        game = self._payoffs._asdict() | {"rules": dataclasses.asdict(self.rules)}
        forest = self._payoffs.forest
        return game, {SEATS[seat]: to_file_order(forest, self._policy, seat) for seat in (0, 1)}

    @classmethod
    def _restore(cls, result: solution.Result, game: Header, arrays: Arrays) -> Self:
        rules = Rules(**game["rules"])
        score = None if game["score"] is None else checked_score(game["score"], rules)
        won, lost = ({int(s): float(paid) for s, paid in game[k].items()} for k in ("won", "lost"))
        payoffs = Payoffs(rules, score, won, lost, float(game["void"]))
        payoffs.check_stored(result.lower, result.upper)
        policy = from_file_order(payoffs.forest, (arrays[SEATS[0]], arrays[SEATS[1]]))
        if not all(arrays[seat].any() for seat in SEATS):
            raise ValueError("its policy has no weights")
        return cls(payoffs, policy, result)


def checked_solution(solution: object) -> Solution:
    """A solved round that a caller passed."""
    return instance_of(Solution, solution, "expected a solved round of Le Truc")
