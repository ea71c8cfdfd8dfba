"""The real game's bundle: its size, its reader's speed in Node, and their agreement with Python.

    python benchmarks/truc_bundle.py FOLDER

That measures a bundle that is already written. As a part of run.py, it solves the whole game first.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import HERE, Figures, verdict

from cardsolve import truc
from cardsolve.truc._game.bundle import cases_as_json
from cardsolve.truc._rules.rules import SWITCHES

RUNS = 7


def node(*arguments: object) -> Figures:
    """Run a script, and return the JSON that it prints."""
    return json.loads(subprocess.check_output(["node", *map(str, arguments)]))


def speed(folder: Path, score: str, inflater: str) -> Figures:
    """From a score's bytes to its first move, beside only inflating them. Each is a new process."""
    inflating, ready = [], []
    for _ in range(RUNS):
        inflating.append(node(HERE / "truc_bundle.mjs", folder, score, inflater, "inflate"))
        ready.append(node(HERE / "truc_bundle.mjs", folder, score, inflater, "ready"))
    least, taken = (min(run["milliseconds"] for run in runs) for runs in (inflating, ready))
    moves = [move for run in ready for move in run["moves"]]
    median, slow = statistics.median(moves), statistics.quantiles(moves, n=100)[-1]
    print(f"{score} by {inflater}: inflated in {least:.1f} ms, and ready in {taken:.1f} ms")
    print(f"  A move's median is {median:.3f} ms, and its 99th percentile {slow:.3f} ms")
    megabytes = max(run["megabytes"] for run in ready)
    return {
        "ready": verdict("  Ready against inflating", taken / least, 3, at_most=True),
        "memory": verdict("  Megabytes more at the peak", megabytes, 60, at_most=True),
        "move": verdict("  Mean milliseconds a move", statistics.fmean(moves), 1, at_most=True),
    }


def agreement(folder: Path, scratch: Path) -> Figures:
    """Replay Python's rounds in Node, which fails at the first difference."""

    def replay(what: str, cases: str) -> Figures:
        (scratch / "cases.json").write_text(cases)
        checked = node(HERE.parent / "examples/check_bundle.mjs", folder, scratch / "cases.json")
        print(f"Node agrees on {what}: {checked}", flush=True)
        return checked

    policy = truc.GamePolicy(folder)
    results = {"mixes": replay("mixes", cases_as_json(policy.rules, 14, policy.probabilities))}
    for switches in (), *((name,) for name in SWITCHES), SWITCHES:
        rules = truc.Rules(**dict.fromkeys(switches, True))
        what = " and ".join(switches) or "the usual rules"
        results[what] = replay(what, cases_as_json(rules, 70))
    return results


def measure(folder: Path, scratch: Path) -> Figures:
    """Every figure for one bundle."""
    sizes = {file.stem: file.stat().st_size / 1e6 for file in folder.glob("*.bin")}
    largest = max(sizes, key=sizes.__getitem__)
    print(f"{len(sizes)} scores take {sum(sizes.values()):.1f} MB")
    percent = 100 * truc.GamePolicy(folder).exploitability
    results = {
        "exploitability": verdict("Exploitable, in % of a game", percent, 0.1, at_most=True),
        "largest": verdict(f"Megabytes at {largest}", sizes[largest], 1.3, at_most=True),
    }
    for score in sorted({"0-0", largest}):
        for inflater in "zlib", "streams":
            results[f"{score} by {inflater}"] = speed(folder, score, inflater)
    return results | {"agreement": agreement(folder, scratch)}


def real_game(scratch: Path) -> Figures:
    """Write the real game's bundle, and measure it."""
    truc.write_bundle(scratch / "bot")
    return measure(scratch / "bot", scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        measure(Path(sys.argv[1]), Path(place))
