"""How quickly advice comes, from Python and from the command line."""

import random
import statistics
import subprocess
import sys
from pathlib import Path

from harness import Figures, seconds, verdict

from cardsolve import truc


def random_positions(count: int, rng: random.Random) -> list[tuple[str, str]]:
    """Positions from random legal play at 0-0, so that few repeat and most are deep."""
    positions = []
    while len(positions) < count:
        state = truc.Round.deal(rng)
        while not state.over:
            positions.append((" ".join(state.hands[state.seat]), " ".join(state.history)))
            choices = [action for action in state.actions() if action not in ("propose", "concede")]
            state = state.play(rng.choice(choices))
    return positions[:count]


def queries(_scratch: Path) -> Figures:
    """Queries a second on a loaded solution, and the wait for one command on a cached score."""
    solution, rng, count = truc.solution_at((0, 0)), random.Random(0), 20_000
    solution.advise_many([("7 8 9", ""), ("7 8 9", "K")])
    singly, batch = random_positions(count, rng), random_positions(count, rng)
    single_rate = count / seconds(lambda: [solution.advise(*each) for each in singly])
    batch_rate = count / seconds(lambda: solution.advise_many(batch))

    def wait(*arguments: str) -> float:
        return seconds(lambda: subprocess.check_output([sys.executable, *arguments]))

    advise = "-m", "cardsolve", "truc", "advise", "--hand", "7 A 9", "--history", "K"
    waits = [(wait("-c", "import numpy, numba"), wait(*advise)) for _ in range(9)]
    bare, command = map(statistics.median, zip(*waits, strict=True))
    print(f"The command takes {command:.2f} s; importing numpy and numba, {bare:.2f} s")
    return {
        "single": verdict("Queries a second", single_rate, 10_000),
        "batch": verdict("Queries a second in a batch", batch_rate, 10_000),
        "command_seconds": command,
        "command": verdict("The command, in bare imports", command / bare, 3, at_most=True),
    }
