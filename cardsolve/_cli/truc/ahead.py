"""Solve the rounds that a game is likely to need, in another process, while its player thinks.

The two share only the cache, whose locks see to it that no round is solved twice. A thread would
stall the prompt while it compiled, and could not be stopped at once.
"""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, Self

import cardsolve

if TYPE_CHECKING:
    from cardsolve import truc

Score = tuple[int, int]


def likely_scores(view: "truc.View", stake: int) -> list[Score]:
    """The score of a round, and those that can follow it at this stake and the next."""
    from cardsolve.truc._rules.rules import raised

    assert view.score is not None
    first, second = view.score
    stakes = stake, raised(stake, view.rules.doubling)
    later = [score for won in stakes for score in ((second + won, first), (second, first + won))]
    return [view.score, *(score for score in later if max(score) < view.rules.target)]


class SolvingAhead:
    """The other process, for the length of a `with` block. If it fails, play is only slower."""

    def __init__(self, rules: "truc.Rules") -> None:
        self._command = [sys.executable, "-m", __name__, json.dumps(vars(rules))]
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()  # The cache's writes are atomic.
            self._process.communicate()

    def expect(self, scores: list[Score]) -> None:
        """Have these rounds solved, in this order, in place of any that are still waiting."""
        with suppress(OSError):
            self._process = self._process or subprocess.Popen(
                self._command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the game.
            )
            assert self._process.stdin is not None
            self._process.stdin.write(f"{json.dumps(scores)}\n".encode())


def _serve(rules: "truc.Rules") -> None:
    """Solve the latest list of scores on standard input, until that is closed."""
    from cardsolve._core import cache
    from cardsolve.truc._game.rounds import cache_path, fetch_or_solve

    lists: SimpleQueue[list[list[int]]] = SimpleQueue()

    def listen() -> None:
        for line in sys.stdin:
            lists.put(json.loads(line))
        os._exit(0)  # The game has gone, perhaps killed.

    threading.Thread(target=listen, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    while True:
        for first, second in lists.get():
            if not lists.empty():
                break
            path = cache_path("at", rules, (first, second), cache.folder())
            if not path.exists():
                fetch_or_solve(rules, (first, second), cache.folder())
            if not path.exists():  # The cache cannot be written, so this is of no use.
                os._exit(0)


if __name__ == "__main__":
    _serve(cardsolve.truc.Rules(**json.loads(sys.argv[1])))
