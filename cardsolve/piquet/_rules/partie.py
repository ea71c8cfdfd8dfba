"""A two-hand partie: six deals of Rubicon Piquet, or games au cent until a player has three."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from cardsolve._core.checks import items_of, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve.piquet._rules.forms import TWO_HAND, Form
from cardsolve.piquet._rules.games import BaseGame
from cardsolve.piquet._rules.standing import DEALS, EXTRA_DEALS, Standing, settle
from cardsolve.piquet._rules.two_hand import Deal, Rules, checked_rules, form_name

GAMES = 3  # They win a partie au cent.


def _checked_totals(totals: object) -> tuple[int, int]:
    given = items_of(totals, "totals must be two numbers, player 0's first", 2)
    first, second = (whole_number("a total", total, 0) for total in given)
    return first, second


def is_double(totals: tuple[int, int], target: int) -> bool:
    """Whether a game au cent that ends on these totals counts as two."""
    return 2 * min(totals) < target


def _games_won(finished: tuple[tuple[int, int], ...], target: int) -> tuple[int, int]:
    games = [0, 0]
    for totals in finished:
        games[totals.index(max(totals))] += 2 if is_double(totals, target) else 1
    return games[0], games[1]


@public
@dataclass(frozen=True)
class Partie(BaseGame[Deal]):
    """A partie between players 0 and 1. Player 0 is Elder in the first deal.

    It is six deals, or au cent it goes to the first player with three games.

    Attributes:
        rules: The rule options.
        totals: Each player's points. Au cent they are those of the game in hand.
        deals: How many deals have been played.
        finished: Au cent, both totals at the end of each earlier game.

    Raises:
        InputError: If the totals are not two whole numbers, or there are over eight deals. Au cent,
            if they do not fit the target.

    Examples:
        >>> from cardsolve import piquet
        >>> partie = piquet.Partie(totals=(130, 110), deals=6)
        >>> partie.over, partie.winner, partie.payment
        (True, 0, 120)
        >>> au_cent = piquet.Rules(target=100)
        >>> piquet.Partie(au_cent, (12, 30), deals=9, finished=[(104, 71), (45, 100)]).games
        (1, 2)
    """

    rules: Rules = field(default_factory=Rules)
    totals: tuple[int, int] = (0, 0)
    deals: int = 0
    finished: tuple[tuple[int, int], ...] = ()

    _NAME, _NOUN, _RULES, _DEAL = "piquet.Partie", "partie", Rules, Deal
    _OPTIONAL = ("finished",)

    def __post_init__(self) -> None:
        rules = checked_rules(self.rules)
        finished = items_of(self.finished, "finished must list the two totals of each game")
        vars(self).update(
            rules=rules,
            totals=_checked_totals(self.totals),
            deals=whole_number(
                "deals", self.deals, 0, None if rules.target else DEALS + EXTRA_DEALS
            ),
            finished=tuple(map(_checked_totals, finished)),
        )
        if rules.target:
            self._check_games(rules.target)
        elif finished:
            raise InputError("only a partie au cent is of games; give the rules a target")

    def _check_games(self, target: int) -> None:
        whole_number(f"in a game to {target}, a total", max(self.totals), 0, target - 1)
        for totals in self.finished:
            if not min(totals) < target <= max(totals):
                raise InputError(f"one player wins a game to {target}, so none ends on {totals}")
        if max(_games_won(self.finished[:-1], target)) >= GAMES:
            raise InputError(f"a partie ends when a player has {GAMES} games, so no more follow")

    @property
    def games(self) -> tuple[int, int]:
        """Au cent, each player's games. One is double if its loser has under half the target."""
        return _games_won(self.finished, self.rules.target) if self.rules.target else (0, 0)

    @property
    def deals_left(self) -> int | None:
        """Six deals make a partie, and two more follow if the totals are level. Au cent, None."""
        if self.rules.target:
            return None
        level = self.deals == DEALS and self.totals[0] == self.totals[1]
        length = DEALS + EXTRA_DEALS if level or self.deals > DEALS else DEALS
        return length - self.deals

    @property
    def over(self) -> bool:
        """Whether the last deal has been counted."""
        return max(self.games) >= GAMES if self.deals_left is None else self.deals_left <= 0

    @property
    def winner(self) -> int | None:
        """The player who has won, or None if the partie is drawn or still in play."""
        if not (self.over and self.payment):
            return None
        return 0 if self.payment > 0 else 1

    @property
    def standing(self) -> Standing:
        """The partie as the next deal sees it."""
        elder, younger = self._totals_by_side
        return Standing(elder, younger, self.deals_left)

    @property
    def payment(self) -> int:
        """What player 0 gains, or loses if negative. Au cent, his games less the other's."""
        if not self.over:
            raise InputError("the partie is not over, so it cannot be settled")
        return self.games[0] - self.games[1] if self.rules.target else settle(*self.totals)

    @property
    def _form(self) -> Form:
        return TWO_HAND.under(self.rules)

    @classmethod
    def _of(
        cls, form: Form, rules: Any, totals: Sequence[int] | None = None, deals: int = 0
    ) -> Self:
        return cls(rules, _checked_totals(totals or (0, 0)), deals)

    @staticmethod
    def _title(form: Form) -> str:
        return form_name(form)

    def _after_deal(self, totals: tuple[int, ...]) -> Self:
        """Au cent, a deal that wins a game is followed by a new one."""
        if self.rules.target and max(totals) >= self.rules.target:
            finished = (*self.finished, (totals[0], totals[1]))
            return replace(self, totals=(0, 0), deals=self.deals + 1, finished=finished)
        return super()._after_deal(totals)

    def _stored(self) -> dict[str, Any]:
        return super()._stored() | ({"finished": self.finished} if self.rules.target else {})
