"""How quickly Le Truc is solved: one round, one iteration, and the whole game."""

import statistics
from pathlib import Path

import numba
import numpy as np
from harness import Figures, in_new_process, seconds, verdict

from cardsolve import truc
from cardsolve._cfr import updates
from cardsolve._core.workers import Workers, thread_count
from cardsolve.truc._game.rounds import payoffs_at
from cardsolve.truc._solver.cfr import RoundCFR


def one_round(scratch: Path) -> Figures:
    """The round at 0-0 on one thread and on all, with compiling and building apart."""
    cores, compiled = thread_count(None), {"NUMBA_CACHE_DIR": scratch / "compiled"}
    results: Figures = {"compile": in_new_process("version.py", "compile", **compiled)}
    print(f"Compiling takes {results['compile']['seconds']:.1f} s")

    def solve(threads: int, accuracy: float) -> Figures:
        runs = [
            in_new_process("version.py", "round", threads, accuracy, **compiled) for _ in range(5)
        ]
        run = sorted(runs, key=lambda each: each["seconds"])[len(runs) // 2]
        results[f"{threads} threads, {accuracy:g}"] = run
        print(f"{threads} threads, to {accuracy:g}:", {k: f"{v or 0:.3g}" for k, v in run.items()})
        return run

    for threads in 1, cores:
        solve(threads, 1e-3)
    one, every = solve(1, 1e-4), solve(cores, 1e-4)
    two = every if cores == 2 else solve(2, 1e-4)
    results["threads"] = verdict("Two threads against one", one["seconds"] / two["seconds"], 1.6)
    if every["megabytes"]:
        results["memory"] = verdict("Peak megabytes", every["megabytes"], 600, at_most=True)
    return results


@numba.njit
def plain_pass(regrets: np.ndarray, sums: np.ndarray) -> None:
    """Read and write every number once."""
    for at in range(len(regrets)):
        regret = regrets[at]
        regrets[at] = -regret
        sums[at] += regret


def one_iteration(_scratch: Path) -> Figures:
    """One iteration at 0-0 on one thread, as a multiple of one pass over its arrays."""
    rule = updates.named("dcfr")
    with Workers(1) as workers:
        engine = RoundCFR(payoffs_at(truc.Rules(), (0, 0)), rule, workers)
        engine.run(rule.schedule(0, 50))
        step = rule.schedule(50, 1)
        iteration = statistics.median(seconds(lambda: engine.run(step)) for _ in range(100))
    arrays = [array.ravel() for array in engine.memory().values()]
    plain = statistics.median(seconds(lambda: plain_pass(*arrays)) for _ in range(100))
    size = sum(array.nbytes for array in arrays) / 1e6
    print(f"Iteration: {iteration * 1e3:.2f} ms; a pass over {size:.0f} MB, {plain * 1e3:.2f} ms")
    multiple = verdict("Passes an iteration", iteration / plain, 2, at_most=True)
    return {"iteration": iteration, "pass": plain, "megabytes": size, "multiple": multiple}


def all_scores(_scratch: Path) -> Figures:
    """All 144 scores from nothing, on every core."""
    run: Figures = in_new_process("version.py", "scores")
    print(f"{run['seconds']:.0f} s to {run['exploitability']:.4%} of a game", flush=True)
    return run | {"minutes": verdict("Minutes", run["seconds"] / 60, 10, at_most=True)}
