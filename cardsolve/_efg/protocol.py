"""How a user describes a game."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, runtime_checkable

from cardsolve._core.public import public

Action = int | str


@public
class Chance(NamedTuple):
    """A turn at which chance moves, as when a card is dealt.

    Attributes:
        outcomes: The probability of each outcome, as a mapping or as a list of pairs. They must sum
            to 1. Fractions stay exact in a Gambit file.

    Examples:
        >>> from cardsolve import Chance
        >>> Chance({"heads": 0.5, "tails": 0.5}).outcomes["heads"]
        0.5
    """

    outcomes: Mapping[Any, float | Fraction] | Sequence[tuple[Any, float | Fraction]]


@public
class Decision(NamedTuple):
    """A turn at which a player moves.

    Attributes:
        player: 0 or 1.
        information: All that he knows, including what he did before. States that give him the same
            text are one information set, and must offer the same actions.
        actions: What he may do, as different ints or strs.

    Examples:
        >>> from cardsolve import Decision
        >>> Decision(0, "I hold the king", ["check", "bet"]).actions
        ['check', 'bet']
    """

    player: int
    information: str
    actions: Sequence[Action]


@public
class End(NamedTuple):
    """The end of the game.

    Attributes:
        payoff: What player 0 gets. Player 1 loses as much.

    Examples:
        >>> from cardsolve import End
        >>> End(-2).payoff
        -2
    """

    payoff: float | Fraction


Turn = Chance | Decision | End


@public
@runtime_checkable
class Game(Protocol):
    """A finite two-player zero-sum game: any object with these three methods.

    A state may be any object. In the example, each player secretly shows heads or tails, and player
    0 wins if they match.

    Examples:
        >>> import cardsolve
        >>> class Pennies:
        ...     def start(self):
        ...         return ""
        ...     def turn(self, shown):
        ...         if len(shown) < 2:
        ...             return cardsolve.Decision(len(shown), "my turn", ["H", "T"])
        ...         return cardsolve.End(1 if shown[0] == shown[1] else -1)
        ...     def after(self, shown, side):
        ...         return shown + side
        >>> cardsolve.solve(Pennies()).policy()[0]
        {'my turn': {'H': 0.5, 'T': 0.5}}
    """

    def start(self) -> Any:
        """The first state."""

    def turn(self, state: Any, /) -> Turn:
        """What happens in a state.

        Args:
            state: One that `start` or `after` gave.

        Returns:
            A `Chance`, a `Decision` or an `End`.
        """

    def after(self, state: Any, move: Any, /) -> Any:
        """Move on from a state, which must be left unchanged.

        Args:
            state: One whose turn is a `Chance` or a `Decision`.
            move: One of its outcomes or actions.

        Returns:
            The next state.
        """
