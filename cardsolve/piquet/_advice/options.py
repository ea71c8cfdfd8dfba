"""The results of advice, how they are shown, and the means and errors that go into them."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._core.chance import STANDARD_ERRORS_AT_95, RandomSource, sample_from
from cardsolve._core.display import Block, Lines, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve.piquet._blueprint.equity import HOW_ESTIMATED
from cardsolve.piquet._open.stakes import GAME_UNIT
from cardsolve.piquet._rules.actions import discard_text
from cardsolve.piquet._rules.forms import EXCHANGE, PLAY
from cardsolve.piquet._rules.pack import Cards

_CHOSEN_APART = (
    "The first is advised: it did best in a larger search, and another can show more here by luck."
)

Prospects = dict[str, dict[str, float]]  # By action and figure.

PARTIE_CHANCES = "win", "rubicon", "rubiconed"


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
        header = ["Action", "Value", "Range"]
        rows = [
            [each.action, f"{each.value:.2f} ± {each.stderr:.2f}", range_text(each)]
            for each in self.options
        ]
        if self.options[0].probability is not None:
            header.append("Play" if self.phase == PLAY else "Table")
            for row, option in zip(rows, self.options, strict=True):
                row.append(f"{option.probability or 0:.0%}")
        blocks: list[Block] = [Prose(self.description), Table(header, rows)]
        blocks += prospect_blocks("Action", self.prospects)
        if self.opponent:
            title = f"The chance that he holds each card, over {self.hands:,} possible hands:"
            lines = [
                "  ".join(f"{card} {self.opponent[card]:4.0%}" for card in suit)
                for suit in by_suit(self.opponent)
            ]
            blocks.append(Lines([title, *lines]))
        method = f"Values are {self.unit}, with standard errors. {self.note}"
        if self.phase == EXCHANGE and max(self.values.values()) > self.options[0].value:
            method += f" {_CHOSEN_APART}"
        return [*blocks, Prose(method)]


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
        )
        if self.unit == GAME_UNIT:
            method += f" {HOW_ESTIMATED}"
        if any(each.loss < 0 for each in self.options):
            method += f" {_CHOSEN_APART}"
        header = ["Discard", "Value", "Loss", *map(str.title, self.options[0].chances)]
        blocks += [Table(header, rows), Prose(method), *prospect_blocks("Discard", self.prospects)]
        rivals = (each.discard for each in self._listed() if each.close)
        if close := [
            f"  {discard_text(cards)}" for cards in dict.fromkeys(rivals) if cards != self.best
        ]:
            blocks.append(Lines(["These cannot be told apart from the first:", *close]))
        return blocks


def range_text(option: Option) -> str:
    """An option's worst and most, as a table shows them."""
    return f"{option.worst:z.0f} to {option.most:z.0f}"


def by_suit(cards: Iterable[str]) -> list[list[str]]:
    """Cards that are in the order of the pack, in a list for each suit that they have."""
    return [list(suit) for _, suit in itertools.groupby(cards, key=lambda card: card[1])]


def prospect_blocks(heading: str, prospects: Prospects | None) -> list[Block]:
    """The table that follows the payments. Outside a partie there is none."""
    if not prospects:
        return []
    rows = [
        [
            action,
            *(f"{figures[name]:.0%}" for name in PARTIE_CHANCES),
            f"{figures['points']:.1f} ± {figures['points_stderr']:.1f}",
        ]
        for action, figures in prospects.items()
    ]
    error = max(figures["chance_stderr"] for figures in prospects.values())
    key = "These estimate your chances in the partie, and the points that you end this deal ahead."
    if error >= 0.0005:
        key += f" Each chance has a standard error of {error:.1%} at most."
    return [Table([heading, "Win", "Rubicon him", "Be rubiconed", "Points"], rows), Prose(key)]


def mix_of(options: Sequence[Option]) -> dict[str, float]:
    """How often to take each option. If the first is not the likeliest, it is always taken."""
    chances = {option.action: option.probability or 0.0 for option in options}
    best = options[0].action
    if chances[best] and math.isclose(chances[best], max(chances.values()), abs_tol=1e-6):
        return {action: chance / sum(chances.values()) for action, chance in chances.items()}
    return {action: float(action == best) for action in chances}


def standard_errors(values: Floats) -> Floats:
    """The standard error of each column's mean, over independent rows."""
    return np.asarray(values.std(axis=0) / np.sqrt(max(1, len(values) - 1)))


def weighted_mean(
    values: Floats, weights: Floats, size: float, decimals: int | None = None
) -> tuple[Floats, Floats]:
    """Each column's mean, and the variance of that if the rows are as good as `size` random ones.

    Rounding to some `decimals` makes means that are equal compare as equal.
    """

    def mean_of(rows: Floats) -> Floats:
        mean: Floats = np.einsum("r,rc->c", weights, rows)
        return mean if decimals is None else mean.round(decimals)

    means = mean_of(values)
    return means, mean_of((values - means) ** 2) / max(1, size - 1)


def options_from(
    actions: Sequence[str], means: Floats, variances: Floats, values: Floats
) -> list[Option]:
    """An option for each column of `values`, from its `weighted_mean`."""
    figures = means, np.sqrt(variances), values.min(axis=0), values.max(axis=0)
    return list(map(Option, actions, *(column.tolist() for column in figures)))


def by_value(options: Iterable[Option]) -> list[Option]:
    """Options by falling value. Equal ones keep their order."""
    return sorted(options, key=lambda option: -option.value)


def sampled_option(action: str, values: Floats, probability: float | None = None) -> Option:
    """An option from its values in independent deals."""
    figures = values.mean(), standard_errors(values), values.min(), values.max()
    value, stderr, worst, most = map(float, figures)
    return Option(action, value, stderr, worst, most, probability)
