"""Find the best discard for one hand, by successive halving.

All discards are tried on a few deals, the worse ones are dropped, and the rest get more deals. Each
round's deals are shared by all discards (common random numbers), so luck cancels between them.
"""

import functools
import itertools
import math

import numpy as np

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._bits.random import new_rng
from cardsolve.piquet._model.abstraction import Exchange
from cardsolve.piquet._model.draws import (
    CHANCES,
    Discarder,
    count_chances,
    deal_out,
    estimate_draws,
    new_deals,
    settle_piques,
)
from cardsolve.piquet._model.partie_chances import counting_stakes
from cardsolve.piquet._open.search import new_memo
from cardsolve.piquet._open.stakes import FOR_POINTS, Stakes, point_stakes
from cardsolve.piquet._open.tablebase import tablebase

# At an effort of 1: the new deals in each round, and how many discards outlast it. The schedule is
# a choice; the benchmark `piquet-exchange` measures what it loses against a far larger search.
_ROUNDS = ((64, 400), (160, 120), (480, 40), (1200, 14), (2400, 6), (2400, 6))
ALL_ROUNDS = len(_ROUNDS)
FIGURE_DEALS = 3000
_BATCH = 600  # Deals in one thread's job. Results do not depend on the number of threads.
_AU_CENT_FACTOR = (
    4  # On the deals of the last three rounds: a game's result varies more than points.
)
_TIE_BREAK = 1e-3  # Where a game au cent is as good as won or lost, points choose the discard.


@functools.cache
def _choices(size: int) -> Ints:
    """Shape (ways, size): the places in a hand of each way to choose so many cards."""
    ways = list(itertools.combinations(range(12), size))
    return np.array(ways, np.int64).reshape(len(ways), size)


def every_discard(hand: int, sizes: range) -> Ints:
    """The masks of all legal discards."""
    cards = np.array([1 << bit for bit in range(32) if (hand >> bit) & 1], np.int64)
    return np.concatenate([cards[_choices(size)].sum(axis=1) for size in reversed(sizes)])


class Trial:
    """Values discards from one hand. Each call uses deals that no earlier call has."""

    def __init__(
        self, exchange: Exchange, stakes: Stakes, turn: Discarder, seed: int, workers: Workers
    ) -> None:
        self._exchange, self._stakes, self._turn, self._workers = exchange, stakes, turn, workers
        self._seed, self._calls, self._table = seed, 0, tablebase()

    def values(
        self, discards: Ints, count: int, exact: bool = True, chances: bool = False
    ) -> tuple[Floats, Floats]:
        """The player's payoffs by deal and discard, and if asked for, his `CHANCES` by discard.

        With `exact`, a pique in reach is searched, where the deal is played for points.
        """
        return self._values(self._stakes, discards, count, exact, chances)

    def _values(
        self, stakes: Stakes, discards: Ints, count: int, exact: bool, chances: bool
    ) -> tuple[Floats, Floats]:
        self._calls += 1
        values = np.zeros((count, len(discards)), np.float32)
        # A bit for each number of cards that some discard takes.
        counts = sum({1 << int(cards).bit_count() for cards in discards})
        batch = min(_BATCH, -(-count // 2))
        table, turn = self._table, self._turn

        def run(start: int) -> Ints:
            part = values[start : start + batch]
            deals, tally = new_deals(len(part)), np.zeros((len(discards), len(CHANCES)), np.int64)
            rng = new_rng(self._seed, self._calls, start)
            deal_out(self._exchange, self._turn, counts, rng, deals)
            estimate_draws(table, stakes, turn, discards, deals, part)
            if exact and self._stakes.kind == FOR_POINTS:
                settle_piques(table, stakes, new_memo(), turn, discards, deals, part)
            if chances:
                count_chances(self._table, self._turn, discards, deals, tally)
            return tally

        tallies = self._workers.map(run, range(0, count, batch))
        return values.astype(np.float64), np.sum(tallies, axis=0) / count

    def counts(self, discards: Ints, count: int) -> Floats:
        """The last call of `values` again, with Elder's payoffs under the `counting_stakes`."""
        counting = Trial(self._exchange, counting_stakes(), self._turn, self._seed, self._workers)
        counting._calls = self._calls - 1
        return counting.values(discards, count)[0] * (-1 if self._turn.elder_took else 1)

    def best(self, sizes: range, effort: float, kept: int = 0, rounds: int = ALL_ROUNDS) -> Ints:
        """The best few that spare the cards `kept`, best first. Fewer `rounds` leave more.

        The last round of all searches piques.
        """
        discards = every_discard(self._turn.hand, sizes)
        discards = np.extract((discards & kept) == 0, discards)
        sums, stakes = np.zeros(len(discards)), self._stakes
        if any(stakes.needs):
            stakes = stakes._replace(payoffs=stakes.payoffs + _TIE_BREAK * point_stakes().payoffs)
        for number, (deals, lasting) in enumerate(_ROUNDS[:rounds], 1):
            more = _AU_CENT_FACTOR if any(stakes.needs) and number > ALL_ROUNDS - 3 else 1
            count = math.ceil(deals * more * effort)
            last = number == ALL_ROUNDS
            values, _ = self._values(stakes, discards, count, last and effort >= 1, chances=False)
            sums += values.sum(axis=0)
            order = np.argsort(-sums, kind="stable")[:lasting]
            discards, sums = discards[order], sums[order]
        return discards
