"""The wait on a first run, how time and memory grow with a job, and how soon Ctrl-C is obeyed.

Peak memory and signals need a POSIX system.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from harness import HERE, Figures, seconds, verdict

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
SEAT = str(HERE.parent / "tests" / "samples" / "piquet-seat-v1.txt")
CARDSOLVE = [sys.executable, "-m", "cardsolve"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

FIRST_RUNS = {
    "--help": ["--help"],
    "truc advise": ["truc", "advise", "--hand", "7A9", "--history", "K A"],
    "solve kuhn_poker": ["solve", "kuhn_poker"],
    "piquet score": ["piquet", "score", SEAT],
    "piquet open": ["piquet", "open", "--leader=JC KH KS", "--other=JD JH 7S", "--leader-tricks=8"],
    "piquet advise": ["piquet", "advise", SEAT],
    "piquet discard": ["piquet", "discard", "--hand", HAND],
}

# Each makes `job(size)`, and is run at a usual size and at ten times that.
GROWING = {
    "a game's tree, nodes": (
        250_000,
        """
from cardsolve import Chance, Decision, End
class Guess:
    def __init__(self, hands): self.deal = Chance(dict.fromkeys(range(hands), 1 / hands))
    def start(self): return ()
    def after(self, state, move): return (*state, move)
    def turn(self, state):
        if not state: return self.deal
        if len(state) == 4: return End((state[0] * 7 + sum(state[1:])) % 5 - 2)
        player = (len(state) - 1) % 2
        return Decision(player, f"{state[0] // (1 + 9 * player)} {state[1:]}", (0, 1, 2))
def job(size): cardsolve.solve(Guess(size // 40), iterations=100, exploitability=0)
""",
    ),
    "a Le Truc record, rounds": (
        2000,
        """
def job(size):
    path = pathlib.Path(os.environ["CARDSOLVE_CACHE"]).with_name("record.txt")
    path.write_text("10-8 | 7 A 9 | ? | A 8 K 7 9 raise concede\\n" * size)
    cardsolve.truc.review(path)
""",
    ),
    "a policy table, rows": (
        200_000,
        """
solution = cardsolve.truc.solution_at((10, 8))
def job(size):
    path = pathlib.Path(os.environ["CARDSOLVE_CACHE"]).with_name(f"table-{size}.csv")
    if not path.exists():
        table = solution.table(0)
        last = table["history"][size].as_py(), table["hand"][size].as_py()
        while (table["history"][size - 1].as_py(), table["hand"][size - 1].as_py()) == last:
            size -= 1
        import pyarrow.csv
        pyarrow.csv.write_csv(table.slice(0, size), path)
    cardsolve.truc.grade(path, solution)
""",
    ),
    "discard advice, hundredths of effort": (
        100,
        f"def job(size): cardsolve.piquet.advise_discard({HAND!r}, effort=size / 100)",
    ),
    "a Piquet match, pairs": (
        50,
        """
players = [cardsolve.piquet.player(name) for name in ("averaging", "rules")]
def job(size): cardsolve.piquet.match(*players, pairs=size)
""",
    ),
}
MEASURE = """
import os, pathlib, resource, sys, time, cardsolve
{}
job({} // 5)
started = time.perf_counter()
job(int(sys.argv[1]))
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3)
"""

LONG_JOBS = {
    "truc solve": ["truc", "solve", "--exploitability", "1e-6"],
    "truc solve --all": ["truc", "solve", "--all"],
    "truc exploit": [
        "truc",
        "exploit",
        "--score",
        "10-8",
        "--seat",
        "dealer",
        "--lock",
        "never bluffs",
        "--exploitability",
        "1e-6",
    ],
    "truc table --all": ["truc", "table", "--all", "--score", "10-8", "--out", "table.csv"],
    "solve, by CFR": ["solve", "liars_dice", "--exploitability", "1e-12"],
    "solve, by LP": ["solve", "le_truc(ranks=3,copies=3,points=True)", "--algorithm", "lp"],
    "piquet solve": ["piquet", "solve"],
    "piquet match": ["piquet", "match", "--parties"],
    "piquet discard": ["piquet", "discard", "--hand", HAND, "--effort", "100"],
}


def first_runs(scratch: Path) -> Figures:
    """Each command with nothing compiled and nothing cached, and then again."""
    figures = {}
    for number, (name, arguments) in enumerate(FIRST_RUNS.items()):
        folders = {
            key: str(scratch / f"{key}{number}") for key in ("CARDSOLVE_CACHE", "NUMBA_CACHE_DIR")
        }

        def run(command: list[str] = CARDSOLVE + arguments, folders: Figures = folders) -> None:
            subprocess.run(command, env=os.environ | folders, check=True, **QUIET)

        figures[name] = seconds(run), seconds(run)
        print("{}: {:.1f} s, then {:.1f} s".format(name, *figures[name]), flush=True)
    return figures


def growth(_: Path) -> Figures:
    """Seconds and peak MB, at a usual size and at ten times that."""
    figures = {}
    for name, (size, program) in GROWING.items():
        command = [sys.executable, "-c", MEASURE.format(program, size)]
        # The first pair of runs compiles, and makes the input.
        runs = [subprocess.check_output([*command, str(n)]).split() for n in (size, 10 * size) * 2]
        figures[name] = [[float(figure) for figure in run] for run in runs[2:]]
        usual, tenfold = ("{:.2f} s and {:.0f} MB".format(*run) for run in figures[name])
        print(f"{name}: {size:,} take {usual}; ten times as many, {tenfold}", flush=True)
    return figures


def interrupts(scratch: Path) -> Figures:
    """The longest wait after Ctrl-C, sent at each of a few times into a job."""
    figures = {}
    for name, arguments in LONG_JOBS.items():
        waits = []
        for delay in 2, 4, 9:
            with subprocess.Popen(CARDSOLVE + arguments, cwd=scratch, **QUIET) as job:
                time.sleep(delay)
                job.send_signal(signal.SIGINT)
                wait = seconds(job.wait)
            if job.returncode != 0:  # Otherwise it had finished.
                waits.append(wait)
        figures[name] = verdict(f"Seconds to stop {name}", max(waits, default=0), 1, at_most=True)
    return figures
