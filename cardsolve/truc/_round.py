"""Solve one round, given what it is played for."""

import time

from cardsolve._core import updates
from cardsolve._core.files import FilePath
from cardsolve._core.loop import Stop, converge
from cardsolve._core.memory import check_memory
from cardsolve._core.solution import Result
from cardsolve._core.workers import Workers
from cardsolve.truc._cfr import Regrets
from cardsolve.truc._notation import round_name
from cardsolve.truc._payoffs import Payoffs
from cardsolve.truc._policy import Policy

DEFAULT_ALGORITHM = "dcfr"
FINEST = 1e-6  # Below this, single floats and 16-bit policies set the exploitability.

_BYTES_A_ROW = 90


def solve_round(
    payoffs: Payoffs,
    stop: Stop,
    algorithm: str = DEFAULT_ALGORITHM,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
) -> tuple[Policy, Result]:
    """Run CFR until `stop`, and return the certified policy."""
    started = time.perf_counter()
    rule = updates.named(algorithm)
    job = f"Round {round_name(payoffs.score)}"
    check_memory("solving this round", payoffs.forest.row_count * _BYTES_A_ROW)
    with Workers(threads) as workers:
        return converge(Regrets(payoffs, rule, workers), rule, stop, job, started, checkpoint)


def rough_value(payoffs: Payoffs, threads: int | None) -> float:
    """The round's value to about 1e-3, at a tenth of the cost of a solve."""
    rule = updates.named(DEFAULT_ALGORITHM)
    with Workers(threads) as workers:
        engine = Regrets(payoffs, rule, workers)
        for step in rule.schedule(0, 40):
            engine.run(step[None])
        return sum(engine.bounds()) / 2
