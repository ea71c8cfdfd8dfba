"""What the benchmarks share."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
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


def verdict(what: str, figure: float, target: float, at_most: bool = False) -> Figures:
    """Print a figure beside its target, and return both."""
    met = figure <= target if at_most else figure >= target
    goal = f"{'at most' if at_most else 'at least'} {target:,g}"
    print(f"{what}: {figure:,.2f} (target {goal}: {'met' if met else 'MISSED'})", flush=True)
    return {"figure": figure, "target": goal, "met": met}
