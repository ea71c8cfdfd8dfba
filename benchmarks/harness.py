"""What the benchmarks share."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
RESULTS = HERE / "results"
ONE_CORE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

Figures = dict[str, Any]


def seconds(work: Callable[[], object]) -> float:
    """How long one call takes."""
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_new_process(script: str, *arguments: object, **environment: object) -> Any:
    """Run one of the scripts here, and return the JSON that it prints."""
    command = [sys.executable, str(HERE / script), *map(str, arguments)]
    changed = os.environ | {name: str(value) for name, value in environment.items()}
    return json.loads(subprocess.check_output(command, env=changed, text=True))


def in_parallel(work: Callable[[Any], Any], jobs: Iterable[Any]) -> list[Any]:
    """Do the jobs in a process for each core."""
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, jobs, chunksize=2))


def interval(what: str, samples: Iterable[float], unit: str = "points a deal") -> Figures:
    """Print the mean of independent samples with its 95% interval, and return them."""
    values = [float(sample) for sample in samples]
    mean, margin = statistics.fmean(values), 1.96 * statistics.stdev(values) / len(values) ** 0.5
    print(f"{what}: {mean:.3f} ± {margin:.3f} {unit} (n = {len(values):,})", flush=True)
    return {"mean": mean, "margin": margin, "samples": len(values), "unit": unit}


def verdict(what: str, figure: float, target: float, at_most: bool = False) -> Figures:
    """Print a figure beside its target, and return both."""
    met = bool(figure <= target if at_most else figure >= target)
    goal = f"{'at most' if at_most else 'at least'} {target:,g}"
    print(f"{what}: {figure:,.3f} (target {goal}: {'met' if met else 'MISSED'})", flush=True)
    return {"figure": figure, "target": goal, "met": met}
