"""The time, size and peak memory of the table of all 144 scores. It needs a POSIX system."""

import itertools
import json
import resource
import sys
import time
from pathlib import Path

import psutil
from harness import Figures, in_new_process, verdict

from cardsolve import truc
from cardsolve._core import progress

FEW = 12  # From 0-0 to 0-11. These have the largest tree, and the last two the highest peaks.


def measure(path: Path) -> Figures:
    """Write the table in this process, noting the memory each time that a score is finished."""
    started, peaks = time.perf_counter(), []

    def peak_mb() -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3

    def note(update: progress.Update) -> None:
        if update.job == "Listing each round":
            peaks.append(peak_mb())
            now = psutil.Process().memory_info().rss / 1e6
            memory = f"{now:,.0f} MB now, {peaks[-1]:,.0f} MB at most"
            print(f"{update.detail}: {time.process_time():,.0f} CPU s, {memory}", file=sys.stderr)

    with progress.listening(note):
        rows = truc.write_table(path, "all")
    return {
        "rows": rows,
        "file MB": path.stat().st_size / 1e6,
        "seconds": time.perf_counter() - started,
        "CPU seconds": time.process_time(),
        "peak MB after a few": peaks[FEW],
        "peak MB": peak_mb(),
    }


def all_scores(scratch: Path) -> Figures:
    """The table alone: every round is solved and cached beforehand."""
    for score in itertools.product(range(12), repeat=2):
        truc.solution_at(score)
    figures = in_new_process("truc_table.py", scratch / "policy.parquet")
    print(", ".join(f"{name} {figure:,.0f}" for name, figure in figures.items()))
    growth = figures["peak MB"] / figures["peak MB after a few"]
    what = f"Peak memory for all scores, over that for {FEW}"
    return figures | {"growth": verdict(what, growth, 1.1, at_most=True)}


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]))))
