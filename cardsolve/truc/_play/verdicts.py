"""What a review is made of."""

from collections.abc import Iterable
from typing import NamedTuple

from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve._play.reviews import grouped, total_loss
from cardsolve.truc._rules.rules import PLACES, Score

_REDEAL, *_TRICKS = _PHASES = "redeal", "first trick", "second trick", "third trick"
_SOLVED_AGAIN = (
    "? marks a position off the equilibrium path. Where the opponent had slipped, it was solved "
    "again, assuming that he may hold anything, but most of all the hands that could gain by it."
)
_GUESSED = "? marks a position off the equilibrium path, where the loss is an estimate."


class VerdictItems(NamedTuple):
    """All that a verdict unpacks into. Programs rely on there being no more."""

    line: int
    score: Score
    seat: str
    hand: str
    history: str
    action: str
    probability: float
    best: str
    loss: float
    on_path: bool


VerdictItems.__module__ = "cardsolve.truc"  # So that `help` shows no private path.


@public
class Verdict(VerdictItems):
    """One decision in a record, as `review` judges it.

    Attributes:
        line: The line of the record.
        score: The round's, the non-dealer's first.
        seat: Who decided: "non-dealer" or "dealer".
        hand: The cards that he held.
        history: What had been done before.
        action: What he did.
        probability: How often the advice does that.
        best: The advice's likeliest action.
        loss: The win chance that he gave up, against following the advice.
        on_path: Whether the solution comes here. If not, the loss rests on what `advise`
            assumes of the opponent's hand.
        round: Which of the record's rounds it is, from 1. It is no item of the tuple.

    Examples:
        >>> import pathlib
        >>> from cardsolve import truc
        >>> _ = pathlib.Path("game.txt").write_text("10-8 | ? | 7 A 9 | K 9 concede")
        >>> (verdict,) = truc.review("game.txt")
        >>> verdict.round, verdict.action, verdict.best, round(verdict.loss, 3)
        (1, '9', 'reste', 0.091)
    """

    round: int | None = None

    @property
    def phase(self) -> str:
        """One of "redeal", "first trick", "second trick" and "third trick"."""
        if self.action in ("propose", "agree", "refuse"):
            return _REDEAL
        return _TRICKS[sum(word in PLACES for word in self.history.split()) // 2]


@public
@shown
class Review(list[Verdict]):
    """A list of verdicts, the costliest first. `print` shows it as the command does.

    Attributes:
        unit: Of the losses: "win chance".

    Examples:
        >>> import pathlib
        >>> from cardsolve import truc
        >>> _ = pathlib.Path("game.txt").write_text("10-8 | ? | 7 A 9 | K 9 concede")
        >>> found = truc.review("game.txt")
        >>> found.phases == {"first trick": found.loss}
        True
    """

    unit = "win chance"

    def __init__(self, verdicts: Iterable[Verdict] = (), resolved: bool = True) -> None:
        super().__init__(verdicts)
        self._resolved = resolved

    @property
    def loss(self) -> float:
        """What all the decisions lost."""
        return total_loss(self)

    @property
    def phases(self) -> dict[str, float]:
        """What was lost in each phase that had a decision."""
        return {phase: total_loss(group) for phase, group in grouped(self, _PHASES).items()}

    def _blocks(self) -> "list[Block]":
        header = "Lost Round Score Seat Hand History Played Advised Likeliest"
        decisions = [
            [
                f"{each.loss:.2%}{'?' * (not each.on_path)}",
                str(each.round),
                "{}-{}".format(*each.score),
                *(each.seat, each.hand, each.history, each.action),
                *(f"{each.probability:.0%}", each.best),
            ]
            for each in self
        ]
        totals = [
            [phase, str(len(group)), f"{total_loss(group):.2%}"]
            for phase, group in grouped(self, _PHASES).items()
        ]
        number = f"{len(self)} decision{'s' * (len(self) != 1)}"
        blocks: list[Block] = [
            Table(header.split(), decisions),
            Table(["Phase", "Decisions", "Lost"], totals),
            Prose(f"{number} lost {self.loss:.2%} of a game in all."),
        ]
        if not all(each.on_path for each in self):
            blocks.append(Prose(_SOLVED_AGAIN if self._resolved else _GUESSED))
        return blocks
