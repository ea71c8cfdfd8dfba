"""What a review is made of."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve._play.reviews import grouped, total_loss
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING, everything, pick_text
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY, TALON

_PHASES = BLANCHE, EXCHANGE, TALON, *CLASSES, PLAY
_LEAST_SHOWN = 0.005  # A loss that would be printed as 0.00.


@public
class Verdict(NamedTuple):
    """One decision in a record, as `review` judges it.

    Attributes:
        deal: The deal's number in its partie, or 1.
        player: His name in the record, or else "A" or "B". A is Elder in the odd deals.
        seat: "elder" or "younger".
        phase: As in a `View`.
        trick: In the play, its number. Else None.
        hand: The cards that he held.
        action: What he did.
        best: The advised action, or the likeliest of a mix.
        loss: What he gave up, in the review's unit. It is 0 for any action in the advised mix.
        stderr: Its standard error, from the deals or hands that were drawn by lot, and any search.

    Examples:
        >>> import pathlib
        >>> from cardsolve import piquet
        >>> lines = "elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", "elder discards: 8S 7S"
        >>> lines += "elder draws: TS AH", "elder sees: AD 9C KD"
        >>> _ = pathlib.Path("seat.txt").write_text("\\n".join(lines))
        >>> (verdict,) = piquet.review("seat.txt")
        >>> verdict.deal, verdict.seat, verdict.action
        (1, 'elder', '8S 7S')
    """

    deal: int
    player: str
    seat: str
    phase: str
    trick: int | None
    hand: str
    action: str
    best: str
    loss: float
    stderr: float


def _total(verdicts: Sequence[Verdict]) -> str:
    """What some decisions lost, with its standard error."""
    loss, stderr = total_loss(verdicts), math.hypot(*(each.stderr for each in verdicts))
    return f"{loss:.2f} ± {stderr:.2f}" if stderr >= _LEAST_SHOWN else f"{loss:.2f}"


def _short(action: str, verdict: Verdict) -> str:
    """An action for a narrow column."""
    if verdict.phase not in CLASSES or action == NOTHING:
        return action
    whole = everything(verdict.phase, tuple(verdict.hand.split()))
    return "all" if action == pick_text(whole) else action


def _step(verdict: Verdict) -> str:
    return f"trick {verdict.trick}" if verdict.trick else verdict.phase


@public
@shown
class Review(list[Verdict]):
    """A list of verdicts, in the order of play. `print` shows it as the command does.

    Attributes:
        unit: Of the losses: "points", in a partie "final payment", or au cent "percentage points of
            the chance of the game".

    Examples:
        >>> import pathlib
        >>> from cardsolve import piquet
        >>> lines = "elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", "elder discards: 8S 7S"
        >>> lines += "elder draws: TS AH", "elder sees: AD 9C KD"
        >>> _ = pathlib.Path("seat.txt").write_text("\\n".join(lines))
        >>> found = piquet.review("seat.txt")
        >>> found.phases == {"exchange": found.loss}, found.unit
        (True, 'points')
    """

    def __init__(
        self, verdicts: Iterable[Verdict] = (), in_partie: bool = False, au_cent: bool = False
    ) -> None:
        super().__init__(verdicts)
        self._in_partie, self.unit = in_partie, "final payment" if in_partie else "points"
        if au_cent:
            self.unit = "percentage points of the chance of the game"

    @property
    def loss(self) -> float:
        """What all the decisions lost."""
        return total_loss(self)

    @property
    def phases(self) -> dict[str, float]:
        """What was lost in each phase that had a decision."""
        return {phase: total_loss(group) for phase, group in grouped(self, _PHASES).items()}

    def _who(self, verdict: Verdict) -> str:
        """In a partie the players change seats, so they go by their names or letters."""
        return verdict.player if self._in_partie else verdict.seat.title()

    def _players(self) -> list[str]:
        """Who was judged, as the columns of the totals have them."""
        return sorted({self._who(each) for each in self})

    def _decisions(self) -> Table:
        rows = [
            [
                str(each.deal),
                each.seat.title() + f" ({each.player})" * self._in_partie,
                _step(each),
                _short(each.action, each),
                "" if each.best == each.action else _short(each.best, each),
                _total([each]) if each.loss >= _LEAST_SHOWN else "",
            ]
            for each in self
        ]
        return Table(["Deal", "Seat", "Decision", "Played", "Advised", "Lost"], rows)

    def _totals(self) -> Table:
        players = self._players()
        rows = [
            [phase, *(_total([v for v in group if self._who(v) == who]) for who in players)]
            for phase, group in (grouped(self, _PHASES) | {"in all": list(self)}).items()
        ]
        return Table(["Phase", *(f"{who} lost" for who in players)], rows)

    def _blocks(self) -> "list[Block]":
        key = (
            f"Losses are in {self.unit}, with standard errors, by what each seat could see. Where "
            "nothing is shown as lost, the action was as good as the advice."
        )
        worst = max(self, key=lambda verdict: verdict.loss, default=None)
        if worst and worst.loss >= _LEAST_SHOWN:
            key += (
                f" The costliest was {self._who(worst)}'s {worst.action} in deal {worst.deal} "
                f"({_step(worst)}), holding {worst.hand}; the advice was {worst.best}."
            )
        return [self._decisions(), self._totals(), Prose(key)]
