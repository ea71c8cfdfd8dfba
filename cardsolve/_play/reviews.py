"""What the reviews of both games share."""

from collections.abc import Iterable
from typing import Protocol, TypeVar


class Judged(Protocol):
    """One decision."""

    @property
    def phase(self) -> str:
        """The part of the deal in which it was made."""

    @property
    def loss(self) -> float:
        """What it gave up."""


Verdict = TypeVar("Verdict", bound=Judged)


def grouped(verdicts: Iterable[Verdict], phases: Iterable[str]) -> dict[str, list[Verdict]]:
    """The decisions of each of these phases that has any."""
    groups: dict[str, list[Verdict]] = {phase: [] for phase in phases}
    for verdict in verdicts:
        groups[verdict.phase].append(verdict)
    return {phase: group for phase, group in groups.items() if group}


def total_loss(verdicts: Iterable[Judged]) -> float:
    """What some decisions lost in all."""
    return sum((verdict.loss for verdict in verdicts), 0.0)
