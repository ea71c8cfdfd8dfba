"""A game of Normand or Voleur: deals until somebody counts out."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from cardsolve._core.checks import instance_of, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats import stored
from cardsolve.piquet._rules.counting_out import TARGET
from cardsolve.piquet._several.rules.deal import Deal
from cardsolve.piquet._several.rules.form import (
    FORMS,
    Rules,
    checked_rules,
    checked_totals,
    form_named,
)


@public
@dataclass(frozen=True)
class Game:
    """A game to 100. Players count from 0, who is Elder in the first deal; the deal passes left.

    In Voleur players 0 and 2 share the first total, and 1 and 3 the second.

    Attributes:
        form: "normand" or "voleur".
        rules: The rule options.
        totals: Each player's points, or each pair's. By default they are all 0.
        deals: How many deals have been played.

    Raises:
        InputError: If there is no such form, or not a whole number for each total.

    Examples:
        >>> from cardsolve.piquet import several
        >>> game = several.Game("normand", totals=(40, 95, 12), deals=4)
        >>> game.elder, game.standing
        (1, (95, 12, 40))
    """

    form: str
    rules: Rules = field(default_factory=Rules)
    totals: tuple[int, ...] = ()
    deals: int = 0

    def __post_init__(self) -> None:
        form = form_named(self.form)
        is_new = type(self.totals) is tuple and not self.totals
        vars(self).update(
            form=form.name,
            rules=checked_rules(self.rules),
            totals=checked_totals(
                form, [0] * len(form.side_names) if is_new else self.totals, None
            ),
            deals=whole_number("deals", self.deals, 0),
        )

    @property
    def elder(self) -> int:
        """The player who is Elder in the next deal."""
        return self.deals % FORMS[self.form].seats

    @property
    def over(self) -> bool:
        """Whether somebody has counted out."""
        return max(self.totals) >= TARGET

    @property
    def winner(self) -> int | None:
        """The player or pair that has won. Of equals it is the first to play in the last deal."""
        if not self.over:
            return None
        return max(self._by_side(self.deals - 1), key=self.totals.__getitem__)

    def _by_side(self, deals: int) -> list[int]:
        """The place in `totals` of each side, Elder's first, after so many deals."""
        return [(deals + side) % len(self.totals) for side in range(len(self.totals))]

    @property
    def standing(self) -> tuple[int, ...]:
        """The totals as the next deal sees them, Elder's first."""
        if self.over:
            raise InputError("the game is over, so there is no next deal")
        return tuple(self.totals[at] for at in self._by_side(self.deals))

    def deal(self, rng: random.Random) -> Deal:
        """Start the next deal.

        Args:
            rng: A `random.Random` or a NumPy generator, to shuffle with.

        Returns:
            The deal before any action, with the game's standing.

        Raises:
            InputError: If the game is over.
        """
        return Deal.shuffled(self.form, rng, rules=self.rules, standing=self.standing)

    def after(self, played: Deal) -> Self:
        """Count a deal, and pass the deal to the left.

        Args:
            played: The deal that `deal` started, played to its end.

        Returns:
            The game after it.

        Raises:
            InputError: If the deal is not over, or is not this game's next.
        """
        if not instance_of(Deal, played, "a game counts a piquet.several.Deal").over:
            raise InputError("the deal is not over, so it cannot be counted")
        if played.form != self.form:
            titles = FORMS[played.form].title, FORMS[self.form].title
            raise InputError("the deal is of {}, and the game of {}".format(*titles))
        if played.standing != self.standing:
            raise InputError(f"the deal is not this game's next, which is at {self.standing}")
        return self._counted(played.count.totals)

    def _counted(self, by_side: Sequence[int]) -> Self:
        totals = list(self.totals)
        for at, points in zip(self._by_side(self.deals), by_side, strict=True):
            totals[at] += points
        return replace(self, totals=tuple(totals), deals=self.deals + 1)

    def to_json(self) -> str:
        """The game as JSON text, which `from_json` reads in this and every later release."""
        return stored.to_json("piquet.several.Game", **vars(self) | {"rules": vars(self.rules)})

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
        with stored.from_json("piquet.several.Game", text) as fields:
            return stored.built(cls, fields, rules=Rules(**fields["rules"]))
