"""How a user describes a game."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, runtime_checkable

Action = int | str


class Chance(NamedTuple):
    """Chance moves: the probability of each outcome, as a mapping or as a list of pairs."""

    outcomes: Mapping[Any, float | Fraction] | Sequence[tuple[Any, float | Fraction]]


class Decision(NamedTuple):
    """Player 0 or 1 moves.

    `information` is all that he knows, including what he did before. States that give a player the
    same text are one information set, and must offer the same actions.
    """

    player: int
    information: str
    actions: Sequence[Action]


class End(NamedTuple):
    """The game is over: player 0 gets `payoff`, and player 1 loses as much."""

    payoff: float | Fraction


Turn = Chance | Decision | End


@runtime_checkable
class Game(Protocol):
    """A finite two-player zero-sum game. A state may be any object."""

    def start(self) -> Any:
        """The first state."""

    def turn(self, state: Any, /) -> Turn:
        """What happens in a state."""

    def after(self, state: Any, move: Any, /) -> Any:
        """The state after an action or an outcome of chance. It must leave `state` unchanged."""


# One player's information sets, in the order of their rows, with the actions of each.
Labels = dict[str, tuple[Action, ...]]
