"""Mirrored matches of Piquet: of single deals in any form, and for two of games or parties."""

import logging
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardsolve._core.chance import seeded
from cardsolve._core.checks import true_or_false, whole_number
from cardsolve._core.display import Block, Prose, shown
from cardsolve._core.public import public
from cardsolve._core.workers import thread_count
from cardsolve._play import protocol
from cardsolve._play.matches import Leg, MirroredMatch, Payoffs, checked_players, estimate
from cardsolve._play.protocol import play_deal, play_next_deal
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._play.bots import Player, player
from cardsolve.piquet._rules.counts import lead_of
from cardsolve.piquet._rules.deals import AnyDeal
from cardsolve.piquet._rules.partie import Partie
from cardsolve.piquet._rules.two_hand import Deal, Rules, checked_rules

MOST_SHUFFLES = 1_000_000
POINTS_A_DEAL = "points a deal"
_WINS = {0: (100, -100), 1: (-100, 100)}  # By the winner, au cent.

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

    def _blocks(self) -> "list[Block]":
        return [Prose(self._sentence())]

    def _sentence(self, who: str = "The first player", whom: str = "the second") -> str:
        return (
            f"{who} gains {self.mean:.2f} {self.unit} on {whom} (95% interval {self.lower:.2f} to "
            f"{self.upper:.2f}; {self.pairs:,} mirrored pairs)."
        )


def deal_payoffs(deal: AnyDeal, by_side: Sequence[protocol.Player]) -> Payoffs:
    """Play a deal of any form for points. Each side is paid its lead over the others."""
    totals = play_deal(deal, [by_side[side] for side in deal._form.sides]).count.totals
    return [lead_of(totals, side) for side in range(len(totals))]


def run_match(played: MirroredMatch, threads: int | None, so_far: Callable[[], str]) -> None:
    """Play a match to its end. If Ctrl-C stops it, log its result `so_far`."""
    try:
        played.run(threads)
    except KeyboardInterrupt:
        if len(played.finished()) > 1:
            _log.warning("Stopped. %s", so_far())
        raise


def _one_deal(players: Sequence[Player], rng: random.Random, rules: Rules) -> Payoffs:
    return deal_payoffs(Deal.shuffled(rng, rules=rules), players)


def _one_game(players: Sequence[Player], rng: random.Random, rules: Rules) -> Payoffs:
    partie = Partie(rules)
    while not partie.finished:
        partie = play_next_deal(partie, players, rng)
    return _WINS[0 if partie.games[0] else 1]


def partie_payoffs(players: Sequence[Player], rng: random.Random, rules: Rules) -> Payoffs:
    """What each player is paid for a partie, or au cent 100 for a win. Player 0 is Elder first."""
    partie = Partie(rules)
    while not partie.over:
        partie = play_next_deal(partie, players, rng)
    if rules.target and partie.winner is not None:
        return _WINS[partie.winner]
    return partie.payment, -partie.payment


# By whether it is au cent, and whether parties are played: what one leg is, and its unit.
_MEASURES = {
    (False, False): (_one_deal, POINTS_A_DEAL),
    (False, True): (partie_payoffs, "payment a partie"),
    (True, False): (_one_game, "net wins in 100 games"),
    (True, True): (partie_payoffs, "net wins in 100 parties"),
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
    pairs, rules = whole_number("pairs", pairs, 2, MOST_SHUFFLES), checked_rules(rules)
    payoffs, unit = _MEASURES[bool(rules.target), true_or_false("parties", parties)]

    def play(by_side: Sequence[Player], leg: Leg) -> Payoffs:
        return payoffs(by_side, seeded(f"{seed} {leg.shuffle}"), rules)

    def result() -> MatchResult:
        return MatchResult(*estimate(gains := played.gains()), len(gains), unit)

    if thread_count(threads) > 1:
        tablebase()  # Here its progress can be shown.
    played = MirroredMatch(players, play, pairs)
    run_match(played, threads, lambda: result()._sentence())
    return result()
