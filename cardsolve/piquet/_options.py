"""What advice is made of."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cardsolve.piquet._bits import Floats


class Option(NamedTuple):
    """An action, with the adviser's value for the whole deal.

    Attributes:
        action: As `Deal.after` takes it.
        value: The mean over the hands or deals tried.
        stderr: Its standard error, which is 0 if every possible hand was tried.
        worst: The least over those hands or deals.
        most: The most.
        probability: In the declarations, how often the solved table takes it. Else None.
    """

    action: str
    value: float
    stderr: float
    worst: float
    most: float
    probability: float | None = None


@dataclass(frozen=True)
class Advice:
    """What to do in one position.

    Attributes:
        phase: As in a `View`.
        options: The actions weighed, the advised one first.
        unit: Of their values.
        note: How they were found.
        hands: How many opposing hands fit what is known, after the exchange.
        opponent: For each card that the opponent may hold, the chance that he does.
        description: The position and the calls in words, as they were understood.
    """

    phase: str
    options: tuple[Option, ...]
    unit: str
    note: str
    hands: int = 0
    opponent: dict[str, float] = field(default_factory=dict)
    description: str = ""

    @property
    def best(self) -> str:
        """The advised action."""
        return self.options[0].action


def standard_errors(values: Floats) -> Floats:
    """Of the mean of each column."""
    return np.asarray(values.std(axis=0) / np.sqrt(max(1, len(values) - 1)))


def sampled_option(action: str, values: Floats, probability: float | None = None) -> Option:
    """An option from its values in independent deals."""
    figures = values.mean(), standard_errors(values), values.min(), values.max()
    value, stderr, worst, most = map(float, figures)
    return Option(action, value, stderr, worst, most, probability)
