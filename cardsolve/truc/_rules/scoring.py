"""Games and rubbers: the scoring that joins rounds together."""

import random
from dataclasses import dataclass, field, replace
from typing import Self

from cardsolve._core.checks import instance_of, items_of, native, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats.stored import Storable
from cardsolve.truc._rules.round import Round
from cardsolve.truc._rules.rules import (
    Rules,
    Score,
    checked_rules,
    checked_seat,
    game_rules,
    options_of,
)

GAMES_TO_WIN = 2


def _credited(totals: Score, player: int, gain: int) -> Score:
    first, second = totals
    return (first + gain, second) if player == 0 else (first, second + gain)


def _checked_totals(name: str, totals: object) -> Score:
    both = items_of(totals, f"{name} must be two numbers, player 0's first", 2)
    first, second = (whole_number(f"each player's {name}", total, 0) for total in both)
    return first, second


@public
@dataclass(frozen=True)
class Game(Storable):
    """A game between players 0 and 1, who change seats after every round.

    Attributes:
        rules: The rule options.
        points: Each player's points.
        dealer: The player who deals the next round.

    Raises:
        InputError: If the points are not two whole numbers, or the dealer is not 0 or 1.

    Examples:
        >>> import random
        >>> from cardsolve import truc
        >>> game = truc.Game()
        >>> given_up = game.deal(random.Random(1)).after("concede")
        >>> game.after(given_up).points
        (0, 1)
    """

    rules: Rules = field(default_factory=Rules)
    points: Score = (0, 0)
    dealer: int = 1

    _NAME, _RULES, _options_of = "truc.Game", Rules, options_of

    def __post_init__(self) -> None:
        dealer = native(self.dealer)
        vars(self).update(
            rules=game_rules(checked_rules(self.rules)),
            points=_checked_totals("points", self.points),
            dealer=whole_number(
                "dealer", int(dealer) if isinstance(dealer, bool) else dealer, 0, 1
            ),
        )

    @property
    def score(self) -> Score:
        """The points as the next round sees them: the non-dealer's first."""
        return self.points[1 - self.dealer], self.points[self.dealer]

    @property
    def winner(self) -> int | None:
        """The player who has reached the target, if either has."""
        return next((who for who in (0, 1) if self.points[who] >= self.rules.target), None)

    @property
    def over(self) -> bool:
        """Whether the game is won."""
        return self.winner is not None

    def player(self, seat: int) -> int:
        """Find who sits where.

        Args:
            seat: 0 or "non-dealer"; 1 or "dealer".

        Returns:
            The player who has that seat in the next round.

        Raises:
            InputError: If there is no such seat.
        """
        return self.dealer if checked_seat(seat) else 1 - self.dealer

    def deal(self, rng: random.Random) -> Round:
        """Start the next round.

        Args:
            rng: A `random.Random` or a NumPy generator, to shuffle with.

        Returns:
            The round before any action.

        Raises:
            InputError: If the game is over.
        """
        return Round.shuffled(rng, self.score, self.rules)

    def after(self, played: Round) -> Self:
        """Score a round, and pass the deal.

        Args:
            played: The round that `deal` started, played to its end.

        Returns:
            The game after it.

        Raises:
            InputError: If the round is not over, or is not this game's next.
        """
        if not instance_of(Round, played, "a game scores a truc.Round").over:
            raise InputError("the round is not over, so it cannot be scored")
        if game_rules(played.rules) != self.rules:
            raise InputError(
                f"the round is not this game's next: it is under {played.rules}, and the game "
                f"under {self.rules}"
            )
        if played.score != self.score:
            raise InputError(f"the round is not this game's next, which is at {self.score}")
        points = self.points
        if played.winner is not None:
            points = _credited(points, self.player(played.winner), played.stake)
        return replace(self, points=points, dealer=1 - self.dealer)


@public
@dataclass(frozen=True)
class Rubber(Storable):
    """The best of three games. Player 1 deals first, and the first deal then alternates.

    Attributes:
        rules: The rule options.
        games: The games that each player has won.

    Raises:
        InputError: If the games are not two whole numbers.

    Examples:
        >>> from cardsolve import truc
        >>> rubber = truc.Rubber(games=(1, 0)).after(truc.Game(points=(12, 7)))
        >>> rubber.over, rubber.winner
        (True, 0)
    """

    rules: Rules = field(default_factory=Rules)
    games: Score = (0, 0)

    _NAME, _RULES, _options_of = "truc.Rubber", Rules, options_of

    def __post_init__(self) -> None:
        games = _checked_totals("games", self.games)
        vars(self).update(rules=game_rules(checked_rules(self.rules)), games=games)

    @property
    def winner(self) -> int | None:
        """The player who has won two games, if either has."""
        return next((who for who in (0, 1) if self.games[who] >= GAMES_TO_WIN), None)

    @property
    def over(self) -> bool:
        """Whether the rubber is won."""
        return self.winner is not None

    def next_game(self) -> Game:
        """Start the next game."""
        if self.winner is not None:
            raise InputError("the rubber is over")
        return Game(self.rules, dealer=1 - sum(self.games) % 2)

    def after(self, played: Game) -> Self:
        """Count a game.

        Args:
            played: A game that has a winner.

        Returns:
            The rubber after it.

        Raises:
            InputError: If the game is not over.
        """
        instance_of(Game, played, "a rubber counts a truc.Game")
        if played.winner is None:
            raise InputError("the game is not over, so it cannot be counted")
        return replace(self, games=_credited(self.games, played.winner, 1))


def rubber_chance(as_non_dealer: float, as_dealer: float) -> float:
    """The first non-dealer's chance of the rubber, from his chances of a game in either seat."""
    level = as_non_dealer * (1 - as_dealer) + (1 - as_non_dealer) * as_dealer
    return as_non_dealer * as_dealer + level * as_non_dealer
