"""The Le Truc kernel beside the first one that landed, and beside the memory limit."""

import io
import os
import statistics
import subprocess
import zipfile
from pathlib import Path

import numba
import numpy as np
from harness import HERE, Figures, in_new_process, seconds, verdict

from cardsolve import truc
from cardsolve._core.workers import Workers, thread_count
from cardsolve._engine import updates
from cardsolve.truc._game.rounds import _payoffs
from cardsolve.truc._solver.cfr import Regrets

FIRST_KERNEL = "7db2ee7090d37870db46198e48723640bfb3f1c0"


def versions(scratch: Path) -> dict[str, dict[str, Path]]:
    """The environment that selects each version, with a cache of its own."""
    command = ["git", "archive", "--format=zip", FIRST_KERNEL, "cardsolve"]
    zipfile.ZipFile(io.BytesIO(subprocess.check_output(command, cwd=HERE.parent))).extractall(
        scratch
    )
    print(f"The first kernel is commit {FIRST_KERNEL}.")
    return {
        name: {"PYTHONPATH": root, "CARDSOLVE_CACHE": scratch / name}
        for name, root in (("now", HERE.parent), ("first", scratch))
    }


def one_round(scratch: Path) -> Figures:
    """The round at 0-0 on one thread and on all, with compiling and building apart."""
    chosen, cores = versions(scratch), thread_count(None)
    results: Figures = {"first_kernel": FIRST_KERNEL}
    for name, environment in chosen.items():
        environment["NUMBA_CACHE_DIR"] = scratch / f"compiled-{name}"
        results[f"compile {name}"] = in_new_process("version.py", "compile", **environment)
        print(f"{name}: compiling takes {results[f'compile {name}']['seconds']:.1f} s")
    general = in_new_process("version.py", "general", NUMBA_CACHE_DIR=scratch / "compiled")
    results["compile general"] = general
    print(f"The general kernel compiles in {general['seconds']:.1f} s")

    def solve(name: str, threads: int, accuracy: float) -> Figures:
        arguments = "version.py", "round", threads, accuracy
        runs = [
            in_new_process(*arguments, **chosen[name]) for _ in range(5 if name == "now" else 1)
        ]
        run = sorted(runs, key=lambda each: each["seconds"])[len(runs) // 2]
        results[f"{name}, {threads} threads, {accuracy:g}"] = run
        print(
            f"{name}, {threads} threads, to {accuracy:g}:",
            {k: f"{v or 0:.3g}" for k, v in run.items()},
        )
        return run

    for threads in 1, cores:
        solve("now", threads, 1e-3)
    one, every = solve("now", 1, 1e-4), solve("now", cores, 1e-4)
    two = every if cores == 2 else solve("now", 2, 1e-4)
    ratios = [
        solve("first", n, 1e-4)["seconds"] / r["seconds"] for n, r in ((1, one), (cores, every))
    ]
    results["first"] = verdict("Times sooner than the first kernel", min(ratios), 3)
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
        engine = Regrets(_payoffs(truc.Rules(), (0, 0)), rule, workers)
        engine.run(rule.schedule(0, 50))
        step = rule.schedule(50, 1)
        iteration = statistics.median(seconds(lambda: engine.run(step)) for _ in range(100))
    arrays = [array.ravel() for array in engine.memory().values()]
    plain = statistics.median(seconds(lambda: plain_pass(*arrays)) for _ in range(100))
    size = sum(array.nbytes for array in arrays) / 1e6
    print(f"Iteration: {iteration * 1e3:.2f} ms; a pass over {size:.0f} MB, {plain * 1e3:.2f} ms")
    multiple = verdict("Passes an iteration", iteration / plain, 2, at_most=True)
    return {"iteration": iteration, "pass": plain, "megabytes": size, "multiple": multiple}


def all_scores(scratch: Path) -> Figures:
    """All 144 scores from nothing, on every core, each version to its own shipped accuracy."""
    results: Figures = {"first_kernel": FIRST_KERNEL, "cores": os.cpu_count()}
    for name, environment in versions(scratch).items():
        results[name] = run = in_new_process("version.py", "scores", **environment)
        assert run["exploitability"] <= 1e-3
        print(
            f"{name}: {run['seconds']:.0f} s to {run['exploitability']:.4%} of a game", flush=True
        )
    now, first = results["now"]["seconds"], results["first"]["seconds"]
    results["ratio"] = verdict("Times sooner than the first version", first / now, 4)
    results["minutes"] = verdict("Minutes", now / 60, 10, at_most=True)
    return results
