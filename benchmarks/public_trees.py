"""Games that are given by their public trees: Leduc with 13 ranks, and a river of hold'em."""

import functools
import itertools
import json
import runpy
import statistics
from pathlib import Path
from typing import Any

import numpy as np
from against_peers import PEERS, TARGET, Limits, compare
from harness import HERE, ONE_CORE, Figures, in_new_process, seconds, verdict
from version import peak_megabytes

import cardsolve
from cardsolve import Chance, Decision, End
from cardsolve._cfr.general.public_reader import PublicGame
from cardsolve._cfr.general.size import MAX_NODES
from cardsolve._core.workers import thread_count


def example(script: str, name: str) -> Any:
    """A class from one of the examples."""
    return runpy.run_path(str(HERE.parent / "examples" / script))[name]


class DealtLeduc:
    """The example's Leduc as an ordinary game, with no NumPy left in its walk."""

    def __init__(self, public: Any) -> None:
        self._cards, self._after = public.hands[0], public.after
        self._turn = functools.cache(public.turn)
        self._showdowns = {board: array.tolist() for board, array in public.showdowns.items()}

    def start(self) -> None:
        return None

    def turn(self, state: Any) -> Chance | Decision | End:
        if state is None:
            deals = list(itertools.permutations(range(len(self._cards)), 2))
            return Chance(dict.fromkeys(deals, 1 / len(deals)))
        deal, public = state
        turn = self._turn(public)
        if isinstance(turn, Decision):
            return Decision(turn.player, f"{deal[turn.player]} {turn.information}", turn.actions)
        if isinstance(turn, Chance):
            boards = [card for at, card in enumerate(self._cards) if at not in deal]
            return Chance(dict.fromkeys(boards, 1 / len(boards)))
        if turn.array is None:
            return turn
        return End(turn.payoff * self._showdowns[public[1]][deal[0]][deal[1]])

    def after(self, state: Any, move: Any) -> Any:
        return (move, ("",)) if state is None else (state[0], self._after(state[1], move))


def leduc(scratch: Path) -> Figures:
    """Beside the same game deal by deal, and the peers, who get it as a Gambit file."""
    public = functools.partial(example("leduc.py", "Leduc"), ranks=13)

    def whole(accuracy: float) -> float:
        return statistics.median(
            seconds(lambda: cardsolve.solve(public(), exploitability=accuracy)) for _ in range(3)
        )

    found, expected = cardsolve.solve(public()), cardsolve.solve(DealtLeduc(public()))
    assert found.lower <= expected.upper and expected.lower <= found.upper
    dealt, ours = seconds(lambda: cardsolve.solve(DealtLeduc(public()))), whole(TARGET)
    print(f"By its public tree {ours:.3f} s, and deal by deal {dealt:.2f} s")
    sooner = verdict("Times sooner than deal by deal", dealt / ours, 10)

    cardsolve.write_efg(DealtLeduc(public()), scratch / "leduc.efg")
    build = {"build": seconds(lambda: PublicGame(public()).read(MAX_NODES))}
    game = f"efg_game(filename={scratch / 'leduc.efg'})"
    sides = compare(game, build, whole, Limits(loading=200, solving=60), scratch)
    least = min(sides[peer]["ratio"] for peer in PEERS if peer in sides)
    return {
        "sides": sides,
        "deal_by_deal": sooner | {"seconds": dealt},
        "peers": verdict("Times sooner than any peer", least, 100),
    }


def bare_products(game: Any) -> float:
    """The seconds that BLAS takes for an iteration: each shared array by its terminals' ranges."""
    terminals = np.bincount(PublicGame(game).read(MAX_NODES).form.payoffs.arrays)
    rng, hands = np.random.default_rng(0), len(game.weights)
    pairs = [(rng.random((hands, hands)), rng.random((hands, count))) for count in terminals]

    def for_both_players() -> object:
        return [(array @ ranges, array.T @ ranges) for array, ranges in pairs]

    return statistics.median(seconds(for_both_players) for _ in range(50))


def timed_river() -> Figures:
    """In a process of its own, on one core and on all: every hand, to 0.1% of the pot."""
    cardsolve.solve(example("leduc.py", "Leduc")())
    every_hand = functools.partial(example("holdem_river.py", "River"), ranges=(None, None))
    runs = {}
    for threads in 1, thread_count(None):
        game, history = every_hand(), []
        how = {"exploitability": game.pot / 1000, "threads": threads, "callback": history.append}
        taken = seconds(lambda how=how: cardsolve.solve(every_hand(), **how))
        first, last = history[0], history[-1]
        iteration = (last.seconds - first.seconds) / (last.iteration - first.iteration)
        runs[threads] = {"seconds": taken, "iterations": last.iteration, "iteration": iteration}
    return {"runs": runs, "megabytes": peak_megabytes(), "bare": bare_products(game)}


def river(_scratch: Path) -> Figures:
    """1,081 hands a side and three bet sizes. An iteration's time includes the loop's checks."""
    found = in_new_process("public_trees.py", **ONE_CORE)
    for threads, run in found["runs"].items():
        print(
            f"On {threads} threads: {run['seconds']:.2f} s in all, with {run['iterations']} "
            f"iterations of {1000 * run['iteration']:.1f} ms"
        )
    print(f"The bare products take {1000 * found['bare']:.1f} ms on one thread")
    ratio = found["runs"]["1"]["iteration"] / found["bare"]
    return found | {
        "ratio": verdict("An iteration, times its bare products", ratio, 2, at_most=True),
        "memory": verdict("Peak MB", found["megabytes"] or 0, 500, at_most=True),
    }


if __name__ == "__main__":
    print(json.dumps(timed_river()))
