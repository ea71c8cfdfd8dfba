"""Solve a round for several viras, each from the regrets of one solve that they all share.

The packs of different viras have the same strengths, and differ only in which rank is a card short.
So the round is first solved with the vira put back in the pack. From there each vira needs about a
third of the iterations. A vira's policy is the same whichever others are solved with it.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cardsolve._cfr import updates
from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.loop import Certified, Stop, converge
from cardsolve._cfr.solution import Result
from cardsolve._core.memory import check_memory
from cardsolve._core.workers import Workers
from cardsolve.truc._rules.deck import SUITS
from cardsolve.truc._rules.notation import round_name
from cardsolve.truc._rules.rules import Rules, game_rules
from cardsolve.truc._solver.cfr import RoundCFR, bytes_needed, solve_round
from cardsolve.truc._solver.settings import DEFAULT_ALGORITHM, Policy
from cardsolve.truc._tree.payoffs import Payoffs

_RULE = updates.ALGORITHMS[DEFAULT_ALGORITHM]
_AVERAGE_KEPT = 0.1  # Of the shared solve's cumulative strategy. It was chosen by trial.


def _with_vira_put_back(rules: Rules) -> Rules | None:
    """Rules with every vira's strengths and the whole pack, or None if there are no such."""
    if not rules.turns_vira or not isinstance(rules.copies, int):
        return None
    rank = game_rules(rules).cards[0]
    manilhas = " ".join(rank + suit for suit in SUITS[: rules.copies])
    return replace(rules, turns_vira=False, vira=None, manilhas=manilhas)


class _SharedCFR(RoundCFR):
    """The engine for the shared solve, whose policy nobody needs."""

    def certify(self) -> Certified:
        lower, upper = sorted(self.bounds())
        return Certified(self._space.sums, (lower + upper) / 2, lower, upper)


class _ContinuedCFR(RoundCFR):
    """The engine for one vira. It goes on from where the shared solve stopped."""

    def __init__(self, payoffs: Payoffs, workers: Workers, shared: RoundCFR, done: int) -> None:
        super().__init__(payoffs, _RULE, workers)
        self._done = done
        for name, array in self.memory().items():
            array[...] = shared.memory()[name]
        self._space.sums[...] *= _AVERAGE_KEPT

    def run(self, schedule: Floats) -> None:
        done = self._done + int(schedule[0, updates.ITERATION]) - 1
        super().run(_RULE.schedule(done, len(schedule)))

    def fingerprint(self) -> str:
        return f"{super().fingerprint()}, after {self._done} shared iterations"


def solve_packs(
    payoffs: Payoffs, packs: Iterable[Rules], accuracy: float, threads: int | None = None
) -> Iterator[tuple[Payoffs, Policy, Result]]:
    """Solve a round of the whole game for each of some `packs_of` its rules, one at a time."""
    rounds, stop = [payoffs._replace(rules=pack) for pack in packs], Stop(accuracy)
    if not (whole_pack := _with_vira_put_back(payoffs.rules)):
        for each in rounds:
            yield each, *solve_round(each, stop, threads=threads)
        return

    job, started = f"Round {round_name(payoffs.score)}", time.perf_counter()
    check_memory("solving this round", 1.5 * bytes_needed(rounds[0]))
    with Workers(threads) as workers:
        shared = _SharedCFR(payoffs._replace(rules=whole_pack), _RULE, workers)
        done = converge(shared, _RULE, stop, f"{job}, for any vira", started)[1].iterations
        for each in rounds:
            engine = _ContinuedCFR(each, workers, shared, done)
            policy, result = converge(engine, _RULE, stop, job, started)
            del engine
            yield each, policy, result._replace(iterations=done + result.iterations)
