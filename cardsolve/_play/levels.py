"""Opponents who err as people do: by small losses more often than by large ones.

This is a quantal response (McKelvey and Palfrey 1995). Each game sets how careless each level is.
"""

import math
from collections.abc import Mapping

from cardsolve._core.checks import one_of

BEGINNER, CASUAL, STRONG, EXPERT = LEVELS = "beginner", "casual", "strong", "expert"


def checked_level(level: object) -> str:
    """A level that a caller passed."""
    return one_of("level", level, LEVELS)


def erring_mix(
    values: Mapping[str, float], blur: float, leanings: Mapping[str, float] | None = None
) -> dict[str, float]:
    """How often to take each action. Each `blur` that it loses makes it e times rarer.

    Among equals, actions are taken in proportion to their `leanings`, or else evenly.
    """
    most = max(values.values())
    weights = {
        action: math.exp((value - most) / blur) * (leanings[action] if leanings else 1)
        for action, value in values.items()
    }
    total = sum(weights.values())
    return {action: weight / total for action, weight in weights.items()}
