"""Mirrored matches: each shuffle is played twice, with the players in opposite seats."""

import logging
import random
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from cardsolve._core.chance import seeded
from cardsolve._core.checks import true_or_false, whole_number
from cardsolve._core.display import Block, Prose, shown
from cardsolve._core.public import public
from cardsolve._core.workers import thread_count
from cardsolve._play.matches import Contest, Match, checked_players, margin_of
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._play.bots import Player, player
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.partie import Partie
from cardsolve.piquet._rules.rules import Rules, checked_rules

MOST_PAIRS = 1_000_000
_WINS = 100, -100  # Player 0's gain au cent, by the winner.

_log = logging.getLogger("cardsolve")


@public
@shown
class MatchResult(NamedTuple):
    """How the first player did in a match.

    Attributes:
        mean: What he gains on average.
        lower: The bottom of its 95% interval.
        upper: The top.
        pairs: How many mirrored pairs were played.
        unit: "points a deal" or "payment a partie". Au cent it is "net wins in 100 games", or in
            100 parties: those that he wins less those that he loses.

    Examples:
        >>> from cardsolve import piquet
        >>> found = piquet.match("rules", "random", pairs=20)
        >>> round(found.mean), found.unit
        (39, 'points a deal')
    """

    mean: float
    lower: float
    upper: float
    pairs: int
    unit: str

    def _sentence(self, who: str, whom: str) -> str:
        return (
            f"{who} gains {self.mean:.2f} {self.unit} on {whom} (95% interval {self.lower:.2f} to "
            f"{self.upper:.2f}; {self.pairs:,} mirrored pairs)."
        )

    def _blocks(self) -> "list[Block]":
        return [Prose(self._sentence("The first player", "the second"))]


def play_deal(deal: Deal, players: Sequence[Player]) -> Deal:
    """Play a deal to its end. Each player, Elder first, is given only his own view."""
    while not deal.over:
        deal = deal.after(players[deal.seat](deal.view()))
    return deal


def deal_gain(players: Sequence[Player], rng: random.Random, rules: Rules) -> int:
    """The points by which player 0, as Elder, is ahead after one deal."""
    count = play_deal(Deal.shuffled(rng, rules=rules), players).count
    return count.elder - count.younger


def _after_a_deal(partie: Partie, players: Sequence[Player], rng: random.Random) -> Partie:
    seated = players[partie.elder], players[1 - partie.elder]
    return partie.after(play_deal(partie.deal(rng), seated))


def partie_gain(players: Sequence[Player], rng: random.Random, rules: Rules) -> int:
    """What player 0, who is Elder first, is paid for one partie. Au cent it is 100 for a win."""
    partie = Partie(rules)
    while not partie.over:
        partie = _after_a_deal(partie, players, rng)
    return _WINS[partie.payment < 0] if rules.target else partie.payment


def game_gain(players: Sequence[Player], rng: random.Random, rules: Rules) -> int:
    """100 if player 0, who is Elder first, wins one game au cent, and else -100."""
    partie = Partie(rules)
    while not partie.finished:
        partie = _after_a_deal(partie, players, rng)
    return _WINS[partie.games[1] > 0]


# By whether it is au cent, and whether parties are played: what is measured, and its unit.
_MEASURES = {
    (False, False): (deal_gain, "points a deal"),
    (False, True): (partie_gain, "payment a partie"),
    (True, False): (game_gain, "net wins in 100 games"),
    (True, True): (partie_gain, "net wins in 100 parties"),
}


@public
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
    """Measure one player against another. Each shuffle is played from both sides.

    Args:
        first: Any function from a `View` to an action, or a name that `player` takes.
        second: Another.
        pairs: How many shuffles.
        parties: Play whole parties for the payment, not single deals for points. Au cent, play
            parties and not single games.
        seed: For the shuffles, and for players that are given by name.
        rules: The rule options.
        threads: More than 1, or None for one a core, needs players that threads can share.

    Returns:
        The first player's mean gain, with its 95% interval.

    Raises:
        InputError: If a player is neither, or gives an illegal action.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.match("rules", "random", pairs=20).lower > 0
        True
    """
    players = checked_players(first, second, player, seed)
    count, rules = whole_number("pairs", pairs, 2, MOST_PAIRS), checked_rules(rules)
    gain, unit = _MEASURES[bool(rules.target), true_or_false("parties", parties)]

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
