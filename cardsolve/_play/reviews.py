"""A review, for any game: a verdict on each decision in a record, and their totals."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Protocol, TypeVar

from cardsolve._core.public import public


class Verdict(Protocol):
    """One decision."""

    @property
    def phase(self) -> str:
        """The part of the deal in which it was made."""

    @property
    def loss(self) -> float:
        """What it gave up, beside the advice."""


VerdictT = TypeVar("VerdictT", bound=Verdict)


def total_loss(verdicts: Iterable[Verdict]) -> float:
    """What some decisions lost in all."""
    return sum((verdict.loss for verdict in verdicts), 0.0)


@public  # It is not exported, but `help` names it as the base of each game's `Review`.
class Verdicts(list[VerdictT]):
    """A list of verdicts, with what they lost in all and in each phase of the game."""

    _PHASES: ClassVar[Sequence[str]]  # The game's, in order.

    @property
    def loss(self) -> float:
        """What all the decisions lost."""
        return total_loss(self)

    @property
    def phases(self) -> dict[str, float]:
        """What was lost in each phase that had a decision."""
        return {phase: total_loss(group) for phase, group in self._by_phase().items()}

    def _by_phase(self) -> dict[str, list[VerdictT]]:
        groups = {phase: [each for each in self if each.phase == phase] for phase in self._PHASES}
        return {phase: group for phase, group in groups.items() if group}
