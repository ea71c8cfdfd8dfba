"""cardsolve beside OpenSpiel, LiteEFG and noregret. Each peer has one core."""

import functools
import json
import math
import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness import HERE, ONE_CORE, Figures, seconds, verdict

import cardsolve
from cardsolve import truc
from cardsolve._cfr import updates
from cardsolve._cfr.general.cfr import SequenceFormCFR
from cardsolve._cfr.general.reader import PythonGame
from cardsolve._cfr.general.size import MAX_NODES
from cardsolve._cfr.loop import Engine, Stop, converge
from cardsolve._core.workers import Workers, thread_count
from cardsolve._interop.gambit import write_efg
from cardsolve._interop.openspiel.reading import OpenSpielGame
from cardsolve.truc._solver import cfr as _cfr
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import whole_tree

TARGET = 1e-4
SMALL_PACK = truc.Rules(ranks=5, copies=4)
PEERS = "noregret", "LiteEFG", "OpenSpiel"
GAMES = {
    "Leduc": "leduc_poker",
    "Goofspiel 5": "turn_based_simultaneous_game("
    "game=goofspiel(num_cards=5,imp_info=True,points_order=descending))",
    "Liar's dice": "liars_dice",
}
LARGE_GAME = "liars_dice(dice_sides=7)"
DCFR = updates.named("dcfr")


class Limits(NamedTuple):
    """The seconds that a peer may take to load a game, and to solve it with each algorithm."""

    loading: float = 80
    solving: float = 10


def peers_python() -> Path:
    """The interpreter of the peers' environment, which is made on first use."""
    folder = Path(os.environ.get("PEERS_ENVIRONMENT", HERE.parent / ".venv-peers"))
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "ready").exists():
        base = os.environ.get("PEERS_PYTHON", sys.executable)
        if subprocess.call([base, "-c", "import sys; sys.exit(sys.version_info < (3, 12))"]):
            sys.exit(
                "noregret needs Python 3.12 or later: set PEERS_PYTHON to such an interpreter."
            )
        subprocess.check_call([base, "-m", "venv", folder])
        install = [python, "-m", "pip", "install", "--quiet"]
        needed = "open-spiel liteefg scipy ordered-set orjson pokerkit tqdm gurobipy"
        subprocess.check_call([*install, *needed.split()])
        subprocess.check_call([*install, "--no-deps", "noregret"])  # It pins an older OpenSpiel.
        (folder / "ready").touch()
    return python


def run_peer(peer: str, game: str, limits: Limits, scratch: Path) -> Figures | None:
    """The peer's best algorithm on a game, or None if it lacks the time or memory to load it."""
    command = [peers_python(), HERE / "peer.py", peer, game, str(TARGET), str(limits.solving)]
    home = {"HOME": str(scratch), "USERPROFILE": str(scratch)}  # LiteEFG keeps files there.
    with (
        (scratch / "log").open("w") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=os.environ | ONE_CORE | home
        ) as process,
    ):
        started = time.perf_counter()
        timer = threading.Timer(limits.loading, process.kill)
        timer.start()
        lines = (json.loads(line) for line in process.stdout if line.startswith("{"))
        loaded = next(lines, None)
        too_slow = time.perf_counter() - started >= limits.loading
        timer.cancel()
        runs = list(lines)
    errors = (scratch / "log").read_text()
    if loaded is None and (too_slow or "MemoryError" in errors or "bad_alloc" in errors):
        return None
    if process.returncode:
        sys.exit(f"{peer} failed on {game}:\n{errors[-2000:]}")
    best = min(runs, key=lambda run: (max(run["curve"][-1][1], TARGET), run["curve"][-1][0]))
    solving, reached = best["curve"][-1]
    return loaded | best | {"seconds": solving, "exploitability": reached}


def time_to(engine: Callable[[], Engine], accuracy: float) -> float:
    """The median seconds of the real solve loop, with its checks and its final certificate."""

    def once() -> float:
        _, result = converge(engine(), DCFR, Stop(accuracy), "", time.perf_counter())
        assert result.converged
        return result.seconds

    return statistics.median(once() for _ in range(5))


def curve(engine: Engine) -> list[tuple[float, float]]:
    """Exploitability against solving time, measured as the peers' is."""
    points, done = [(0.0, 1.0)], 0
    while points[-1][1] > TARGET:
        schedule = DCFR.schedule(done, 1 + done // 5)
        spent = seconds(lambda schedule=schedule: engine.run(schedule))
        points.append((points[-1][0] + spent, engine.estimate()))
        done += len(schedule)
    return points[1:]


def compare(
    game: str, ours: Figures, whole: Callable[[float], float], limits: Limits, scratch: Path
) -> Figures:
    """Our figures and each peer's. A peer that falls short is met at the accuracy it reached.

    `whole` gives our seconds to an accuracy, with the building.
    """
    sides = {"cardsolve": ours | {"algorithm": "DCFR", "in_all": whole(TARGET)}}
    print(f"  cardsolve: build {ours['build']:.3f} s, {sides['cardsolve']['in_all']:.3f} s in all")
    for peer in PEERS:
        side = run_peer(peer, game, limits, scratch)
        if side is None:
            print(f"  {peer}: did not load the game in {limits.loading} s and 8 GB", flush=True)
            continue
        accuracy = max(side["exploitability"], TARGET)
        side["our_seconds"] = whole(accuracy)
        side["ratio"] = (side["build"] + side["seconds"]) / side["our_seconds"]
        sides[peer] = side
        short = " (short)" if accuracy > TARGET else ""
        print(
            f"  {peer} {side['algorithm']}: build {side['build']:.2f} s, solve "
            f"{side['seconds']:.2f} s to {accuracy:.2g}{short}; we take "
            f"{side['our_seconds']:.3f} s in all: {side['ratio']:.1f}x",
            flush=True,
        )
    return sides


def beside_peers(title: str, name: str, limits: Limits, scratch: Path) -> Figures:
    """One of OpenSpiel's games. Our time is that of the whole call of `cardsolve.solve`."""

    def whole(accuracy: float, threads: int | None = None) -> float:
        solve = functools.partial(cardsolve.solve, name, exploitability=accuracy, threads=threads)
        return statistics.median(seconds(solve) for _ in range(3))

    print(title)
    cardsolve.solve("kuhn_poker")  # Imports and compiling are timed in "first-run".
    started = time.perf_counter()
    form = OpenSpielGame(name).read(MAX_NODES).form
    ours = {"build": time.perf_counter() - started, "curve": curve(SequenceFormCFR(form, DCFR))}
    sides = compare(name, ours, whole, limits, scratch)
    alone = sides["cardsolve"]["on_one_core"] = whole(TARGET, threads=1)
    print(f"  cardsolve, held to one core: {alone:.3f} s in all")
    fast = min((sides[peer]["ratio"] for peer in PEERS[:2] if peer in sides), default=math.inf)
    return {
        "sides": sides,
        "fast_peers": verdict("  Times sooner than LiteEFG and noregret", fast, 10),
    }


def standard_games(scratch: Path) -> Figures:
    """Leduc, Goofspiel and Liar's dice."""
    cardsolve.solve("kuhn_poker", algorithm="lp")
    results = {}
    for title, name in GAMES.items():
        results[title] = beside_peers(title, name, Limits(), scratch)
        exact = seconds(functools.partial(cardsolve.solve, name, algorithm="lp"))
        print(f"  cardsolve, exactly by LP: {exact:.3f} s in all")
        results[title]["lp_seconds"] = exact
    return results


def large_game(scratch: Path) -> Figures:
    """A game of over a million nodes, and what more cores do for it."""
    title = "Liar's dice, 7 sides"
    result = beside_peers(title, LARGE_GAME, Limits(loading=200, solving=30), scratch)
    for threads in 1, thread_count(None):
        history = cardsolve.solve(LARGE_GAME, threads=threads).history
        iterating = result[f"iterating on {threads}"] = history[-1].seconds - history[0].seconds
        print(
            f"  On {threads} threads, {history[-1].iteration:,} iterations take {iterating:.2f} s"
        )
    return {title: result}


def small_pack(scratch: Path) -> Figures:
    """Le Truc for points. The peers get it as a Gambit file, which OpenSpiel walks in C++."""
    payoffs, title = Payoffs.for_points(SMALL_PACK), f"Le Truc, {len(SMALL_PACK.pack)} cards"
    print(title)
    write_efg(PythonGame(truc.as_game(None, rules=SMALL_PACK)), scratch / "truc.efg")
    truc.solve_points(rules=SMALL_PACK, exploitability=0.1)
    whole_tree.cache_clear()
    build = seconds(lambda: payoffs.tree)
    with Workers(1) as workers:
        game = f"efg_game(filename={scratch / 'truc.efg'})"
        engine = functools.partial(_cfr.RoundCFR, payoffs, DCFR, workers)
        ours = {"build": build, "curve": curve(engine())}
        sides = compare(
            game, ours, lambda to: build + time_to(engine, to), Limits(solving=20), scratch
        )
    least = min(sides[peer]["ratio"] for peer in PEERS if peer in sides)
    return {title: {"sides": sides, "peers": verdict("  Times sooner than any peer", least, 100)}}
