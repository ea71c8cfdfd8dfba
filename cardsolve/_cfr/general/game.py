"""The protocol by which a user describes a game, and the checks of what his game says."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from cardsolve._core.checks import check_probabilities, items_of, native, quoted
from cardsolve._core.errors import InputError
from cardsolve._core.public import public

Action = int | str
Hand = int | str

_NUMBER = int, float, np.number, np.bool_
_PAIRS = "a Chance takes a mapping of outcomes to probabilities, or a list of such pairs"
_ONLY_IF_PUBLIC = "only in a game that has `hands` and `weights`"


@public
class Chance(NamedTuple):
    """A turn at which chance moves, as when a card is dealt.

    Attributes:
        outcomes: The probability of each outcome, as a mapping or as a list of pairs. They must sum
            to 1. Fractions stay exact in a Gambit file. In a game that is given by its public tree,
            a probability may be an array by both players' hands.

    Examples:
        >>> from cardsolve import Chance
        >>> Chance({"heads": 0.5, "tails": 0.5}).outcomes["heads"]
        0.5
    """

    outcomes: Mapping[Any, Any] | Sequence[tuple[Any, Any]]


@public
class Decision(NamedTuple):
    """A turn at which a player moves.

    Attributes:
        player: 0 or 1.
        information: All that he knows, including what he did before. States that give him the same
            text are one information set, and must offer the same actions. In a game that is given
            by its public tree, it leaves out his hand.
        actions: What he may do, as different ints or strs. In such a game it may map each to the
            hands that it is open to: True for all, or else True or False for each of his hands.

    Examples:
        >>> from cardsolve import Decision
        >>> Decision(0, "I hold the king", ["check", "bet"]).actions
        ['check', 'bet']
    """

    player: int
    information: str
    actions: Sequence[Action] | Mapping[Any, Any]


@public
class End(NamedTuple):
    """The end of the game.

    Attributes:
        payoff: What player 0 gets. Player 1 loses as much.
        array: In a game that is given by its public tree, what to multiply the payoff by for each
            pair of hands. Player 0's hands are the rows. Ends may share one at no cost in memory.

    Examples:
        >>> from cardsolve import End
        >>> End(-2).payoff
        -2
    """

    payoff: float | Fraction
    array: Any = None


Turn = Chance | Decision | End


@public
@runtime_checkable
class Game(Protocol):
    """A finite two-player zero-sum game: any object with these three methods.

    A state may be any object. In the example, each player secretly shows heads or tails, and player
    0 wins if they match.

    A game that also has the attributes `hands` and `weights` is given by its public tree, which is
    far quicker to solve. `hands` is a list for each player, of the ints or strs that he may hold.
    `weights` is an array by both, in proportion to the chance that they are dealt together. Its
    states leave the hands out.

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


def is_public(game: object) -> bool:
    """Whether a `Game` is given by its public tree."""
    return hasattr(game, "hands") and hasattr(game, "weights")


def pairs_of(turn: Chance) -> list[Any]:
    """Each outcome, with whatever was given as its probability."""
    if isinstance(turn.outcomes, Mapping):
        return list(turn.outcomes.items())
    return [items_of(pair, _PAIRS, 2) for pair in items_of(turn.outcomes, _PAIRS)]


def outcomes_of(turn: Chance) -> list[tuple[Any, float | Fraction]]:
    """Each outcome that can happen, with its probability. Rounded ones are scaled to sum to 1."""
    pairs = pairs_of(turn)
    try:
        check_probabilities([chance for _, chance in pairs], "of a chance move")
    except InputError:
        if any(getattr(chance, "ndim", 0) == 2 for _, chance in pairs):
            raise InputError(f"a probability may be an array {_ONLY_IF_PUBLIC}") from None
        raise
    pairs = [(outcome, chance) for outcome, chance in pairs if chance]
    if all(isinstance(chance, int | Fraction) for _, chance in pairs):
        exact = sum(Fraction(chance) for _, chance in pairs)
        return pairs if exact == 1 else [(outcome, chance / exact) for outcome, chance in pairs]
    total = math.fsum(chance for _, chance in pairs)
    return [(outcome, float(chance) / total) for outcome, chance in pairs]


def payoff_of(turn: End) -> float:
    """The payoff as a float. Unlike `float`, `fsum` refuses text."""
    if turn.array is not None:
        raise InputError(f"an End may have an array {_ONLY_IF_PUBLIC}")
    try:
        return math.fsum((turn.payoff,))
    except (OverflowError, TypeError, ValueError):
        raise InputError(f"an End's payoff must be one number, not {quoted(turn.payoff)}") from None


def actions_of(turn: Decision) -> tuple[Action, ...]:
    """Check a whole decision, and return its actions as Python's own ints and strs."""
    player, information, listed = turn
    if not isinstance(player, _NUMBER) or player not in (0, 1):
        raise InputError(f"only players 0 and 1 may move, not player {quoted(player)}")
    if not isinstance(information, str):
        raise InputError(f"a Decision's information must be a str, not {quoted(information)}")
    try:
        actions = tuple(listed) if len(listed) else ()
    except TypeError:
        actions = ()
    if not (plain := set(map(type, actions)) <= {int, str}):
        actions = tuple(map(native, actions))
        plain = all(isinstance(action, int | str) for action in actions)
    if not actions or not plain or len(set(actions)) < len(actions):
        raise InputError(
            f"the actions at {information!r} must be one or more different ints or strs, "
            f"not {quoted(listed)}"
        )
    return actions


def not_a_turn(turn: object) -> InputError:
    """The error for a `turn` method that returns something else."""
    return InputError(f"a game's turn must give a Chance, a Decision or an End: {quoted(turn)}")


def moves_of(turn: Turn) -> list[Any]:
    """The outcomes or actions that lead on from a state."""
    if isinstance(turn, Chance):
        return [outcome for outcome, _ in outcomes_of(turn)]
    if isinstance(turn, Decision):
        actions_of(turn)
        return list(turn.actions)
    if not isinstance(turn, End):
        raise not_a_turn(turn)
    return []
