"""Node locking: what a user's description of his opponent leaves open, and kernels that obey it.

At an information set, some actions have a fixed probability. The rest lie in up to two *pools*,
each with a fixed probability in all, which the player spreads as he likes. So each pool is a
simplex with regrets of its own. Lastly, a part of all the probability that goes to cards may be
forced on certain cards.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from cardsolve._cfr.arrays import WIDTH, BySequence, Floats, Treeplex
from cardsolve._cfr.jit import inlined, kernel
from cardsolve._cfr.simd import Pointer, Vector, aligned_zeros, if_positive, maximum, pointer, zero
from cardsolve._cfr.treeplex import sequences_at
from cardsolve._cfr.updates import NEGATIVE, POSITIVE
from cardsolve._core.errors import InputError
from cardsolve.truc._advice.analysis import AnalysedPolicy
from cardsolve.truc._habits.constraints import Constraints, Numbers
from cardsolve.truc._habits.habit import restated
from cardsolve.truc._habits.parser import parse_habits
from cardsolve.truc._study.habit_rows import HabitRows
from cardsolve.truc._study.policy_function import (
    FREE,
    PolicyFunction,
    consult,
    filled,
    is_function,
    no_choices,
)
from cardsolve.truc._tree.graph import LAST
from cardsolve.truc._tree.public_tree import Part

Description = str | Sequence[str] | PolicyFunction

_NEXT_TO_NOTHING = 1e-3  # As a share of the locked player's decisions.
_log = logging.getLogger("cardsolve")

_TINY = 1e-25  # Where no action in a pool has a positive weight, they share evenly.
_LEAST_REGRET = 1e-30  # It keeps a discounted regret out of the slow denormal range.


class Lock(NamedTuple):
    """What is open to a locked player, in three arrays over rows."""

    fixed: BySequence  # The action's probability, if that is fixed.
    pool: (
        BySequence  # The chance of the row's pool, negated for the second pool. 0 if it is in none.
    )
    forced: BySequence  # The part of the cards' chance that this card must get.

    @classmethod
    def free(cls, rows: int) -> Self:
        """No lock at all."""
        fixed, forced = np.zeros((2, rows, WIDTH), np.float32)
        return cls(fixed, np.ones((rows, WIDTH), np.float32), forced)

    def at(self, rows: slice) -> "Lock":
        """The same for some of the rows."""
        return Lock(self.fixed[rows], self.pool[rows], self.forced[rows])


@inlined
def _locked_mix(
    lock: Lock, edges: Any, first: int, end: int, weights: Pointer, out: Pointer
) -> None:
    """The probabilities at one information set, with each pool spread by its positive `weights`."""
    fixed, pool, forced = pointer(lock.fixed), pointer(lock.pool), pointer(lock.forced)
    in_first, in_second = zero(pool), zero(pool)
    for row in range(first, end):
        in_first += if_positive(pool[row], maximum(weights[row], _TINY), 0.0)
        in_second += if_positive(0.0 - pool[row], maximum(weights[row], _TINY), 0.0)
    playing, unforced = zero(pool), zero(pool) + 1.0
    for row in range(first, end):
        total = if_positive(pool[row], in_first, 0.0 - maximum(in_second, _TINY))
        out[row] = fixed[row] + pool[row] * maximum(weights[row], _TINY) / total
        if edges[row] < LAST:
            playing += out[row]
            unforced -= forced[row]
    for row in range(first, end):
        if edges[row] < LAST:
            out[row] = maximum(unforced, 0.0) * out[row] + playing * forced[row]


@inlined
def _value_of_choosing(
    lock: Lock, edges: Any, first: int, end: int, values: Pointer, out: Pointer
) -> None:
    """The value of choosing each action. Part of a card's probability goes to forced ones."""
    forced = pointer(lock.forced)
    imposed, unforced = zero(values), zero(values) + 1.0
    for row in range(first, end):
        imposed += forced[row] * values[row]
        unforced -= forced[row]
    for row in range(first, end):
        if edges[row] < LAST:
            out[row - first] = imposed + unforced * values[row]
        else:
            out[row - first] = values[row]


@inlined
def _expected(chances: Pointer, first: int, end: int, values: Pointer) -> Vector:
    total = zero(values)
    for row in range(first, end):
        total += chances[row] * values[row]
    return total


@kernel
def mix_within(
    treeplex: Treeplex, edges: Any, lock: Lock, weights: BySequence, out: BySequence
) -> None:
    """Find the probabilities that follow `weights` as far as the lock lets them."""
    for at in range(len(treeplex.parent)):
        first, count = sequences_at(treeplex, at)
        _locked_mix(lock, edges, first, first + count, pointer(weights), pointer(out))


@kernel
def learn_within(
    treeplex: Treeplex,
    edges: Any,
    lock: Lock,
    memory: tuple[BySequence, BySequence],
    earned: BySequence,
    step: Floats,
    scratch: BySequence,
) -> None:
    """Sweep values upwards, with a CFR update of each pool. `memory` is regrets and chances."""
    regrets, chances = pointer(memory[0]), pointer(memory[1])
    values, choosing, pool = pointer(earned), pointer(scratch), pointer(lock.pool)
    for at in range(len(treeplex.parent) - 1, -1, -1):
        first, count = sequences_at(treeplex, at)
        end = first + count
        if count == 1:
            values[treeplex.parent[at]] += values[first]
            continue
        values[treeplex.parent[at]] += _expected(chances, first, end, values)
        _value_of_choosing(lock, edges, first, end, values, choosing)
        sum_1, weight_1, sum_2, weight_2 = zero(values), zero(values), zero(values), zero(values)
        for row in range(first, end):
            weight = zero(values) + maximum(regrets[row], _TINY)
            in_1, in_2 = (
                if_positive(pool[row], weight, 0.0),
                if_positive(0.0 - pool[row], weight, 0.0),
            )
            sum_1, weight_1 = sum_1 + in_1 * choosing[row - first], weight_1 + in_1
            sum_2, weight_2 = sum_2 + in_2 * choosing[row - first], weight_2 + in_2
        mean_1, mean_2 = sum_1 / maximum(weight_1, _TINY), sum_2 / maximum(weight_2, _TINY)
        for row in range(first, end):
            regret = regrets[row] + choosing[row - first] - if_positive(pool[row], mean_1, mean_2)
            regrets[row] = if_positive(
                regret, regret * step[POSITIVE], regret * step[NEGATIVE] - _LEAST_REGRET
            )
        _locked_mix(lock, edges, first, end, regrets, chances)


@kernel
def respond_within(
    treeplex: Treeplex,
    edges: Any,
    lock: Lock,
    earned: BySequence,
    out: BySequence,
    scratch: BySequence,
) -> None:
    """Sweep values upwards for a player who takes the best of each pool. `out` is his chances."""
    values, choosing, pool, chances = (
        pointer(earned),
        pointer(scratch),
        pointer(lock.pool),
        pointer(out),
    )
    for at in range(len(treeplex.parent) - 1, -1, -1):
        first, count = sequences_at(treeplex, at)
        end = first + count
        if count == 1:
            values[treeplex.parent[at]] += values[first]
            continue
        _value_of_choosing(lock, edges, first, end, values, choosing)
        best_1, best_2 = zero(values) - np.inf, zero(values) - np.inf
        for row in range(first, end):
            best_1 = if_positive(pool[row], maximum(choosing[row - first], best_1), best_1)
            best_2 = if_positive(0.0 - pool[row], maximum(choosing[row - first], best_2), best_2)
        for row in range(first, end):
            shortfall = if_positive(pool[row], best_1, best_2) - choosing[row - first]
            chances[row] = if_positive(shortfall, 0.0, 1.0)
        _locked_mix(lock, edges, first, end, chances, chances)
        values[treeplex.parent[at]] += _expected(chances, first, end, values)


class LockedSeat(ABC):
    """A seat with a lock on its play. `usual` is the round's equilibrium."""

    def __init__(self, usual: AnalysedPolicy, seat: int) -> None:
        self._usual, self._seat, self._tree = usual, seat, usual.tree

    @abstractmethod
    def weights(self) -> BySequence:
        """His strategy if he otherwise keeps to the equilibrium."""

    @abstractmethod
    def lock(self) -> Lock:
        """What is left open to him."""

    @abstractmethod
    def _forbidden(self, played: AnalysedPolicy) -> list[tuple[str, float]]:
        """Each rule in words, and how often in a round it and those before it change his play."""

    def _usual_mix(self, part: Part) -> Floats:
        return part.sequences.probabilities(self._usual.analysis(self._seat)[part.block].weights)

    def shares_changed(self, played: AnalysedPolicy) -> dict[str, float]:
        """`Exploit.locks`. Decisions count as often as `played` meets them, if he has a choice."""
        decisions = 0.0
        for part, analysis in played.parts(self._seat):
            decisions += float(analysis.reach[part.sequences.choices()].sum(dtype=float))
        shares, so_far = {}, 0.0
        for rule, forbidden in self._forbidden(played):
            shares[rule], so_far = max(forbidden - so_far, 0.0) / (decisions or 1), forbidden
            if shares[rule] < _NEXT_TO_NOTHING:
                _log.warning("The lock %r changes almost nothing: %s.", rule, _why_idle(rule))
        return shares


def _why_idle(rule: str) -> str:
    if rule.startswith("He never raises"):
        return "he can still say mon reste. To forbid both, write 'never bets'"
    return "the solution seldom does what it forbids"


class _LockedByFunction(LockedSeat):
    def __init__(self, usual: AnalysedPolicy, seat: int, function: PolicyFunction) -> None:
        super().__init__(usual, seat)
        self._choices = no_choices(usual)
        consult(function, usual, seat, (), self._choices)

    def weights(self) -> BySequence:
        return filled(self._choices, self._usual).astype(np.float32)

    def lock(self) -> Lock:
        fixed, free = np.maximum(self._choices, 0), self._choices == FREE
        return Lock(fixed.astype(np.float32), free.astype(np.float32), np.zeros_like(free, "f4"))

    def _forbidden(self, played: AnalysedPolicy) -> list[tuple[str, float]]:
        total = 0.0
        for part, analysis in played.parts(self._seat):
            sequences, choices = part.sequences, self._choices[part.rows]
            has_a_choice = sequences.over_sets(np.add, np.ones((sequences.row_count, 1))) > 1
            excess = np.maximum(self._usual_mix(part) - np.where(choices == FREE, 1, choices), 0)
            total += (analysis.reach * has_a_choice * excess).sum()
        return [("He follows the function", float(total))]


class _LockedByHabits(LockedSeat):
    def __init__(self, usual: AnalysedPolicy, seat: int, description: object) -> None:
        super().__init__(usual, seat)
        expected, rules = "a lock is a rule, a list of rules or a function", usual.payoffs.rules
        habits = parse_habits(description, expected, rules)
        self._rows = HabitRows(self._tree, seat)
        self._constraints = Constraints.of((), self._rows.decisions)
        self._stages: list[tuple[str, Constraints]] = []  # After each habit.
        for text, habit in habits:
            earlier = self._constraints
            self._constraints = earlier.after(habit, self._rows.decisions)
            if not (self._constraints.differ_from(earlier) & self._rows.own).any():
                raise InputError(f"the rule {text!r} forbids nothing that this seat could do here")
            self._stages.append((restated(habit, rules.sixes), self._constraints))

    def weights(self) -> BySequence:
        weights = aligned_zeros(self._tree.row_count)
        self._rows.write_strategy(self._constraints, self._usual, weights)
        return weights

    def lock(self) -> Lock:
        lock = Lock.free(self._tree.row_count)
        for sets in self._rows.constrained(self._constraints):
            for by_action, out in zip(_as_lock(sets.constraints), lock, strict=True):
                sets.write(by_action, out)
        return lock

    def _forbidden(self, played: AnalysedPolicy) -> list[tuple[str, float]]:
        found = []
        for rule, constraints in self._stages:
            total = 0.0
            for sets in self._rows.constrained(constraints):
                reach = played.analysis(self._seat)[sets.part.block].reach[sets.rows.max(axis=0)]
                changed = sets.constraints.change(sets.by_action(self._usual_mix(sets.part)))
                total += float((reach * changed).sum())
            found.append((rule, total))
        return found


def _as_lock(constraints: Constraints) -> tuple[Numbers, Numbers, Numbers]:
    """The fields of a `Lock`, by action. A step has three options, so only one group is a pool."""
    move, card = constraints.move, constraints.card
    with_playing, both_bets = move.together[0, 1:], move.together[1, 2]
    bets = move.share[1:]
    fixed = bets * ~(with_playing | both_bets)
    pooled = np.where(with_playing, bets, -bets * both_bets)

    alone = card.together.sum(axis=1) == 1
    several = (card.share > 0) & ~alone
    chosen_among = np.where(several.any(axis=0), several, alone)
    forced = card.share * alone * (move.share[0] > 0)
    return (
        np.concatenate([np.zeros_like(forced), fixed]),
        np.concatenate([move.share[0] * chosen_among, pooled]),
        np.concatenate([forced, np.zeros_like(fixed)]),
    )


def locked_seat(usual: AnalysedPolicy, seat: int, description: Description) -> LockedSeat:
    """The opponent in a seat, from the `lock` that a caller passed."""
    if is_function(description):
        return _LockedByFunction(usual, seat, description)
    return _LockedByHabits(usual, seat, description)
