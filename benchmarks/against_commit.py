"""This checkout beside an earlier commit, to see whether a change has slowed anything."""

import io
import os
import subprocess
import zipfile
from pathlib import Path

from harness import HERE, Figures, in_new_process

_TURNS = 4


def beside_a_commit(scratch: Path) -> Figures:
    """Time the same jobs in both, turn about. The commit is BASELINE, or else the last one."""
    commit = os.environ.get("BASELINE", "HEAD")
    archive = subprocess.check_output(
        ["git", "archive", "--format=zip", commit, "cardsolve"], cwd=HERE.parent
    )
    zipfile.ZipFile(io.BytesIO(archive)).extractall(scratch)
    times: dict[str, list[Figures]] = {"now": [], "then": []}
    os.chdir(HERE)  # `python -m` would otherwise find this checkout before PYTHONPATH.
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
