"""What advice is made of."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats
from cardsolve.piquet._rules.cards import (
    Cards,
)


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


class Discard(NamedTuple):
    """One discard, measured on deals that had no part in choosing it.

    Attributes:
        discard: The cards to throw.
        value: The player's, for the whole deal.
        stderr: Its standard error.
        loss: How far it falls below the advised discard, on the same deals.
        loss_stderr: The standard error of that, which is much smaller.
        chances: Of scoring the "point", "sequence" and "set", of winning the "cards", and of a
            "pique" or repique. Each has a standard error of at most 0.5 / sqrt(deals).
    """

    discard: Cards
    value: float
    stderr: float
    loss: float
    loss_stderr: float
    chances: dict[str, float]

    @property
    def close(self) -> bool:
        """Whether it cannot be shown to be worse than the advised discard, at 95%."""
        return self.loss <= 1.96 * self.loss_stderr


@dataclass(frozen=True)
class DiscardAdvice:
    """What to throw.

    Attributes:
        options: The best few discards, the advised one first.
        compared: The discard asked about, if one was.
        announce: With carte blanche, whether to announce it; the values assume so. Else None.
        unit: Of the values.
        deals: How many deals the figures are from.
        description: The position in words, as it was understood.
    """

    options: tuple[Discard, ...]
    compared: Discard | None
    announce: bool | None
    unit: str
    deals: int
    description: str = ""

    @property
    def best(self) -> Cards:
        """The advised discard."""
        return self.options[0].discard
