"""Mirrored matches between two players, for any game.

As in duplicate bridge, each shuffle is played once for each side of the table. In each of these
*legs* the first player takes one side, and the second takes all the others. That cancels most of
the luck of the cards. So the shuffle is the unit of a match, and its interval is over the shuffles.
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
from cardsolve._play.protocol import Player

Payoffs = Sequence[float]  # What each side gets from one leg.


class Leg(NamedTuple):
    """One playing of a shuffle.

    Attributes:
        shuffle: Its number, for seeding the deals.
        side: The first player's.
        state: That of its last `Pause`, or None at the start.
    """

    shuffle: int
    side: int
    state: Any = None


class Pause(NamedTuple):
    """Sets a leg aside in some state, to go on with all the others that reach the same stage."""

    stage: Any
    state: Any


def checked_players(
    first: object, second: object, named: Callable[..., Player], seed: object
) -> list[Player]:
    """The players that a caller passed. `named` makes one from a name, with a seed of its own."""

    def checked(player: object, order: str) -> Player:
        if isinstance(player, str):
            return named(player, seed=seeded(f"{order} {seed}").getrandbits(63))
        if isinstance(player, type) or not callable(player):
            raise InputError(
                "a player is a name, or a function from a view to an action such as Bot(), "
                f"not {quoted(player)}"
            )
        return player

    return [checked(first, "first"), checked(second, "second")]


def margin_of(results: Sequence[float], padding: Iterable[float] = ()) -> float:
    """Half the width of the 95% interval of a mean. `padding` counts in the spread alone."""
    spread = statistics.stdev([*results, *padding])
    return STANDARD_ERRORS_AT_95 * spread / math.sqrt(len(results))


def estimate(results: Sequence[float], padding: Iterable[float] = ()) -> tuple[float, float, float]:
    """The mean of some results, and the bottom and the top of its 95% interval."""
    mean, margin = statistics.fmean(results), margin_of(results, padding)
    return mean, mean - margin, mean + margin


class MirroredMatch:
    """Plays the legs of a match, and keeps their payoffs.

    Args:
        players: The first and the second.
        play: Takes the player of each side and a `Leg`, and gives its payoffs or a `Pause`.
        shuffles: How many to play.
        sides: How many the table has.
        noun: What the progress display calls the shuffles.
    """

    def __init__(
        self,
        players: Sequence[Player],
        play: Callable[[Sequence[Player], Leg], Payoffs | Pause],
        shuffles: int,
        sides: int = 2,
        noun: str = "pairs",
    ) -> None:
        self._first, self._second = map(self._until_stopped, players)
        self._play, self._shuffles, self._sides, self._noun = play, shuffles, range(sides), noun
        self._payoffs: dict[tuple[int, int], Payoffs] = {}  # By shuffle and the first's side.
        self._stopped = threading.Event()

    def run(self, threads: int | None = 1, order: Callable[[Any], Any] = lambda at: at) -> None:
        """Play to the end. Paused legs go on stage by stage, the least in `order` first."""
        batch = [Leg(shuffle, side) for shuffle in range(self._shuffles) for side in self._sides]
        paused: dict[Any, list[Leg]] = defaultdict(list)
        with Workers(threads) as workers:
            while batch:
                for leg, outcome in zip(batch, workers.map(self._advance, batch), strict=True):
                    if isinstance(outcome, Pause):
                        paused[outcome.stage].append(leg._replace(state=outcome.state))
                batch = paused.pop(min(paused, key=order)) if paused else []

    def finished(self) -> list[list[Payoffs]]:
        """For each shuffle whose legs are all over, the payoffs of each leg."""
        return [
            [self._payoffs[shuffle, side] for side in self._sides]
            for shuffle in range(self._shuffles)
            if all((shuffle, side) in self._payoffs for side in self._sides)
        ]

    def gains(self) -> list[float]:
        """The first player's mean payoff in each of those shuffles."""
        return [
            statistics.fmean([payoffs[side] for side, payoffs in enumerate(legs)])
            for legs in self.finished()
        ]

    def _until_stopped(self, player: Player) -> Player:
        def act(view: Any) -> str:
            if self._stopped.is_set():  # Ctrl-C reaches only the main thread.
                raise CancelledError
            return player(view)

        return act

    def _advance(self, leg: Leg) -> Payoffs | Pause:
        by_side = [self._first if side == leg.side else self._second for side in self._sides]
        try:
            outcome = self._play(by_side, leg)
        except KeyboardInterrupt:
            self._stopped.set()
            raise
        if not isinstance(outcome, Pause):
            self._payoffs[leg.shuffle, leg.side] = outcome
            done = len(self._payoffs) / len(self._sides)
            detail = f"{int(done):,} of {self._shuffles:,} {self._noun}"
            progress.report("Match", done / self._shuffles, detail)
        return outcome
