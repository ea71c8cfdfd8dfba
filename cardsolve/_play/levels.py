"""Levels of opponent, who err as people do: by small losses more often than by large ones.

This is the logit quantal response of McKelvey and Palfrey (1995). Each game sets the temperature of
each level.
"""

import math
from collections.abc import Mapping

from cardsolve._core.checks import one_of

BEGINNER, CASUAL, STRONG, EXPERT = LEVELS = "beginner", "casual", "strong", "expert"


def checked_level(level: object) -> str:
    """A level that a caller passed."""
    return one_of("level", level, LEVELS)


def level_of(player: str) -> str:
    """The level of a named player. One that is not named for a level plays its best."""
    return player if player in LEVELS else EXPERT


def quantal_response(
    values: Mapping[str, float], temperature: float, prior: Mapping[str, float] | None = None
) -> dict[str, float]:
    """How often to take each action: a loss of one `temperature` makes it e times rarer.

    Actions of equal value are taken in proportion to their `prior` weights, or else evenly.
    """
    best = max(values.values())
    weights = {
        action: math.exp((value - best) / temperature) * (prior[action] if prior else 1)
        for action, value in values.items()
    }
    total = sum(weights.values())
    return {action: weight / total for action, weight in weights.items()}
