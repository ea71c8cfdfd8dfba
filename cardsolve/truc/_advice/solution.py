"""A solved round of Le Truc: its policy, what can be asked of it, and its file."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

from cardsolve._cfr import solution
from cardsolve._core.checks import amount, instance_of, items_of, true_or_false
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._core.memo import lock_for
from cardsolve._core.public import public
from cardsolve._formats.archive import Arrays, Header
from cardsolve._formats.notation import Text
from cardsolve.truc._advice.advice import Advice
from cardsolve.truc._advice.adviser import Adviser, Question, checked_question
from cardsolve.truc._advice.explanation import Explanation, explanation_of
from cardsolve.truc._advice.first_trick import Bounds, FirstTrick
from cardsolve.truc._rules.notation import read_position, round_name
from cardsolve.truc._rules.ranges import Against
from cardsolve.truc._rules.round import View, read_turn
from cardsolve.truc._rules.rules import (
    SEATS,
    Rules,
    checked_score,
    options_of,
    round_rules,
    same_game,
)
from cardsolve.truc._solver.layout import compact_index, is_compact, tree_for
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.as_game import registered_game
from cardsolve.truc._tree.graph import index_of
from cardsolve.truc._tree.payoffs import Payoffs

if TYPE_CHECKING:
    import pyarrow

    from cardsolve.truc._advice.analysis import AnalysedPolicy
    from cardsolve.truc._advice.table import Coverage

Made = TypeVar("Made")

# The algorithms by which `exploit` finds a policy. A saved file keeps the name.
BEST_RESPONSE, LOCKED, RESTRICTED = "best response", "locked dcfr", "restricted response"


def _made_once(make: Callable[["Solution"], Made]) -> functools.cached_property[Made]:
    """A `cached_property` that only one thread works out, while the others wait for it."""

    @functools.wraps(make)
    def get(self: "Solution") -> Made:
        with lock_for(self, make):
            if make.__name__ not in vars(self):
                vars(self)[make.__name__] = make(self)
            made: Made = vars(self)[make.__name__]
        return made

    return functools.cached_property(get)


@public
class Solution(solution.Solution):
    """One solved round: a `cardsolve.Solution` whose `value` and bounds are the non-dealer's.

    `solution_at`, `solve`, `solve_points` and `cardsolve.load` give one.

    Attributes:
        rules: The rule options, with the round's vira if the game turns one.
        score: Both players' points, the non-dealer's first, or None for a round for points.

    Examples:
        >>> from cardsolve import truc
        >>> solution = truc.solution_at((10, 8))
        >>> round(solution.value, 3), solution.advise("7 A 9", "K").best
        (0.659, 'reste')
    """

    _kind, _first_player = "truc", "the non-dealer"

    def __init__(
        self,
        payoffs: "Payoffs",
        policy: Policy | tuple[Policy, ...],
        result: "solution.Result",
        compact: bool = False,
    ) -> None:
        """`policy` is over the rows of a tree, real or `compact`, or else by seat in file order."""
        super().__init__(result, payoffs.unit)
        self.rules, self.score = payoffs.rules, payoffs.score
        self._payoffs, self._compact = payoffs, compact
        if compact and not isinstance(policy, tuple):
            policy = tree_for(payoffs, compact).to_file_order(policy)
        vars(self)["_by_seat" if isinstance(policy, tuple) else "_policy"] = policy

    _compact = False  # For an old pickle.
    _first_trick: "FirstTrick | None" = None  # Its values, if they are stored.

    # Advice reads the policy in file order. Only tables and studies unfold the tree.

    @_made_once
    def _by_seat(self) -> tuple[Policy, ...]:
        return self._payoffs.tree.to_file_order(self._policy)

    @_made_once
    def _policy(self) -> Policy:
        tree = tree_for(self._payoffs, self._compact)
        if not self._compact:
            return tree.from_file_order(self._by_seat)
        from cardsolve.truc._solver.compact import real_policy

        return real_policy(self._payoffs, tree, tree.from_file_order(self._by_seat))

    @_made_once
    def _adviser(self) -> Adviser:
        by_seat, bounds = self._by_seat, Bounds(self.value, self.lower, self.upper)
        exploits = self.algorithm in (BEST_RESPONSE, LOCKED, RESTRICTED)
        return Adviser(
            self._payoffs, bounds, lambda: by_seat, self._first_trick, exploits, self._compact
        )

    @_made_once
    def _analysed(self) -> "AnalysedPolicy":
        from cardsolve.truc._advice.analysis import AnalysedPolicy

        return AnalysedPolicy(self._payoffs, self._policy)

    @_made_once
    def _advised(self) -> "AnalysedPolicy":
        from cardsolve.truc._advice.analysis import AdvisedPolicy

        if not self._adviser.near_equilibrium:
            return self._analysed
        return AdvisedPolicy(self._adviser, self._policy)

    def _for_the_pack_of(self, rules: Rules) -> "Solution":
        """This solution, with its cards named as under other rules that make the `same_game`."""
        own = self.rules
        if (rules.sixes, rules.vira) == (own.sixes, own.vira):
            return self
        named = replace(own, sixes=rules.sixes, vira=rules.vira)
        with lock_for(self, named):
            renamed: dict[Rules, Solution] = vars(self).setdefault("_renamed", {})
            if named not in renamed:
                payoffs = self._payoffs._replace(rules=named)
                renamed[named] = Solution(payoffs, self._by_seat, self._result, self._compact)
                renamed[named]._first_trick = self._first_trick
        return renamed[named]

    def _is_for(self, view: View) -> bool:
        """Whether a view is of this round, with either pack."""
        return view.score == self.score and same_game(view.rules, self.rules)

    def _beside(self, view: View) -> str:
        """A sentence that names this round and a view's."""
        own, other = (f"{round_name(each.score)} under {each.rules}" for each in (self, view))
        return f"The solution is {own}, and the view {other}"

    def _read(
        self, hand: Text | View, history: Text, resolve: bool, against: "Against | None"
    ) -> "tuple[Adviser, Question]":
        """Check the arguments of `advise`, and find the adviser who names cards as they do."""
        if isinstance(hand, View):
            view, position = read_turn(hand, history)
            if not self._is_for(view):
                raise InputError(
                    f"the view is of another round than this solution's. {self._beside(view)}"
                )
            rules = view.rules
        else:
            rules, position = self.rules, read_position(hand, history, self.rules, self.score)
        question = checked_question(position, rules, resolve, against)
        return self._for_the_pack_of(rules)._adviser, question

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
        adviser, question = self._read(hand, history, resolve, against)
        return adviser.advise(*question)

    def explain(
        self,
        hand: Text | View,
        history: Text = "",
        *,
        resolve: bool = True,
        against: "Against | None" = None,
    ) -> Explanation:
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
        return explanation_of(*self._read(hand, history, resolve, against))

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
        read, resolve = [], true_or_false("resolve", resolve)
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

        from cardsolve.truc._advice.table import batches, schema

        coverage = self._coverage(min_reach)
        rows = batches(self._advised, self.value, coverage)
        columns = schema(self.rules, [self.score], coverage)
        return pyarrow.Table.from_batches(rows, columns).combine_chunks()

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
        from cardsolve._formats.tables import check_table_path

        check_table_path(path)
        return self._export(path, self._coverage(min_reach))

    def _coverage(self, min_reach: float | None) -> "Coverage":
        from cardsolve.truc._advice.table import coverage_of

        checked = None if min_reach is None else amount("min_reach", min_reach, 1)
        return coverage_of(self._advised, checked)

    def _export(self, path: FilePath, coverage: "Coverage") -> int:
        from cardsolve._formats.tables import write_table
        from cardsolve.truc._advice.table import NOTATION, batches, schema

        rows = batches(self._advised, self.value, coverage)
        return write_table(path, schema(self.rules, [self.score], coverage), rows, NOTATION)

    def to_openspiel(self) -> Any:
        """The stored policy, for OpenSpiel's tools. Its `game` is this round as `le_truc`."""
        return registered_game(self.score, self.rules, redeal=False).policy_of(self)

    def _stored(self) -> tuple[Header, Arrays]:
        game = self._payoffs._asdict() | {"rules": options_of(self.rules)}
        game |= {"compact": True} if self._compact else {}
        return game, dict(zip(SEATS, self._by_seat, strict=True))

    @classmethod
    def _restore(cls, result: solution.Result, game: Header, arrays: Arrays) -> Self:
        rules = round_rules(Rules(**game["rules"]))
        score = None if game["score"] is None else checked_score(game["score"], rules)
        won, lost = ({int(s): float(paid) for s, paid in game[k].items()} for k in ("won", "lost"))
        payoffs = Payoffs(rules, score, won, lost, float(game["void"]))
        payoffs.check_stored(result.lower, result.upper)
        by_seat = tuple(arrays[seat] for seat in SEATS)
        compact = game.get("compact") is True and is_compact(rules)
        index = compact_index(payoffs.graph) if compact else index_of(rules, score)
        for weights, size in zip(by_seat, index.sizes, strict=True):
            if weights.shape != (size,) or weights.dtype.str[1:] != "u2" or not weights.any():
                raise ValueError("the policy does not fit the rules")
        return cls(payoffs, by_seat, result, compact)


def checked_solution(solution: object) -> Solution:
    """A solved round that a caller passed."""
    return instance_of(Solution, solution, "expected a solved round of Le Truc")
