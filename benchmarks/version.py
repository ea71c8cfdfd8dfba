"""Time whichever cardsolve is first on the path, and print JSON.

python version.py compile | general | round THREADS EXPLOITABILITY | scores
"""

import json
import sys
import time

from harness import Figures, seconds

import cardsolve
from cardsolve import truc
from cardsolve.truc._tree.forest import forest_of


def warm_up() -> None:
    """Compile, or load, every kernel that advice needs."""
    truc.solve_points(rules=truc.Rules(3, 2), exploitability=1).advise("7 7 8")


def peak_megabytes() -> float | None:
    """The most memory that this process has held, where the system tells."""
    try:
        with open("/proc/self/status") as status:  # noqa: PTH123
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1e3
    except OSError:
        return None


def measure(job: str, *arguments: str) -> Figures:
    """The figures of one job."""
    if job == "general":
        return {"seconds": seconds(lambda: cardsolve.solve("kuhn_poker"))}
    starting = seconds(warm_up)
    if job == "compile":
        return {"seconds": starting}
    if job == "scores":
        started = time.perf_counter()
        odds = truc.solve_all()
        return {"seconds": time.perf_counter() - started, "exploitability": odds.exploitability}
    build = seconds(lambda: forest_of(truc.Rules(), (0, 0)))
    solution = truc.solve((0, 0), threads=int(arguments[0]), exploitability=float(arguments[1]))
    assert solution.converged
    found = {name: getattr(solution, name) for name in ("seconds", "iterations", "exploitability")}
    return found | {"build": build, "load": starting, "megabytes": peak_megabytes()}


if __name__ == "__main__":
    print(json.dumps(measure(*sys.argv[1:])))
