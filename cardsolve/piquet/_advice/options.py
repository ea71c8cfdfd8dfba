"""What advice is made of."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cardsolve._core.chance import RandomSource, sample_from
from cardsolve._core.display import Block, Lines, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve._engine.arrays import Floats
from cardsolve.piquet._advice.prospects import Prospects, prospect_blocks
from cardsolve.piquet._rules.rules import EXCHANGE, PLAY

CHOSEN_APART = (
    "The first is advised: it did best in a larger search, and another can show more here by luck."
)


@public
class Option(NamedTuple):
    """An action, with the adviser's value for the whole deal.

    Attributes:
        action: As `Deal.after` takes it.
        value: The mean over the hands or deals tried.
        stderr: Its standard error, which is 0 only if every hand was tried and no line left out.
        worst: The least over those hands or deals.
        most: The most.
        probability: How often the solved play takes a card, or the solved table a declaration. It
            is None in other phases, and for cards that are averaged.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> deal = piquet.Deal.of(elder, younger)
        >>> while deal.phase != "play":
        ...     deal = deal.after("all")
        >>> view = deal.view()  # Elder is to lead.
        >>> option = piquet.advise(view).options[0]
        >>> option.worst <= option.value <= option.most
        True
    """

    action: str
    value: float
    stderr: float
    worst: float
    most: float
    probability: float | None = None


@public
@shown
@dataclass(frozen=True)
class Advice:
    """What to do in one position. `print` shows it as the command does.

    Attributes:
        phase: As in a `View`.
        options: The actions weighed, the advised one first.
        unit: Of their values.
        note: How they were found.
        hands: How many opposing hands fit what is known, after the exchange.
        opponent: For each card that the opponent may hold, the chance that he does.
        description: The position and the calls in words, as they were understood.
        seat: Who is advised: "elder" or "younger".
        method: For a card: "exact" if the rest of the play was solved whole, "searched" if part of
            it was, or "averaging". Before the play it is "sampled".
        exploitability: That of the solve, in the same unit, if the method is "exact". Else None.
        prospects: In a partie, for each action: the adviser's chances to "win" it, to "rubicon"
            the opponent and to be "rubiconed", with the greatest "chance_stderr"; and the "points"
            that he ends this deal ahead, with their "points_stderr". Else None.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> deal = piquet.Deal.of(elder, younger)
        >>> while deal.phase != "play":
        ...     deal = deal.after("all")
        >>> view = deal.view()  # Elder is to lead.
        >>> advice = piquet.advise(view)
        >>> advice.method, round(sum(advice.probabilities.values())), advice.opponent["AC"] > 0
        ('searched', 1, True)
    """

    phase: str
    options: tuple[Option, ...]
    unit: str
    note: str
    hands: int = 0
    opponent: dict[str, float] = field(default_factory=dict)
    description: str = ""
    seat: str = ""
    method: str = ""
    exploitability: float | None = None
    prospects: "Prospects | None" = None

    @property
    def best(self) -> str:
        """The advised action. Where the advice is a mix, it is the likeliest."""
        return self.options[0].action

    @property
    def values(self) -> dict[str, float]:
        """The value of each action that was weighed."""
        return {option.action: option.value for option in self.options}

    @property
    def probabilities(self) -> dict[str, float]:
        """How often to take each of them.

        Cards are mixed as solved. A declaration is mixed as the solved table has it, unless the
        search has found something clearly better. Otherwise `best` is taken every time.
        """
        return mix_of(self.options)

    def sample(self, rng: "RandomSource") -> str:
        """Choose an action to play, at random with the advised probabilities.

        Args:
            rng: A `random.Random` or a NumPy generator.

        Returns:
            The action, as `Deal.after` takes it.

        Raises:
            InputError: If `rng` is neither.
        """
        return sample_from(self.probabilities, rng)

    def __repr__(self) -> str:
        value = f"{self.options[0].value:.2f} {self.unit}"
        return (
            f"<Advice in the {self.phase}: {self.best!r} of {len(self.options)} options, {value}>"
        )

    def _blocks(self) -> list[Block]:
        mixed = self.options[0].probability is not None
        rows = [
            [
                each.action,
                f"{each.value:.2f} ± {each.stderr:.2f}",
                f"{each.worst:z.0f} to {each.most:z.0f}",
            ]
            + [f"{each.probability or 0:.0%}"] * mixed
            for each in self.options
        ]
        header = ["Action", "Value", "Range", *["Play" if self.phase == PLAY else "Table"] * mixed]
        blocks: list[Block] = [Prose(self.description), Table(header, rows)]
        blocks += prospect_blocks("Action", self.prospects)
        if self.opponent:
            suits = itertools.groupby(self.opponent.items(), key=lambda each: each[0][1])
            lines = [
                "  ".join(f"{card} {chance:4.0%}" for card, chance in held) for _, held in suits
            ]
            title = f"The chance that he holds each card, over {self.hands:,} possible hands:"
            blocks.append(Lines([title, *lines]))
        method = f"Values are {self.unit}, with standard errors. {self.note}"
        if self.phase == EXCHANGE and max(self.values.values()) > self.options[0].value:
            method += f" {CHOSEN_APART}"
        return [*blocks, Prose(method)]


def mix_of(options: Sequence[Option]) -> dict[str, float]:
    """How often to take each option: by their probabilities, unless the first displaces them."""
    chances = {option.action: option.probability or 0.0 for option in options}
    best = options[0].action
    if chances[best] and math.isclose(chances[best], max(chances.values()), abs_tol=1e-6):
        return {action: chance / sum(chances.values()) for action, chance in chances.items()}
    return {action: float(action == best) for action in chances}


def standard_errors(values: Floats) -> Floats:
    """Of the mean of each column."""
    return np.asarray(values.std(axis=0) / np.sqrt(max(1, len(values) - 1)))


def sampled_option(action: str, values: Floats, probability: float | None = None) -> Option:
    """An option from its values in independent deals."""
    figures = values.mean(), standard_errors(values), values.min(), values.max()
    value, stderr, worst, most = map(float, figures)
    return Option(action, value, stderr, worst, most, probability)
