"""A series of deals, in any form: the totals, and the passing of the deal to the left.

Players keep their numbers while the seats move. Player 0 is Elder in the first deal.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import Field, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from cardsolve._core.checks import instance_of
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats.stored import Storable
from cardsolve.piquet._rules.deals import AnyDeal
from cardsolve.piquet._rules.forms import ELDER, BaseRules, Form, options_of, read_seat

ItsDeal = TypeVar("ItsDeal", bound=AnyDeal)


@public
class BaseGame(Storable, ABC, Generic[ItsDeal]):
    """The deals that are played for one result, in any form of Piquet."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]  # Every subclass is a dataclass.
    _DEAL: type[ItsDeal]
    _NOUN: ClassVar[str]  # What messages call it.
    _options_of = options_of

    rules: BaseRules
    totals: tuple[int, ...]
    deals: int

    @classmethod
    @abstractmethod
    def _of(
        cls, form: Form, rules: Any, totals: Sequence[int] | None = None, deals: int = 0
    ) -> Self:
        """A game of this form. By default it is a new one."""

    @property
    @abstractmethod
    def _form(self) -> Form:
        """The form, with the options of `rules`."""

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    @abstractmethod
    def winner(self) -> int | None: ...

    @property
    @abstractmethod
    def standing(self) -> tuple[Any, ...]: ...

    @property
    def elder(self) -> int:
        """The player who is Elder in the next deal."""
        return self.player(ELDER)

    def player(self, seat: int | str) -> int:
        """Find who has a seat in the next deal.

        Args:
            seat: Its number from 0 for Elder, or its name.

        Returns:
            The player's number.

        Raises:
            InputError: If there is no such seat.
        """
        return (self.deals + read_seat(seat, self._form)) % self._form.seats

    def _places(self, deals: int) -> list[int]:
        """The place in `totals` of each side, Elder's first, after so many deals."""
        return [(deals + side) % len(self.totals) for side in range(len(self.totals))]

    @property
    def _totals_by_side(self) -> tuple[int, ...]:
        """The totals as the next deal sees them, Elder's first."""
        if self.over:
            raise InputError(f"the {self._NOUN} is over, so there is no next deal")
        return tuple(self.totals[place] for place in self._places(self.deals))

    def deal(self, rng: random.Random) -> ItsDeal:
        """Start the next deal.

        Args:
            rng: A `random.Random` or a NumPy generator, to shuffle with.

        Returns:
            The deal before any action, with the present standing.

        Raises:
            InputError: If there is no next deal.
        """
        return self._DEAL._shuffled(self._form, rng, self.rules, self.standing)

    def after(self, played: ItsDeal) -> Self:
        """Count a deal, and pass the deal to the next player.

        Args:
            played: The deal that `deal` started, played to its end.

        Returns:
            The state after it. This one is left as it was.

        Raises:
            InputError: If the deal is not over, or is not the next.
        """
        noun, form = self._NOUN, self._form
        if not instance_of(self._DEAL, played, f"a {noun} counts a {self._DEAL._NAME}").over:
            raise InputError("the deal is not over, so it cannot be counted")
        if (its := self._title(played._form)) != (own := self._title(form)):
            raise InputError(f"the deal is of {its}, and the {noun} of {own}")
        # With no target, a deal is counted in the same way whether or not it knows the standing.
        fitting = [self.standing] if form.target else [self.standing, None]
        if played.standing not in fitting:
            raise InputError(f"the deal is not this {noun}'s next, which is at {self.standing}")
        return self._counted(played.count.totals)

    @staticmethod
    def _title(form: Form) -> str:
        """The name of a form. Deals that must not be mixed in one game have different names."""
        return form.title

    def _counted(self, points: Sequence[int]) -> Self:
        """The state after a deal in which the sides, from Elder's, counted these points."""
        totals = list(self.totals)
        for place, counted in zip(self._places(self.deals), points, strict=True):
            totals[place] += counted
        return self._after_deal(tuple(totals))

    def _after_deal(self, totals: tuple[int, ...]) -> Self:
        """The state after a deal that leaves these totals."""
        return replace(self, totals=totals, deals=self.deals + 1)
