"""Read what a user's game says of a state, whichever of the allowed forms it takes."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from cardsolve._core.checks import check_probabilities, items_of, native, quoted
from cardsolve._core.errors import InputError
from cardsolve._efg.protocol import Action, Chance, Decision, End, Turn

_NUMBER = int, float, np.number, np.bool_
_PAIRS = "a Chance takes a mapping of outcomes to probabilities, or a list of such pairs"


def outcomes_of(turn: Chance) -> list[tuple[Any, float | Fraction]]:
    """Each outcome that can happen, with its probability. Rounded ones are scaled to sum to 1."""
    if isinstance(turn.outcomes, Mapping):
        pairs: list[Any] = list(turn.outcomes.items())
    else:
        pairs = [items_of(pair, _PAIRS, 2) for pair in items_of(turn.outcomes, _PAIRS)]
    check_probabilities([share for _, share in pairs], "of a chance move")
    pairs = [(outcome, share) for outcome, share in pairs if share]
    if all(isinstance(share, int | Fraction) for _, share in pairs):
        exact = sum(Fraction(share) for _, share in pairs)
        return pairs if exact == 1 else [(outcome, share / exact) for outcome, share in pairs]
    total = math.fsum(share for _, share in pairs)
    return [(outcome, float(share) / total) for outcome, share in pairs]


def payoff_of(turn: End) -> float:
    """The payoff as a double, which is never read from text."""
    try:
        return math.fsum((turn.payoff,))
    except (OverflowError, TypeError, ValueError):
        raise InputError(f"an End's payoff must be one number, not {quoted(turn)}") from None


def actions_of(turn: Decision) -> tuple[Action, ...]:
    """The actions as Python's own ints and strs, once the whole decision is checked."""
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
    """The refusal of anything else that a game's `turn` gives."""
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
