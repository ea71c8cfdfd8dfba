"""Solve the rounds that a game is likely to need, in another process, while its player thinks.

The two processes share only the cache, whose locks see to it that no round is solved twice.
"""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from cardsolve._core import cache
from cardsolve._core.background import Worker
from cardsolve.truc._game.rounds import cache_path, fetch_or_solve
from cardsolve.truc._rules.round import View
from cardsolve.truc._rules.rules import Rules, Score, as_solved, ladder


def likely_scores(view: View, stake: int) -> list[Score]:
    """The score of a round, and those that can follow it at this stake and the next."""
    assert view.score is not None
    first, second = view.score
    stakes = [stake, *(higher for higher in ladder(view.rules) if higher > stake)][:2]
    later = [score for won in stakes for score in ((second + won, first), (second, first + won))]
    return [view.score, *(score for score in later if max(score) < view.rules.target)]


class Prefetcher:
    """The queue of rounds for the other process. If that fails, play is only slower."""

    def __init__(self) -> None:
        self._worker, self._queue = Worker(), ThreadPoolExecutor(1)
        self._waiting: list[Future[None]] = []

    def expect(self, rounds: list[tuple[Rules, Score]]) -> None:
        """Have these rounds solved, in this order, in place of any that are still waiting."""
        for future in self._waiting:
            future.cancel()
        self._waiting = [self._queue.submit(self._solve, *each) for each in rounds]

    def close(self) -> None:
        """Stop all work."""
        self._worker.give_up()
        self._queue.shutdown(cancel_futures=True)
        self._worker.stop()

    def _solve(self, rules: Rules, score: Score) -> None:
        cached = False
        try:
            cached = self._worker.run(partial(_solve_into_cache, as_solved(rules), score))
        finally:
            if not cached:  # It has no memory or no cache to write, so more would be of no use.
                self._worker.give_up()


def _solve_into_cache(rules: Rules, score: Score) -> bool:
    """In the other process, solve a round. Return whether the cache then holds it."""
    logging.disable()  # The terminal is the game's.
    path = cache_path("at", rules, score, cache.folder(), in_play=True)
    if not path.exists():
        fetch_or_solve(rules, score, cache.folder(), in_play=True)
    return path.exists()
