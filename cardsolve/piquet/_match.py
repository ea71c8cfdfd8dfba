"""Mirrored matches: each shuffle is played twice, with the players in opposite seats."""

import logging
import math
import random
import statistics
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import NamedTuple

from cardsolve._core import progress
from cardsolve._core.checks import seeded, true_or_false, whole_number
from cardsolve._core.workers import Workers
from cardsolve.piquet._bots import Player, checked_player
from cardsolve.piquet._deal import Deal, Partie
from cardsolve.piquet._tablebase import tablebase
from cardsolve.piquet._view import Rules, View, checked_rules

MOST_PAIRS = 1_000_000

_log = logging.getLogger("cardsolve")


class MatchResult(NamedTuple):
    """What the first player gains on average, with a 95% interval, over so many mirrored pairs."""

    mean: float
    lower: float
    upper: float
    pairs: int
    unit: str


def play_deal(deal: Deal, players: Sequence[Player]) -> Deal:
    """Play a deal to its end. Each player, Elder first, is given only his own view."""
    while not deal.over:
        deal = deal.after(players[deal.seat](deal.view()))
    return deal


def deal_gain(players: Sequence[Player], rng: random.Random, rules: Rules) -> int:
    """The points by which player 0, as Elder, is ahead after one deal."""
    count = play_deal(Deal.shuffled(rng, rules=rules), players).count
    return count.elder - count.younger


def partie_gain(players: Sequence[Player], rng: random.Random, rules: Rules) -> int:
    """What player 0, who is Elder first, is paid for one partie."""
    partie = Partie(rules)
    while not partie.over:
        seated = players[partie.elder], players[1 - partie.elder]
        partie = partie.after(play_deal(partie.deal(rng), seated))
    return partie.payment


def match(
    first: Player | str,
    second: Player | str,
    *,
    pairs: int = 500,
    parties: bool = False,
    seed: int = 0,
    rules: Rules | None = None,
    threads: int | None = 1,
) -> MatchResult:
    """Measure one player against another.

    Args:
        first: Any function from a `View` to an action, or a name that `player` takes.
        second: Another.
        pairs: How many shuffles. Each is played from both sides.
        parties: Play whole parties for the payment, not single deals for points.
        seed: For the shuffles.
        rules: The rule options.
        threads: More than 1, or None for one a core, needs players that threads can share.
    """
    both = checked_player(first, f"first {seed}"), checked_player(second, f"second {seed}")
    parties = true_or_false("parties", parties)
    count, rules = whole_number("pairs", pairs, 2, MOST_PAIRS), checked_rules(rules)
    gains: list[float] = []
    stopped = threading.Event()

    def until_stopped(player: Player) -> Player:
        def act(view: View) -> str:
            if stopped.is_set():
                raise CancelledError
            return player(view)

        return act

    def pair(number: int) -> None:
        players, gain = tuple(map(until_stopped, both)), partie_gain if parties else deal_gain
        try:
            there, back = (
                gain(order, seeded(f"{seed} {number}"), rules) for order in (players, players[::-1])
            )
        except KeyboardInterrupt:
            stopped.set()
            raise
        gains.append((there - back) / 2)
        progress.report("Match", len(gains) / count, f"{len(gains):,} of {count:,} pairs")

    unit = "payment a partie" if parties else "points a deal"
    try:
        with Workers(threads) as workers:
            if workers.count > 1:
                tablebase()  # Here its progress can be shown.
            workers.map(pair, range(count))
    except KeyboardInterrupt:
        if len(gains) > 1:
            _log.warning(
                "Stopped, with %.2f (%.2f to %.2f) over %d pairs, in %s.", *_summary(gains, unit)
            )
        raise
    return _summary(gains, unit)


def _summary(gains: list[float], unit: str) -> MatchResult:
    mean, margin = statistics.fmean(gains), 1.96 * statistics.stdev(gains) / math.sqrt(len(gains))
    return MatchResult(mean, mean - margin, mean + margin, len(gains), unit)
