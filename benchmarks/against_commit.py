"""This checkout beside an earlier commit, to see whether a change has slowed anything."""

import io
import os
import statistics
import subprocess
import sys
import zipfile
from pathlib import Path

from harness import HERE, Figures, in_new_process, seconds, verdict

_TURNS = 4


def _check_out(scratch: Path) -> str:
    """Put the package of the commit BASELINE, or else the last one, in `scratch`."""
    commit = os.environ.get("BASELINE", "HEAD")
    archive = subprocess.check_output(
        ["git", "archive", "--format=zip", commit, "cardsolve"], cwd=HERE.parent
    )
    zipfile.ZipFile(io.BytesIO(archive)).extractall(scratch)
    os.chdir(HERE)  # `python -m` would otherwise find this checkout before PYTHONPATH.
    return commit


def beside_a_commit(scratch: Path) -> Figures:
    """Time the same jobs in both, turn about."""
    commit = _check_out(scratch)
    times: dict[str, list[Figures]] = {"now": [], "then": []}
    for _ in range(_TURNS):
        for name, root in ("now", HERE.parent), ("then", scratch):
            environment = {"PYTHONPATH": root, "CARDSOLVE_CACHE": scratch / name}
            times[name].append(in_new_process("version.py", "jobs", **environment))
    results: Figures = {"commit": commit}
    for job in times["now"][0]:
        now, then = (min(run[job] for run in runs) for runs in times.values())
        results[job] = {"now": now, "then": then}
        print(f"{job:32} {now:6.3f} s, {now / then:.2f} times as long as at {commit}", flush=True)
    return results


def waits(scratch: Path) -> Figures:
    """The wait for Le Truc's advice, beside bare imports and beside the commit."""
    commit, roots = _check_out(scratch), {"now": HERE.parent, "then": scratch}

    def places(name: str, caches: str) -> dict[str, str]:
        folders = {
            cache: str(scratch / caches / name / cache)
            for cache in ("CARDSOLVE_CACHE", "NUMBA_CACHE_DIR")
        }
        # An installed package has its bytecode, so a checkout must be let write it.
        return folders | {"PYTHONPATH": str(roots[name]), "PYTHONDONTWRITEBYTECODE": ""}

    def wait(name: str, caches: str, *arguments: str) -> float:
        command, environment = [sys.executable, *arguments], os.environ | places(name, caches)
        return seconds(
            lambda: subprocess.run(command, env=environment, capture_output=True, check=True)
        )

    ask = "-m", "cardsolve", "truc", "advise", "--hand", "7 A 9", "--history"
    cold = {name: [wait(name, str(turn), *ask, "K A") for turn in range(2)] for name in roots}
    now, then = map(min, cold.values())
    print(f"A later trick with empty caches: {now:.1f} s, and {then:.1f} s at {commit}")
    results = {"commit": commit, "cold": now, "sooner": verdict("Times sooner", then / now, 2)}

    questions = {
        "bare imports": ("0", "-c", "import numpy, numba"),
        "first trick, empty caches": ("empty", *ask, "K"),
        "later trick, cached": ("0", *ask, "K A"),
    }
    turns = [[wait("now", *question) for question in questions.values()] for _ in range(11)]
    bare, *medians = map(statistics.median, zip(*turns, strict=True))
    for name, median in zip([*questions][1:], medians, strict=True):
        results[name] = verdict(
            f"{name}, {median:.2f} s, in bare imports", median / bare, 1.5, True
        )
    results["slip"] = statistics.median(wait("now", "0", *ask, "A reste") for _ in range(3))
    print(f"After a slip, cached: {results['slip']:.1f} s")

    rounds = [
        [
            in_new_process("version.py", "round", 2, 1e-4, **places(name, "0"))["seconds"]
            for name in roots
        ]
        for _ in range(5)
    ]
    now, then = map(statistics.median, zip(*rounds, strict=True))
    return results | {
        "round": verdict(f"The round at 0-0, {now:.2f} s, times sooner", then / now, 1.4)
    }
