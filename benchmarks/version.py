"""Time whichever cardsolve is first on the path, and print JSON.

    python version.py compile | round THREADS EXPLOITABILITY | scores | jobs

It uses only what the first release had, so that any two versions can be compared.
"""

import json
import random
import subprocess
import sys
import time
from collections.abc import Callable

from harness import Figures, seconds
from queries import positions

import cardsolve
from cardsolve import piquet, truc

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"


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


def piquet_views(phase: str) -> list[piquet.View]:
    """The first view of a phase, in each of some deals played by rule."""
    views, player = [], piquet.player("rules")
    for seed in range(20):
        deal = piquet.Deal.shuffled(random.Random(seed))
        while deal.phase != phase:
            deal = deal.after(player(deal.view()))
        views.append(deal.view())
    return views


def jobs() -> dict[str, Callable[[], object]]:
    """One job for each thing that the other benchmarks time."""
    solution, on_path = (
        truc.solution_at((0, 0)),
        positions(10_000, random.Random(0), (0, 0), truc.Bot(seed=0)),
    )
    plays, calls, rules = piquet_views("play"), piquet_views("sequence")[:5], piquet.player("rules")
    averaging = {"method": "averaging"} if hasattr(piquet, "solve_ending") else {}
    toy, bot = truc.Rules(target=2), truc.Bot(seed=0)

    def command(*words: str) -> Callable[[], object]:
        return lambda: subprocess.check_output([sys.executable, "-m", "cardsolve", *words])

    return {
        "Le Truc: the round at 0-0": lambda: truc.solve((0, 0)),
        "Le Truc: queries": lambda: [solution.advise(*position) for position in on_path],
        "Le Truc: a table": solution.table,
        "Le Truc: a match": lambda: truc.match(bot, bot, rules=toy),
        "Le Truc: the advise command": command("truc", "advise", "--hand", "7 A 9"),
        "Le Truc: the odds command": command("truc", "odds"),
        "Leduc, read and solved": lambda: cardsolve.solve("leduc_poker"),
        "Liar's dice, read and solved": lambda: cardsolve.solve("liars_dice"),
        "Piquet: discards": lambda: [piquet.advise_discard(HAND, seed=seed) for seed in range(5)],
        "Piquet: declarations": lambda: [piquet.advise(view) for view in calls],
        "Piquet: first leads": lambda: [piquet.advise(view, **averaging) for view in plays * 5],
        "Piquet: a match": lambda: piquet.match(piquet.Bot(seed=0, **averaging), rules, pairs=10),
        "Piquet: the discard command": command("piquet", "discard", "--hand", HAND),
    }


def measure(job: str, *arguments: str) -> Figures:
    """The figures of one job."""
    if job == "jobs":
        return {name: min(seconds(work) for _ in range(3)) for name, work in jobs().items()}
    starting = seconds(warm_up)
    if job == "compile":
        return {"seconds": starting}
    if job == "scores":
        started = time.perf_counter()
        odds = truc.solve_all()
        return {"seconds": time.perf_counter() - started, "exploitability": odds.exploitability}
    # The first solve builds the tree, and the next finds it built.
    first, second = (
        seconds(lambda: truc.solve((0, 0), iterations=1, exploitability=0)) for _ in range(2)
    )
    solution = truc.solve((0, 0), threads=int(arguments[0]), exploitability=float(arguments[1]))
    assert solution.converged
    found = {name: getattr(solution, name) for name in ("seconds", "iterations", "exploitability")}
    return found | {"build": first - second, "load": starting, "megabytes": peak_megabytes()}


if __name__ == "__main__":
    print(json.dumps(measure(*sys.argv[1:])))
