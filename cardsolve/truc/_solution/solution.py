"""A solved round of Le Truc."""

import dataclasses
import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from cardsolve._core.checks import instance_of, items_of
from cardsolve._core.errors import InputError
from cardsolve._core.files import Arrays, FilePath, Header
from cardsolve._core.notation import Text
from cardsolve._core.once import lock_for
from cardsolve._core.public import public
from cardsolve._engine import solution
from cardsolve.truc._advice.advice import Advice
from cardsolve.truc._advice.adviser import Adviser
from cardsolve.truc._advice.against import Against
from cardsolve.truc._advice.first_trick import Bounds, FirstTrick
from cardsolve.truc._rules.notation import round_name
from cardsolve.truc._rules.position import Position, read_position
from cardsolve.truc._rules.round import View, checked_turn, position_of
from cardsolve.truc._rules.rules import SEATS, Rules, checked_rules, checked_score, options_of
from cardsolve.truc._rules.sixes import same_game
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.as_game import registered_game
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.row_index import index_of

if TYPE_CHECKING:
    import pyarrow

    from cardsolve.truc._solution.analyst import Analyst
    from cardsolve.truc._solution.selection import Selection

# The algorithms by which `exploit` finds a policy. A saved file keeps the name.
BEST_RESPONSE, LOCKED, RESTRICTED = "best response", "locked dcfr", "restricted response"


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
        self, payoffs: "Payoffs", policy: Policy | tuple[Policy, ...], result: "solution.Result"
    ) -> None:
        """`policy` is over the forest's rows, or else for each seat in the order of the file."""
        super().__init__(result, payoffs.unit)
        self.rules, self.score = payoffs.rules, payoffs.score
        self._payoffs = payoffs
        vars(self)["_by_seat" if isinstance(policy, tuple) else "_policy"] = policy

    _first_trick: "FirstTrick | None" = None  # Its values, if they are known without working out.

    # A loaded solution is unfolded only for tables and studies, since that needs Numba.

    @functools.cached_property
    def _policy(self) -> Policy:
        from cardsolve.truc._solver.policy import from_file_order

        return from_file_order(self._payoffs.forest, self._by_seat)

    @functools.cached_property
    def _analyst(self) -> "Analyst":
        from cardsolve.truc._solution.analyst import Analyst

        with lock_for(self):  # Another thread may be making it.
            analyst: Analyst = vars(self).get("_analyst") or Analyst(self._payoffs, self._policy)
            vars(self)["_analyst"] = analyst
        return analyst

    @functools.cached_property
    def _advised(self) -> "Analyst":
        from cardsolve.truc._solution.analyst import AdvisedAnalyst

        if not self._adviser.near_equilibrium:
            return self._analyst
        # Of threads that come at once, all get the first one's.
        own = AdvisedAnalyst(self._adviser, self._policy)
        analyst: Analyst = vars(self).setdefault("_advised", own)
        return analyst

    @functools.cached_property
    def _by_seat(self) -> tuple[Policy, ...]:
        from cardsolve.truc._solver.policy import to_file_order

        return tuple(to_file_order(self._payoffs.forest, self._policy, seat) for seat in (0, 1))

    @property
    def _bounds(self) -> Bounds:
        return Bounds(self.value, self.lower, self.upper)

    @functools.cached_property
    def _adviser(self) -> Adviser:
        with lock_for(self):
            by_seat, exploits = self._by_seat, self.algorithm in (BEST_RESPONSE, LOCKED, RESTRICTED)
            adviser: Adviser = vars(self).get("_adviser") or Adviser(
                self._payoffs, self._bounds, lambda: by_seat, self._first_trick, exploits
            )
            vars(self)["_adviser"] = adviser
        return adviser

    @functools.cached_property
    def _respelt(self) -> "Solution":
        """The same solution, for the pack with sixes if this has eights, and the reverse."""
        rules = dataclasses.replace(self.rules, sixes=not self.rules.sixes)
        other = Solution(self._payoffs._replace(rules=rules), self._by_seat, self._result)
        other._first_trick = self._first_trick
        return other

    def _for_the_pack_of(self, rules: Rules) -> "Solution":
        """This solution, with its cards named as under some rules."""
        return self if rules.sixes == self.rules.sixes else self._respelt

    def _is_for(self, view: View) -> bool:
        """Whether a view is of this round, with either pack."""
        return view.score == self.score and same_game(view.rules, self.rules)

    def _beside(self, view: View) -> str:
        """A sentence that names this round and a view's."""
        own, other = (f"{round_name(each.score)} under {each.rules}" for each in (self, view))
        return f"The solution is {own}, and the view {other}"

    def _position(self, hand: Text | View, history: Text) -> "Position":
        """A position in this round, from a hand and a history or else from a view."""
        if isinstance(hand, View):
            view = checked_turn(hand)
            position = position_of(view, history)
            if not self._is_for(view):
                raise InputError(
                    f"the view is of another round than this solution's. {self._beside(view)}"
                )
            return position
        return read_position(hand, history, self.rules, self.score)

    def _adviser_and_position(self, hand: Text | View, history: Text) -> "tuple[Adviser, Position]":
        """`_position`, and the adviser who names cards as it does."""
        position = self._position(hand, history)
        rules = checked_rules(hand.rules) if isinstance(hand, View) else self.rules
        return self._for_the_pack_of(rules)._adviser, position

    def advise(
        self,
        hand: Text | View,
        history: Text = "",
        *,
        resolve: bool = True,
        against: "Against | None" = None,
    ) -> Advice:
        """Advise the player to act in this round.

        Args:
            hand: His three cards as dealt, or those he still holds. Or a `View` of this round.
            history: What both players have done, in order.
            resolve: As for `truc.advise`. A policy that is exploitable by over 0.5% of a game, or
                0.05 points, or that comes from `exploit`, is always given as it stands.
            against: As for `truc.advise`.

        Returns:
            How often to take each action, and its value.

        Raises:
            InputError: If the position cannot arise.
        """
        adviser, position = self._adviser_and_position(hand, history)
        return adviser.advise(position, resolve, against)

    def explain(
        self,
        hand: Text | View,
        history: Text = "",
        *,
        resolve: bool = True,
        against: "Against | None" = None,
    ) -> Any:
        """Give the reasons behind this round's advice, as `truc.explain` does for the whole game's.

        Args:
            hand: As for `advise`.
            history: As for `advise`.
            resolve: As for `advise`.
            against: As for `advise`.

        Returns:
            The opponent's likely hands, the chance of taking the round, and the hand's strength.

        Raises:
            InputError: If the position cannot arise.
        """
        from cardsolve.truc._study.explain import explain

        return explain(self, hand, history, resolve=resolve, against=against)

    def advise_many(
        self, positions: Iterable[tuple[Text, Text]], *, resolve: bool = True
    ) -> list[Advice]:
        """Advise on many positions of this round.

        Args:
            positions: Pairs of a hand and a history.
            resolve: As for `advise`.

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
        return [self._adviser.advise(position, resolve) for position in read]

    def table(self, min_reach: float | None = None) -> "pyarrow.Table":
        """The policy as a table, with a row for each position and action.

        Args:
            min_reach: Leave out positions with a smaller chance. 0 keeps every possible one, which
                can be 15 million rows. By default the table has the whole first trick, and 99% of
                each later trick's play and of its bets.

        Returns:
            A pyarrow table, whose `to_pandas` gives a data frame. Its schema's metadata says what
            share of the play it holds.

        Raises:
            InputError: If `min_reach` is not from 0 to 1.
        """
        import pyarrow

        from cardsolve.truc._solution.table import batches

        rows = batches(self._advised, self.value, self._selection(min_reach))
        return pyarrow.Table.from_batches(rows).combine_chunks()

    def export(self, path: FilePath, min_reach: float | None = None) -> int:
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
        from cardsolve._formats.export import check_table_path

        check_table_path(path)
        return self._export(path, self._selection(min_reach))

    def _selection(self, min_reach: float | None) -> "Selection":
        from cardsolve.truc._solution.selection import select

        return select(self._advised, min_reach)

    def _export(self, path: FilePath, selection: "Selection") -> int:
        from cardsolve._formats.export import write_table
        from cardsolve.truc._solution.table import NOTATION, batches, schema

        rows = batches(self._advised, self.value, selection)
        return write_table(path, schema(self._payoffs, selection), rows, NOTATION)

    def to_openspiel(self) -> Any:
        """The stored policy, for OpenSpiel's tools. Its `game` is this round as `le_truc`."""
        return registered_game(self.score, self.rules, redeal=False).policy_of(self)

    def _stored(self) -> tuple[Header, Arrays]:
        game = self._payoffs._asdict() | {"rules": options_of(self.rules)}
        return game, dict(zip(SEATS, self._by_seat, strict=True))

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
