"""A partie: the deals that are played for one payment."""

import random
from dataclasses import dataclass, field, replace
from typing import Self

from cardsolve._core.checks import instance_of, items_of, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats import stored
from cardsolve.piquet._rules.count import settle
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.rules import (
    DEALS,
    EXTRA_DEALS,
    Rules,
    Standing,
    checked_rules,
)


@public
@dataclass(frozen=True)
class Partie:
    """A partie between players 0 and 1. Player 0 is Elder in the first deal.

    Attributes:
        rules: The rule options.
        totals: Each player's points.
        deals: How many deals have been played.

    Raises:
        InputError: If the totals are not two whole numbers, or there are over eight deals.

    Examples:
        >>> from cardsolve import piquet
        >>> partie = piquet.Partie(totals=(130, 110), deals=6)
        >>> partie.over, partie.winner, partie.payment
        (True, 0, 120)
    """

    rules: Rules = field(default_factory=Rules)
    totals: tuple[int, int] = (0, 0)
    deals: int = 0

    def __post_init__(self) -> None:
        totals = items_of(self.totals, "totals must be two numbers, player 0's first", 2)
        vars(self).update(
            rules=checked_rules(self.rules),
            totals=tuple(whole_number("a total", total, 0) for total in totals),
            deals=whole_number("deals", self.deals, 0, DEALS + EXTRA_DEALS),
        )

    @property
    def elder(self) -> int:
        """The player who is Elder in the next deal."""
        return self.deals % 2

    @property
    def deals_left(self) -> int:
        """Six deals make a partie, and two more follow if the totals are then level."""
        level = self.deals == DEALS and self.totals[0] == self.totals[1]
        return DEALS + EXTRA_DEALS * (level or self.deals > DEALS) - self.deals

    @property
    def over(self) -> bool:
        """Whether the last deal has been counted."""
        return self.deals_left <= 0

    @property
    def winner(self) -> int | None:
        """The player who has won, or None if the partie is drawn or still in play."""
        return int(self.payment < 0) if self.over and self.payment else None

    @property
    def standing(self) -> Standing:
        """The partie as the next deal sees it."""
        if self.over:
            raise InputError("the partie is over, so there is no next deal")
        return Standing(self.totals[self.elder], self.totals[1 - self.elder], self.deals_left)

    @property
    def payment(self) -> int:
        """What player 0 gains, or loses if negative."""
        if not self.over:
            raise InputError("the partie is not over, so it cannot be settled")
        return settle(*self.totals)

    def deal(self, rng: random.Random) -> Deal:
        """Start the next deal.

        Args:
            rng: A `random.Random` or a NumPy generator, to shuffle with.

        Returns:
            The deal before any action, with the partie's standing.

        Raises:
            InputError: If the partie is over.
        """
        return Deal.shuffled(rng, rules=self.rules, standing=self.standing)

    def after(self, played: Deal) -> Self:
        """Count a deal, and pass the deal to the other player.

        Args:
            played: The deal that `deal` started, played to its end.

        Returns:
            The partie after it.

        Raises:
            InputError: If the deal is not over, or is not this partie's next.
        """
        if not instance_of(Deal, played, "a partie counts a piquet.Deal").over:
            raise InputError("the deal is not over, so it cannot be counted")
        if played.standing not in (None, self.standing):
            raise InputError(f"the deal is not this partie's next, which is at {self.standing}")
        return self._counted(played.count.elder, played.count.younger)

    def _counted(self, *by_seat: int) -> Self:
        totals = self.totals[0] + by_seat[self.elder], self.totals[1] + by_seat[1 - self.elder]
        return replace(self, totals=totals, deals=self.deals + 1)

    def to_json(self) -> str:
        """The partie as JSON text, which `from_json` reads in this and every later release."""
        return stored.to_json("piquet.Partie", **vars(self) | {"rules": vars(self.rules)})

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Read what `to_json` wrote, in this or any earlier release.

        Args:
            text: The JSON, as text or already parsed.

        Returns:
            An object equal to the one that was stored.

        Raises:
            InputError: If it is of another kind, or breaks the rules.
        """
        with stored.from_json("piquet.Partie", text) as fields:
            return stored.built(cls, fields, rules=Rules(**fields["rules"]))
