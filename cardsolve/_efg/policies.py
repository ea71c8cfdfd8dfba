"""Policies as users hold them: for each player, by information set, each action's probability."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from cardsolve._core.checks import check_probabilities, quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._efg.form import Labels
from cardsolve._efg.protocol import Action
from cardsolve._engine.arrays import Floats

Strategy = dict[str, dict[Action, float]]
Mixes = tuple[Mapping[Any, Any], Mapping[Any, Any]]  # As given, and not yet checked.


def strategies_of(labels: tuple[Labels, Labels], policy: Floats) -> tuple[Strategy, Strategy]:
    """Both players' probabilities, from an array of them end to end."""
    chances = iter(policy.tolist())
    first, second = (
        {known: {action: next(chances) for action in actions} for known, actions in own.items()}
        for own in labels
    )
    return first, second


def mixes_in(given: Any, expected: str) -> Mixes:
    """A mapping for each player, from such a pair or from one that serves both."""
    pair = (given, given) if isinstance(given, Mapping) else given
    if not isinstance(pair, tuple | list) or [isinstance(p, Mapping) for p in pair] != [True] * 2:
        raise InputError(f"{expected}, not {quoted(given)}")
    return pair[0], pair[1]


def distribution_in(mix: Any, player: int, information: str) -> Mapping[Any, Any]:
    """Probabilities by action, from a mapping or from a list of pairs, as OpenSpiel keeps them."""
    where = f"of player {player} at {information!r}"
    if isinstance(mix, list | tuple):
        pairs = mix
        with suppress(TypeError, ValueError):
            mix = dict(pairs)
        if len(mix) < len(pairs):
            raise InputError(f"an action is listed twice {where}: {quoted(pairs)}")
    if not isinstance(mix, Mapping):
        raise InputError(f"the policy gives no probabilities by action {where}")
    check_probabilities(list(mix.values()), where)
    return mix


def checked_mix(
    given: Any, player: int, information: str, actions: tuple[Action, ...]
) -> list[float]:
    """The probabilities of some actions, in their order. One that is left out has none."""
    mix = distribution_in(given, player, information)
    if illegal := [action for action in mix.keys() - actions if mix[action]]:
        raise InputError(
            f"{illegal[0]!r} is not among the actions of player {player} at {information!r}, "
            f"{quoted([*actions])}"
        )
    total = math.fsum(mix.values())
    return [float(mix.get(action, 0)) / total for action in actions]


def probabilities_in(mixes: Mixes, labels: tuple[Labels, Labels], player: int) -> Floats:
    """One player's probabilities by row, which must all be given."""
    rows = [1.0]
    for information, actions in labels[player].items():
        rows += checked_mix(mixes[player].get(information), player, information, actions)
    return np.array(rows)


def check_all_known(mixes: Mixes, labels: tuple[Labels, Labels]) -> None:
    """Refuse a mix for an information set that the game does not have."""
    shared = mixes[0] is mixes[1]
    for player, given in enumerate(mixes):
        known = labels[0] | labels[1] if shared else labels[player]
        for information in given:
            if information not in known:
                raise InputError(
                    f"{'the game' if shared else f'player {player}'} has no information set "
                    f"{quoted(information)}{suggestion(information, known)}"
                )
