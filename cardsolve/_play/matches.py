"""Mirrored matches, for any game.

Each shuffle is played twice, with the players in opposite seats, which cancels most of the luck of
the cards. So the *pair* is the unit of a match, and its interval is over the pairs' mean results.
"""

import math
import statistics
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

from cardsolve._core import progress
from cardsolve._core.chance import STANDARD_ERRORS_AT_95, seeded
from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.workers import Workers

Player = Callable[[Any], str]


class Contest(NamedTuple):
    """One half of a pair.

    Attributes:
        pair: Which pair, for seeding its shuffles.
        swapped: Whether it is the half with the players' seats changed.
        state: Whatever the game needs to go on after a pause. None at the start.
    """

    pair: int
    swapped: bool
    state: Any = None


class Pause(NamedTuple):
    """A contest that is set aside, to go on with all others that reach the same stage."""

    stage: Any
    state: Any


def checked_players(
    first: object, second: object, named: Callable[..., Player], seed: object
) -> list[Player]:
    """The players that a caller passed. `named` makes one from a name, with a seed of its own."""
    players: list[Any] = [first, second]
    for at, (order, player) in enumerate(zip(("first", "second"), players, strict=True)):
        if isinstance(player, str):
            players[at] = named(player, seed=seeded(f"{order} {seed}").getrandbits(63))
        elif isinstance(player, type) or not callable(player):
            raise InputError(
                "a player is a name, or a function from a view to an action such as Bot(), "
                f"not {quoted(player)}"
            )
    return players


def margin_of(results: Sequence[float], padding: Iterable[float] = ()) -> float:
    """Half the width of the 95% interval of a mean. `padding` counts in the spread alone."""
    spread = statistics.stdev([*results, *padding])
    return STANDARD_ERRORS_AT_95 * spread / math.sqrt(len(results))


class Match:
    """Plays the contests of a match, and keeps the first player's results.

    Args:
        players: The first and the second.
        pairs: How many to play.
        play: Takes the players and a contest, and gives the first player's result or a `Pause`.
    """

    def __init__(
        self,
        players: Sequence[Player],
        pairs: int,
        play: Callable[[Sequence[Player], Contest], float | Pause],
    ) -> None:
        self._players = [self._until_stopped(player) for player in players]
        self._pairs, self._play = pairs, play
        self._results: dict[Contest, float] = {}
        self._stopped = threading.Event()

    def _until_stopped(self, player: Player) -> Player:
        def act(view: Any) -> str:
            if self._stopped.is_set():  # Ctrl-C reaches only the main thread.
                raise CancelledError
            return player(view)

        return act

    def _advance(self, contest: Contest) -> float | Pause:
        try:
            outcome = self._play(self._players, contest)
        except KeyboardInterrupt:
            self._stopped.set()
            raise
        if not isinstance(outcome, Pause):
            self._results[contest._replace(state=None)] = outcome
            done = len(self._results) / 2
            progress.report("Match", done / self._pairs, f"{int(done):,} of {self._pairs:,} pairs")
        return outcome

    def run(self, threads: int | None = 1, order: Callable[[Any], Any] = lambda at: at) -> None:
        """Play to the end. Paused contests go on stage by stage, the least in `order` first."""
        batch = [Contest(pair, swap) for pair in range(self._pairs) for swap in (False, True)]
        paused: dict[Any, list[Contest]] = defaultdict(list)
        with Workers(threads) as workers:
            while batch:
                for contest, outcome in zip(batch, workers.map(self._advance, batch), strict=True):
                    if isinstance(outcome, Pause):
                        paused[outcome.stage].append(contest._replace(state=outcome.state))
                batch = paused.pop(min(paused, key=order)) if paused else []

    def results(self) -> list[float]:
        """The mean result of each pair whose two contests are over."""
        firsts = {half.pair: result for half, result in self._results.items() if not half.swapped}
        seconds = {half.pair: result for half, result in self._results.items() if half.swapped}
        return [(firsts[pair] + seconds[pair]) / 2 for pair in sorted(firsts.keys() & seconds)]
