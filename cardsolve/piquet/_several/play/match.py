"""Matches of Normand and Voleur, in which each shuffle is played from every seat."""

import logging
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from cardsolve._core import progress
from cardsolve._core.chance import seeded
from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._play.matches import checked_players, margin_of
from cardsolve.piquet._several.play.bots import Player, player
from cardsolve.piquet._several.rules.count import lead_of
from cardsolve.piquet._several.rules.deal import Deal
from cardsolve.piquet._several.rules.form import FORMS, Form, Rules, checked_rules, form_named

MOST_DEALS = 1_000_000

Totals = tuple[int, ...]

_log = logging.getLogger("cardsolve")


@public
@shown
class Match(NamedTuple):
    """How the first player did in a match of Normand or Voleur.

    Attributes:
        form: "normand" or "voleur".
        mean: His mean lead: his side's points, less the mean of the other sides'.
        lower: The bottom of its 95% interval.
        upper: The top.
        deals: How many shuffles were played, each from every side.
        unit: "points a deal".
        seats: What each seat is worth, or in Voleur each side: its mean lead, whoever sat there.
        seat_errors: Half the width of the 95% interval of each.

    Examples:
        >>> from cardsolve.piquet import several
        >>> found = several.match("normand", "rules", "random", deals=20)
        >>> found.lower > 0, list(found.seats)
        (True, ['Elder', 'Middle', 'Dealer'])
    """

    form: str
    mean: float
    lower: float
    upper: float
    deals: int
    unit: str
    seats: dict[str, float]
    seat_errors: dict[str, float]

    def _sentence(self, who: str, whom: str) -> str:
        places = "by each side" if FORMS[self.form].has_partners else "from every seat"
        return (
            f"{who} gains {self.mean:z.2f} {self.unit} on {whom} (95% interval {self.lower:z.2f} "
            f"to {self.upper:z.2f}; {self.deals:,} shuffles, each played {places})."
        )

    def _seat_table(self) -> "Table":
        rows = [
            [seat, f"{worth:z.2f} ± {self.seat_errors[seat]:.2f}"]
            for seat, worth in self.seats.items()
        ]
        return Table(["Seat", f"Worth, in {self.unit}"], rows)

    def _blocks(self) -> "list[Block]":
        return [Prose(self._sentence("The first player", "the second")), self._seat_table()]


def play_deal(deal: Deal, players: Sequence[Player]) -> Deal:
    """Play a deal to its end. Each player, Elder first, is given only his own view."""
    while not deal.over:
        deal = deal.after(players[deal.seat](deal.view()))
    return deal


def _from_every_side(deal: Deal, first: Player, second: Player) -> list[Totals]:
    """The totals of one shuffle, with the first player on each side in turn."""
    form = FORMS[deal.form]
    return [
        play_deal(deal, [first if side == his else second for side in form.sides]).count.totals
        for his in range(len(form.side_names))
    ]


def _summary(form: Form, shuffles: list[list[Totals]]) -> Match:
    gains = [statistics.fmean(map(lead_of, plays, range(len(plays)))) for plays in shuffles]
    by_seat = {
        name: [statistics.fmean(lead_of(totals, side) for totals in plays) for plays in shuffles]
        for side, name in enumerate(form.side_names)
    }
    mean, margin = statistics.fmean(gains), margin_of(gains)
    return Match(
        form=form.name,
        mean=mean,
        lower=mean - margin,
        upper=mean + margin,
        deals=len(gains),
        unit="points a deal",
        seats={name: statistics.fmean(leads) for name, leads in by_seat.items()},
        seat_errors={name: margin_of(leads) for name, leads in by_seat.items()},
    )


@public
def match(
    form: str,
    first: Player | str,
    second: Player | str,
    *,
    deals: int = 200,
    seed: int = 0,
    rules: Rules | None = None,
    threads: int | None = 1,
) -> Match:
    """Measure one player against another. Each shuffle is played from every seat.

    In Voleur each player takes both seats of a side, and then of the other. In Normand the first
    takes each seat in turn, against two of the second.

    Args:
        form: "normand" or "voleur".
        first: Any function from a `View` to an action, or a name that `player` takes.
        second: Another.
        deals: How many shuffles.
        seed: For the shuffles, and for players that are given by name.
        rules: The rule options.
        threads: More than 1, or None for one a core, needs players that threads can share.

    Returns:
        The first player's mean gain with its 95% interval, and what each seat is worth.

    Raises:
        InputError: If a player is neither, or gives an illegal action.

    Examples:
        >>> from cardsolve.piquet import several
        >>> several.match("voleur", "rules", "random", deals=20).lower > 0
        True
    """
    game, seed = form_named(form), whole_number("seed", seed, 0)
    players = checked_players(first, second, player, seed)
    count, rules = whole_number("deals", deals, 2, MOST_DEALS), checked_rules(rules)
    finished: list[list[Totals]] = []

    def play(number: int) -> list[Totals]:
        deal = Deal.shuffled(game.name, seeded(f"{seed} {number}"), rules=rules)
        finished.append(plays := _from_every_side(deal, *players))
        progress.report("Match", len(finished) / count, f"{len(finished):,} of {count:,} shuffles")
        return plays

    try:
        with Workers(threads) as workers:
            return _summary(game, workers.map(play, range(count)))
    except KeyboardInterrupt:
        if len(finished) > 1:
            so_far = _summary(game, finished)
            _log.warning("Stopped. %s", so_far._sentence("The first player", "the second"))
        raise
