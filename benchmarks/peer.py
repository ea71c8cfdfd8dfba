"""Time one peer on one game. This runs in the peers' own environment, without cardsolve.

    python peer.py PEER GAME TARGET SECONDS

It prints a JSON line once the game is loaded, and one for each algorithm. Measuring exploitability
is never on the clock.
"""

import contextlib
import functools
import importlib
import json
import math
import sys
import time
from collections.abc import Callable

import pyspiel

MOST_BYTES = 8 << 30


class Curve:
    """Exploitability against solving time, measured about every 10% of the iterations."""

    def __init__(self, target: float, budget: float) -> None:
        self.target, self.budget = target, budget
        self.points: list[tuple[float, float]] = []
        self.iterations = self.spent = 0.0
        self.due, self.resumed = 1, time.perf_counter()

    def finished(self, measure: Callable[[], float]) -> bool:
        """Call this after each iteration."""
        paused = time.perf_counter()
        self.spent += paused - self.resumed
        self.iterations += 1
        late, done = self.spent >= self.budget, False
        if late or self.iterations >= self.due:
            reached = float(measure())
            self.points.append((self.spent, reached))
            self.due = math.ceil(self.iterations * (1.1 if reached < 3 * self.target else 2))
            done = late or reached <= self.target
        self.resumed = time.perf_counter()
        return done


Runs = dict[str, Callable[[Curve], None]]


def openspiel(name: str) -> Runs:
    """OpenSpiel's C++ CFR+."""
    game = pyspiel.load_game(name)
    solver = pyspiel.CFRPlusSolver(game)

    def run(curve: Curve) -> None:
        solver.evaluate_and_update_policy()
        while not curve.finished(lambda: pyspiel.exploitability(game, solver.average_policy())):
            solver.evaluate_and_update_policy()

    return {"CFR+": run}


def liteefg(name: str) -> Runs:
    """LiteEFG's own baselines, each with the averaging that its example uses."""
    import LiteEFG

    game = pyspiel.load_game(name)
    LiteEFG.OpenSpielEnv(game, traverse_type="Enumerate")

    def run(module: str, average: str, curve: Curve) -> None:
        graph = importlib.import_module(f"LiteEFG.baselines.{module}").graph()
        # A graph needs an environment of its own. This one loads from the first one's file.
        environment = LiteEFG.OpenSpielEnv(game, traverse_type="Enumerate")
        environment.set_graph(graph)
        own_average = ("average-iterate",) if module == "DCFR" else ()
        strategy = graph.current_strategy(*own_average)
        curve.resumed = time.perf_counter()
        while True:
            graph.update_graph(environment)
            environment.update_strategy(strategy)
            if curve.finished(lambda: sum(environment.exploitability(strategy, average)) / 2):
                return

    return {
        "DCFR": functools.partial(run, "DCFR", "last-iterate"),
        "CFR+": functools.partial(run, "CFRplus", "linear-avg-iterate"),
        "PCFR+": functools.partial(run, "PCFR", "linear-avg-iterate"),
    }


def noregret(name: str) -> Runs:
    """The variants that noregret's manual compares."""
    import noregret as nr

    kernel = nr.FPKer()
    game = nr.to_efg(kernel, nr.OpenSpielGame(kernel, name))

    def run(learner: Callable[..., object], predictive: bool, curve: Curve) -> None:
        polytopes = game.row_sequence_form_polytope, game.column_sequence_form_polytope
        players = [learner(kernel, polytope) for polytope in polytopes]

        def measure() -> float:
            return game.exploitability(*(player.average_strategy for player in players))

        nr.rm(
            game,
            *players,
            alternation=True,
            prediction=predictive,
            iteration_count=None,
            update=lambda: curve.finished(measure),
            progress_bar=False,
        )

    return {
        "DCFR": functools.partial(run, nr.DCFR, False),
        "CFR+": functools.partial(run, nr.CFR_plus, False),
        "PCFR+": functools.partial(run, functools.partial(nr.CFR_plus, gamma=2), True),
    }


def main(peer: str, game: str, target: str, budget: str) -> None:
    """Print the lines. The peers' own chatter goes to standard error."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    out = sys.stdout
    load = {"OpenSpiel": openspiel, "LiteEFG": liteefg, "noregret": noregret}[peer]
    with contextlib.redirect_stdout(sys.stderr):
        importlib.import_module(peer.replace("OpenSpiel", "pyspiel"))
        started = time.perf_counter()
        runs = load(game)
        print(json.dumps({"build": time.perf_counter() - started}), file=out, flush=True)
        limit = float(budget)
        for algorithm, run in runs.items():
            curve = Curve(float(target), limit)
            run(curve)
            print(json.dumps({"algorithm": algorithm, "curve": curve.points}), file=out, flush=True)
            limit = min(limit, curve.spent)  # Only a peer's best algorithm counts.


if __name__ == "__main__":
    main(*sys.argv[1:])
