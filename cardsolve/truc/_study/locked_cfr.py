"""CFR against a locked opponent, and the most that can be gained from him within a stated risk.

A lock need not respect the tuned kernel's reductions, so this runs the general sweeps over the real
game's tree, with every hand and every bet.

Risk is limited by restricted Nash responses (Johanson, Zinkevich and Bowling 2007). Suppose that
the opponent has his habits with chance p, and is perfect otherwise. The best answer to that has the
most gain for its risk, and p moves it along that frontier. Each solve takes the p at which the
nearest strategies on either side of the limit are as good as each other. A mixture of those two
then meets the limit, and does at least as well as their straight line says, since risk is convex in
a plan and gain is concave. Each solve also bounds what any strategy within the limit earns.
"""

import math
import time
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cardsolve._cfr import updates
from cardsolve._cfr.arrays import WIDTH, BySequence, Floats, Treeplex
from cardsolve._cfr.jit import kernel
from cardsolve._cfr.loop import Certified, Stop, converge
from cardsolve._cfr.simd import aligned_zeros, pointer
from cardsolve._cfr.treeplex import add_to_average
from cardsolve._cfr.updates import WEIGHT
from cardsolve._core.memory import check_memory
from cardsolve._core.workers import Workers
from cardsolve.truc._solver.policy import rounded
from cardsolve.truc._solver.settings import FINEST, Policy
from cardsolve.truc._study.locks import Lock, learn_within, mix_within, respond_within
from cardsolve.truc._tree.graph import WORDS
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Part, PublicTree
from cardsolve.truc._tree.sweeps import (
    MixedPlan,
    RealisationPlan,
    expected_values,
    guarantee,
    sweep,
)

_TREMBLE = 1e-9
_NEVER_REACHED = 1e-30  # The weight of the current strategy, where the average has none.
_BYTES_A_ROW = 200  # For each player.

_MOST_SOLVES = 12
_CLOSE_ENOUGH = 0.05  # As a share of the gain.
_MIXINGS = 4
_MIXING_TREMBLE = 1e-12  # It keeps a mixture's play sound where neither strategy leads.


@kernel
def _add_to_sums(sums: BySequence, plan: BySequence, weight: float) -> None:
    add_to_average(pointer(sums), pointer(plan), len(sums), weight)


def _scratch() -> BySequence:
    """Room for a figure for each action of an information set."""
    return np.empty((len(WORDS), WIDTH))


class _AveragedPlan(RealisationPlan):
    """A plan that adds each block to the cumulative strategy, as a sweep asks for it."""

    def __init__(
        self, tree: PublicTree, seat: int, weights: BySequence, sums: BySequence, weight: float
    ) -> None:
        super().__init__(tree, seat, weights, _TREMBLE)
        self._sums, self._weight = sums, weight

    def of(self, block: int) -> Floats:
        plan = super().of(block)
        _add_to_sums(self._sums[self.tree.parts[self.seat][block].rows], plan, self._weight)
        return plan


class LockedPlayer:
    """A seat that plays as well as a lock lets it. Its arrays are 0 in the other seat's rows."""

    def __init__(self, payoffs: Payoffs, seat: int, lock: Lock, workers: Workers) -> None:
        self.payoffs, self.seat, self.lock, self.workers = payoffs, seat, lock, workers
        self._tree = payoffs.tree
        self._paid = payoffs.by_outcome(seat)[self._tree.outcomes]
        self.memory: dict[str, BySequence] = {}

    def _locked(self, part: Part) -> tuple[Treeplex, Any, Lock]:
        """The first arguments of each kernel in `locks.py`."""
        return part.treeplex, part.sequences.edge, self.lock.at(part.rows)

    def best_response(self, opponent: RealisationPlan) -> tuple[float, BySequence]:
        """The most that he can earn, and the weights that earn it."""
        weights = aligned_zeros(self._tree.row_count)

        def back_up(part: Part, values: Floats) -> None:
            respond_within(*self._locked(part), values, weights[part.rows], _scratch())

        return math.fsum(sweep(opponent, [self._paid], back_up, self.workers)[0]), weights

    def reset(self) -> None:
        """Start CFR afresh, from the most even strategy that the lock allows."""
        arrays = "regrets", "weights", "sums"
        self.memory = {name: aligned_zeros(self._tree.row_count) for name in arrays}
        regrets, weights = self.memory["regrets"], self.memory["weights"]
        for part in self._tree.parts[self.seat]:
            mix_within(*self._locked(part), regrets[part.rows], weights[part.rows])

    def learn(self, opponent: RealisationPlan, step: Floats) -> None:
        """Do one CFR update."""
        regrets, weights = self.memory["regrets"], self.memory["weights"]

        def back_up(part: Part, values: Floats) -> None:
            memory = regrets[part.rows], weights[part.rows]
            learn_within(*self._locked(part), memory, values, step, _scratch())

        sweep(opponent, [self._paid], back_up, self.workers)

    def current_plan(self, step: Floats) -> RealisationPlan:
        """That of his current strategy. A sweep against it adds it to his average."""
        weights, sums = self.memory["weights"], self.memory["sums"]
        return _AveragedPlan(self._tree, self.seat, weights, sums, step[WEIGHT])

    def average(self) -> BySequence:
        """His average strategy, without the trembles that the lock forbids."""
        weights = aligned_zeros(self._tree.row_count)
        for _, _, rows in self._tree.parts[self.seat]:
            fixed, pool, forced = self.lock.at(rows)
            allowed = (fixed > 0) | (pool != 0) | (forced > 0)
            current = self.memory["weights"][rows] * _NEVER_REACHED
            weights[rows] = np.where(allowed, np.maximum(self.memory["sums"][rows], current), 0)
        return weights


class FixedPlayer(LockedPlayer):
    """A seat that keeps to one strategy, whatever it meets."""

    def __init__(self, payoffs: Payoffs, seat: int, weights: BySequence, workers: Workers) -> None:
        self._weights, nothing = own_rows(payoffs.tree, weights, seat), aligned_zeros(len(weights))
        super().__init__(payoffs, seat, Lock(self._weights, nothing, nothing), workers)
        self._plan = RealisationPlan(self._tree, seat, self._weights)

    def best_response(self, opponent: RealisationPlan) -> tuple[float, BySequence]:
        earned = expected_values(self.payoffs, opponent, self._weights, self.workers)
        return math.fsum(earned), self._weights

    def reset(self) -> None:
        """He learns nothing."""

    def learn(self, opponent: RealisationPlan, step: Floats) -> None:
        """He learns nothing."""

    def current_plan(self, step: Floats) -> RealisationPlan:
        return self._plan

    def average(self) -> BySequence:
        return self._weights


def own_rows(tree: PublicTree, weights: BySequence, seat: int) -> BySequence:
    """A copy of both seats' weights, with 0 in the other seat's rows."""
    own = weights.copy()
    for part in tree.parts[1 - seat]:
        own[part.rows] = 0
    return own


class LockedCFR:
    """The engine for the solve loop. Its bounds are those of the game with the locks.

    The exploiter meets each of his opponents with some chance, and is not told which. The policy
    holds his strategy and that of the first of them. The last must be one who learns.
    """

    def __init__(
        self, exploiter: LockedPlayer, opponents: Sequence[tuple[float, LockedPlayer]]
    ) -> None:
        self._exploiter, self._opponents = exploiter, opponents
        self._payoffs, self._tree = exploiter.payoffs, exploiter.payoffs.tree
        self._players = [exploiter, *(player for _, player in opponents)]
        size = self._tree.row_count * len(self._players) * _BYTES_A_ROW
        check_memory("solving with the lock", size)
        for player in self._players:
            player.reset()

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        exploiter, (*others, last) = self._exploiter, self._players[1:]
        for step in schedule:
            mixed = MixedPlan(
                [(chance, each.current_plan(step)) for chance, each in self._opponents]
            )
            exploiter.learn(mixed, step)
            latest = RealisationPlan(
                self._tree, exploiter.seat, exploiter.memory["weights"], _TREMBLE
            )
            for opponent in others:
                opponent.learn(latest, step)
            last.learn(exploiter.current_plan(step), step)

    def _graded(
        self, own: BySequence, opposing: list[BySequence]
    ) -> tuple[float, float, RealisationPlan]:
        """The non-dealer's bounds on these strategies, and the opponents' plan."""
        payoffs, seat = self._payoffs, self._exploiter.seat
        plans, parts, conceded = RealisationPlan(self._tree, seat, own), [], 0.0
        for (chance, opponent), weights in zip(self._opponents, opposing, strict=True):
            conceded += chance * opponent.best_response(plans)[0]
            parts.append((chance, RealisationPlan(self._tree, 1 - seat, weights)))
        mixed = MixedPlan(parts)
        best = self._exploiter.best_response(mixed)[0]
        lower, upper = sorted([payoffs.for_seat(seat, best), payoffs.for_seat(1 - seat, conceded)])
        return lower, upper, mixed

    def estimate(self) -> float:
        """The exploitability of the average strategies, within the locks."""
        own, *opposing = (player.average() for player in self._players)
        lower, upper, _ = self._graded(own, opposing)
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """The average strategies in 16 bits, graded within the locks."""
        own, first, *others = (player.average() for player in self._players)
        policy, seat = rounded(self._tree, own + first), self._exploiter.seat
        lower, upper, mixed = self._graded(policy, [policy, *others])
        earned = expected_values(self._payoffs, mixed, policy, self._exploiter.workers)
        value = self._payoffs.for_seat(seat, math.fsum(earned))
        return Certified(policy, value, min(lower, value), max(upper, value))

    def memory(self) -> dict[str, BySequence]:
        """The arrays that carry over between iterations."""
        return {
            f"{name} {number}": array
            for number, player in enumerate(self._players)
            for name, array in player.memory.items()
        }

    def fingerprint(self) -> str:
        """What tells this round and these locks from any others."""
        locks = [zlib.crc32(array.data) for array in self._players[1].lock]
        chances = [chance for chance, _ in self._opponents]
        return f"Le Truc, locked: {self._payoffs} {self._exploiter.seat} {locks} {chances}"


class FrontierPoint(NamedTuple):
    """A strategy of the exploiter's, with what it earns."""

    policy: Policy
    value: float  # Against the opponent with the habits.
    worst: float  # Against a perfect one.


class WithinRisk(NamedTuple):
    """The best strategy that was found within the limit."""

    point: FrontierPoint
    upper: float  # No strategy within the limit earns more.
    iterations: int
    converged: bool


class Frontier:
    """Strategies that trade gain against risk. Every figure is the exploiter's."""

    def __init__(self, exploiter: LockedPlayer, habitual: LockedPlayer) -> None:
        self._exploiter, self._habitual = exploiter, habitual
        self._payoffs, self._seat = exploiter.payoffs, exploiter.seat
        self._tree, self._workers = self._payoffs.tree, exploiter.workers

    def point(self, policy: Policy) -> FrontierPoint:
        """Grade the exploiter's part of a policy."""
        payoffs, seat = self._payoffs, self._seat
        conceded, _ = self._habitual.best_response(RealisationPlan(self._tree, seat, policy))
        value = payoffs.for_seat(seat, payoffs.for_seat(1 - seat, conceded))
        worst = payoffs.for_seat(seat, guarantee(payoffs, seat, policy, self._workers))
        return FrontierPoint(policy, value, worst)

    def best_above(
        self,
        floor: float,
        safe: FrontierPoint,
        bold: FrontierPoint,
        upper: float,
        normal: float,
        accuracy: float,
    ) -> WithinRisk:
        """The strategy of the most value whose worst is at least `floor`.

        Args:
            floor: The least that it must keep against a perfect opponent.
            safe: A strategy that keeps so much.
            bold: One that earns more, and does not.
            upper: A bound on what any strategy earns.
            normal: The equilibrium's value, from which gains count.
            accuracy: The exploitability to solve to.
        """
        perfect = LockedPlayer(self._payoffs, 1 - self._seat, self._exploiter.lock, self._workers)
        iterations, tolerance = 0, 2 * accuracy
        for solve in range(1, _MOST_SOLVES + 1):
            slope = (bold.value - safe.value) / (safe.worst - bold.worst)
            reached = safe.value + max(slope, 0) * (safe.worst - floor)
            tolerance = max(2 * accuracy, _CLOSE_ENOUGH * (reached - normal))
            if slope <= 0 or upper - reached <= tolerance:
                break
            chance = 1 / (1 + slope)
            opponents = [(chance, self._habitual), (1 - chance, perfect)]
            policy, result = converge(
                LockedCFR(self._exploiter, opponents),
                updates.named("dcfr"),
                Stop(max(chance * tolerance / 2, 2 * FINEST)),
                f"Trading gain for safety, solve {solve}",
                time.perf_counter(),
            )
            iterations += result.iterations
            most = max(self._payoffs.for_seat(self._seat, b) for b in (result.lower, result.upper))
            upper = min(upper, (most - (1 - chance) * floor) / chance)
            found = self.point(policy)
            safe, bold = (found, bold) if found.worst >= floor else (safe, found)
        best = self._mixed_to(floor, safe, bold)
        return WithinRisk(
            best, max(upper, best.value), iterations, upper - best.value <= 1.1 * tolerance
        )

    def _mixed_to(self, floor: float, safe: FrontierPoint, bold: FrontierPoint) -> FrontierPoint:
        """Mix in as much of `bold` as the limit allows. Rounding to 16 bits needs a margin."""
        for _ in range(_MIXINGS):
            share = (safe.worst - floor - FINEST) / (safe.worst - bold.worst)
            if share <= 0:
                break
            mixed = self.point(rounded(self._tree, self._mixed_weights(safe, bold, share)))
            if mixed.worst < floor:
                bold = mixed
            elif mixed.value > safe.value:
                safe = mixed
            else:
                break
        return safe

    def _mixed_weights(self, safe: FrontierPoint, bold: FrontierPoint, share: float) -> BySequence:
        """The weights of a player who takes up `bold` with that chance before the deal."""
        tree, seat = self._tree, self._seat
        plans = MixedPlan(
            [
                (chance, RealisationPlan(tree, seat, point.policy, _MIXING_TREMBLE))
                for chance, point in ((1 - share, safe), (share, bold))
            ]
        )
        weights = aligned_zeros(tree.row_count)
        for block, sequences, rows in tree.parts[seat]:
            weights[rows] = sequences.probabilities(plans.of(block))
        return np.asarray(weights)
