"""cardsolve beside OpenSpiel, LiteEFG and noregret, each on one core."""

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from harness import HERE, ONE_CORE, Figures, seconds, verdict

import cardsolve
from cardsolve import truc
from cardsolve._api import _opened
from cardsolve._core.workers import Workers
from cardsolve._efg import cfr
from cardsolve._efg.lp import solve_exactly
from cardsolve._efg.size import MAX_NODES
from cardsolve._efg.tree import sequence_form
from cardsolve._engine import updates
from cardsolve._engine.loop import Engine, Stop, converge
from cardsolve._interop import gambit
from cardsolve.truc._solver import cfr as _cfr
from cardsolve.truc._tree import forest as _forest
from cardsolve.truc._tree.payoffs import Payoffs

TARGET = 1e-4
BUDGET = 10  # The seconds that a peer may solve for; on Le Truc, twice as many.
LOAD_LIMIT = 80  # The seconds that it may take to load a game.
SMALL_PACK = truc.Rules(ranks=5, copies=4)
PEERS = "noregret", "LiteEFG", "OpenSpiel"
GAMES = {
    "Leduc": "leduc_poker",
    "Goofspiel 5": "turn_based_simultaneous_game("
    "game=goofspiel(num_cards=5,imp_info=True,points_order=descending))",
    "Liar's dice": "liars_dice",
}
DCFR = updates.named("dcfr")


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


def run_peer(peer: str, game: str, budget: float, scratch: Path) -> Figures | None:
    """The peer's best algorithm on a game, or None if it lacks the time or memory to load it."""
    command = [peers_python(), HERE / "peer.py", peer, game, str(TARGET), str(budget)]
    home = {"HOME": str(scratch), "USERPROFILE": str(scratch)}  # LiteEFG keeps files there.
    with (
        (scratch / "log").open("w") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=os.environ | ONE_CORE | home
        ) as process,
    ):
        started = time.perf_counter()
        timer = threading.Timer(LOAD_LIMIT, process.kill)
        timer.start()
        lines = (json.loads(line) for line in process.stdout if line.startswith("{"))
        loaded = next(lines, None)
        too_slow = time.perf_counter() - started >= LOAD_LIMIT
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
    game: str, engine: Callable[[], Engine], build: float, budget: float, scratch: Path
) -> Figures:
    """Our figures and each peer's. A peer that falls short is met at the accuracy it reached."""
    ours = {"algorithm": "DCFR", "build": build, "seconds": time_to(engine, TARGET)}
    sides = {"cardsolve": ours | {"exploitability": TARGET, "curve": curve(engine())}}
    print(f"  cardsolve: build {build:.3f} s, solve {ours['seconds']:.4f} s to {TARGET:g}")
    for peer in PEERS:
        side = run_peer(peer, game, budget, scratch)
        if side is None:
            print(f"  {peer}: did not load the game in {LOAD_LIMIT} s and 8 GB", flush=True)
            continue
        accuracy = max(side["exploitability"], TARGET)
        same = ours["seconds"] if accuracy == TARGET else time_to(engine, accuracy)
        side["our_seconds"] = same
        side["ratio"] = side["seconds"] / same
        side["ratio_with_build"] = (side["build"] + side["seconds"]) / (build + same)
        sides[peer] = side
        print(
            f"  {peer} {side['algorithm']}: build {side['build']:.2f} s, solve "
            f"{side['seconds']:.2f} s to {accuracy:.2g}{' (short)' * (accuracy > TARGET)}; we take "
            f"{same:.4f} s: {side['ratio']:.0f}x, or {side['ratio_with_build']:.1f}x with building",
            flush=True,
        )
    return sides


def standard_games(scratch: Path) -> Figures:
    """Leduc, Goofspiel and Liar's dice."""
    cardsolve.solve("kuhn_poker", algorithm="lp")  # Imports and compiling are timed in "round".
    cardsolve.solve("kuhn_poker")
    results = {}
    for title, name in GAMES.items():
        print(title)
        started = time.perf_counter()
        with _opened(name) as (game, _):
            form = sequence_form(game, MAX_NODES)
        build = time.perf_counter() - started
        sides = compare(name, lambda form=form: cfr.Regrets(form, DCFR), build, BUDGET, scratch)
        exact = seconds(lambda form=form: solve_exactly(form, Stop(0)))
        print(f"  cardsolve, exactly by LP: {exact:.3f} s")
        fast = min(sides[peer]["ratio"] for peer in ("LiteEFG", "noregret") if peer in sides)
        results[title] = {
            "sides": sides,
            "lp_seconds": exact,
            "fast_peers": verdict("  Times sooner than LiteEFG and noregret", fast, 10),
            "openspiel": verdict("  Times sooner than OpenSpiel", sides["OpenSpiel"]["ratio"], 100),
        }
    return results


def small_pack(scratch: Path) -> Figures:
    """Le Truc for points. The peers get it as a Gambit file, which OpenSpiel walks in C++."""
    payoffs, title = Payoffs.for_points(SMALL_PACK), f"Le Truc, {len(SMALL_PACK.pack)} cards"
    print(title)
    gambit.write(truc.as_game(None, rules=SMALL_PACK), title, scratch / "truc.efg")
    truc.solve_points(rules=SMALL_PACK, exploitability=0.1)
    _forest._shared_forest.cache_clear()
    build = seconds(lambda: payoffs.forest)
    with Workers(1) as workers:
        game = f"efg_game(filename={scratch / 'truc.efg'})"
        sides = compare(
            game, lambda: _cfr.Regrets(payoffs, DCFR, workers), build, 2 * BUDGET, scratch
        )
    least = min(sides[peer]["ratio"] for peer in PEERS if peer in sides)
    return {title: {"sides": sides, "peers": verdict("  Times sooner than any peer", least, 100)}}
