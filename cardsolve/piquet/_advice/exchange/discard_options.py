"""What advice on a discard is made of."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from cardsolve._core.chance import STANDARD_ERRORS_AT_95, RandomSource, sample_from
from cardsolve._core.display import Block, Lines, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve.piquet._advice.options import CHOSEN_APART
from cardsolve.piquet._advice.prospects import Prospects, prospect_blocks
from cardsolve.piquet._model.game_chances import HOW_ESTIMATED
from cardsolve.piquet._open.stakes import GAME_UNIT
from cardsolve.piquet._rules.cards import (
    Cards,
)
from cardsolve.piquet._rules.rules import discard_text


@public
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

    Examples:
        >>> from cardsolve import piquet
        >>> hand = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
        >>> mine = piquet.advise_discard(hand, compare="8S 7S 9H 7H 7C").compared
        >>> round(mine.loss), mine.close
        (14, False)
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
        return self.loss <= STANDARD_ERRORS_AT_95 * self.loss_stderr


@public
@shown
@dataclass(frozen=True)
class DiscardAdvice:
    """What to throw. `print` shows it as the command does.

    Attributes:
        options: The best few discards, the advised one first.
        compared: The discard asked about, if one was. Of several, the first.
        announce: With carte blanche, whether to announce it; the values assume so. Else None.
        unit: Of the values.
        deals: How many deals the figures are from.
        description: The position in words, as it was understood.
        seat: Who is advised: "elder" or "younger".
        prospects: In a partie, as in an `Advice`, for each discard of `values`. Else None.
        comparisons: Every discard asked about, in the order given.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.advise_discard("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C")
        <DiscardAdvice: '9H 7H JD 8D 7C', 15.5 points ahead in the deal>
    """

    options: tuple[Discard, ...]
    compared: Discard | None
    announce: bool | None
    unit: str
    deals: int
    description: str = ""
    seat: str = ""
    prospects: "Prospects | None" = None
    comparisons: tuple[Discard, ...] = ()

    @property
    def best(self) -> Cards:
        """The advised discard."""
        return self.options[0].discard

    @property
    def values(self) -> dict[str, float]:
        """The value of each discard listed, by its cards as one text."""
        return {discard_text(each.discard): each.value for each in self._listed()}

    @property
    def probabilities(self) -> dict[str, float]:
        """How often to make each of them. Discards are not mixed, so `best` has it all."""
        return {cards: float(cards == discard_text(self.best)) for cards in self.values}

    def sample(self, rng: "RandomSource") -> str:
        """Choose a discard to make, which is always the advised one.

        Args:
            rng: A `random.Random` or a NumPy generator.

        Returns:
            Its cards, as the text that `Deal.after` takes.

        Raises:
            InputError: If `rng` is neither.
        """
        return sample_from(self.probabilities, rng)

    def __repr__(self) -> str:
        value = f"{self.options[0].value:.1f} {self.unit}"
        return f"<DiscardAdvice: {discard_text(self.best)!r}, {value}>"

    def _listed(self) -> list[Discard]:
        # Stored advice may have `compared` alone.
        return [*self.options, *(self.comparisons or filter(None, [self.compared]))]

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [Prose(self.description)]
        if self.announce is not None:
            word = "Announce carte blanche." if self.announce else "Keep carte blanche quiet."
            blocks.append(Prose(word))
        rows = [
            [
                discard_text(each.discard) + (" (yours)" if place >= len(self.options) else ""),
                f"{each.value:.1f} ± {each.stderr:.1f}",
                f"{each.loss:.2f} ± {each.loss_stderr:.2f}" if each.loss_stderr else "",
                *(f"{chance:.0%}" for chance in each.chances.values()),
            ]
            for place, each in enumerate(self._listed())
        ]
        method = (
            f"Values are {self.unit}, with standard errors, over {self.deals:,} deals that had no "
            f"part in the choice. Each chance has an error of {0.5 / math.sqrt(self.deals):.1%} at "
            "most; Pique includes repique."
        ) + f" {HOW_ESTIMATED}" * (self.unit == GAME_UNIT)
        if any(each.loss < 0 for each in self.options):
            method += f" {CHOSEN_APART}"
        header = ["Discard", "Value", "Loss", *map(str.title, self.options[0].chances)]
        blocks += [Table(header, rows), Prose(method), *prospect_blocks("Discard", self.prospects)]
        rivals = (each.discard for each in self._listed() if each.close)
        if close := [
            f"  {discard_text(cards)}" for cards in dict.fromkeys(rivals) if cards != self.best
        ]:
            blocks.append(Lines(["These cannot be told apart from the first:", *close]))
        return blocks
