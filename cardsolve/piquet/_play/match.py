"""Mirrored matches: each shuffle is played twice, with the players in opposite seats."""

import logging
import random
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from cardsolve._core.checks import seeded, true_or_false, whole_number
from cardsolve._core.matches import Contest, Match, checked_players, margin_of
from cardsolve._core.workers import thread_count
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._play.bots import Player, player
from cardsolve.piquet._rules.deal import Deal, Partie
from cardsolve.piquet._rules.view import Rules, checked_rules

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
    players = checked_players(first, second, player, seed)
    count, rules = whole_number("pairs", pairs, 2, MOST_PAIRS), checked_rules(rules)
    parties = true_or_false("parties", parties)
    gain, unit = (partie_gain, "payment a partie") if parties else (deal_gain, "points a deal")

    def play(seated: Sequence[Player], contest: Contest) -> float:
        rng = seeded(f"{seed} {contest.pair}")
        return -gain(seated[::-1], rng, rules) if contest.swapped else gain(seated, rng, rules)

    if thread_count(threads) > 1:
        tablebase()  # Here its progress can be shown.
    played = Match(players, count, play)
    try:
        played.run(threads)
    except KeyboardInterrupt:
        if len(gains := played.results()) > 1:
            _log.warning(
                "Stopped, with %.2f (%.2f to %.2f) over %d pairs, in %s.", *_summary(gains, unit)
            )
        raise
    return _summary(played.results(), unit)


def _summary(gains: list[float], unit: str) -> MatchResult:
    mean, margin = statistics.fmean(gains), margin_of(gains)
    return MatchResult(mean, mean - margin, mean + margin, len(gains), unit)
