"""Advice in any phase of Normand or Voleur, from one seat's view."""

import itertools
from dataclasses import dataclass, field

from cardsolve._core.chance import STANDARD_ERRORS_AT_95
from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice import options as two_hand
from cardsolve.piquet._advice.options import Option
from cardsolve.piquet._advice.settings import checked_effort
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._several.advice.beliefs import whereabouts
from cardsolve.piquet._several.advice.weighing import Weighed, plan_for, weigh
from cardsolve.piquet._several.rules.count import totals_text
from cardsolve.piquet._several.rules.form import FORMS, NORMAND, VOLEUR
from cardsolve.piquet._several.rules.tricks import on_the_table
from cardsolve.piquet._several.rules.view import View, checked_turn

UNITS = {
    NORMAND.name: "points in the deal, less the mean of the other two",
    VOLEUR.name: "the side's points in the deal, less the other side's",
}
_MOST_ROWS = 10


@public
@shown
@dataclass(frozen=True, repr=False)
class Advice(two_hand.Advice):
    """What to do in one position of Normand or Voleur. `print` shows it as the command does.

    It is a `piquet.Advice`, with a few more parts. No action is mixed.

    Attributes:
        phase: As in a `View`.
        options: Every legal action, the advised one first.
        unit: Of their values.
        note: How they were found, and what that assumes.
        hands: How many different deals were tried.
        opponent: For each card that an opponent may hold, the chance that one does.
        description: Who is to do what, in words.
        seat: Who is advised, by name.
        method: "averaging" in Voleur, and "sampled" in Normand.
        exploitability: None, as this is no equilibrium.
        prospects: None, as there is no Rubicon partie.
        form: "normand" or "voleur".
        holders: For each other seat, the chance that he holds each card that is not yet seen.
        loss_errors: For each action, half the width of the 95% interval of what it loses beside
            the best. Both are tried in the same deals, so this is often far below `errors`.

    Examples:
        >>> from cardsolve.piquet import several
        >>> hands = "A.A.AQ.AQJT", "KQJT..JT98.", ".KQJ.K7.K98", "987.T987..7"
        >>> advice = several.advise(several.Deal.of("voleur", hands).after("pass").view())
        >>> advice.best, advice.values[advice.best] > advice.values["nothing"]
        ('AC QC JC TC', True)
    """

    form: str = ""
    holders: dict[str, dict[str, float]] = field(default_factory=dict)
    loss_errors: dict[str, float] = field(default_factory=dict)

    @property
    def errors(self) -> dict[str, float]:
        """Half the width of each value's 95% interval. It covers the sampling, and nothing else."""
        return {option.action: STANDARD_ERRORS_AT_95 * option.stderr for option in self.options}

    def _blocks(self) -> list[Block]:
        most, errors = self.options[0].value, self.errors
        rows = [
            [
                action,
                f"{value:z.2f} ± {errors[action]:.2f}",
                f"{most - value:.2f} ± {self.loss_errors[action]:.2f}" if at else "",
                f"{worst:z.0f} to {top:z.0f}",
            ]
            for at, (action, value, _, worst, top, _) in enumerate(self.options[:_MOST_ROWS])
        ]
        blocks: list[Block] = [
            Prose(f"{self.description} Best: {self.best}."),
            Table(["Action", "Value", "Loses", "Range"], rows),
        ]
        if len(self.options) > _MOST_ROWS:
            blocks.append(Prose(f"These are the best {_MOST_ROWS} of {len(self.options)}."))
        if self.phase == PLAY:
            blocks += self._holder_blocks()
        return [*blocks, Prose(f"Values are {self.unit}, with 95% intervals. {self.note}")]

    def _holder_blocks(self) -> list[Block]:
        rows = []
        unseen = next(iter(self.holders.values()), {})
        for _, suit in itertools.groupby(unseen, key=lambda card: card[1]):
            cards = list(suit)
            rows += [[""], ["", *cards]]
            for seat, chances in self.holders.items():
                rows.append([seat.title(), *(f"{chances[card]:.0%}" for card in cards)])
        if not rows:
            return []
        width = max(map(len, rows))
        header, *rest = ([*row, *[""] * (width - len(row))] for row in rows[1:])
        return [Prose("The chance that each player holds each card:"), Table(header, rest)]


def _description(view: View) -> str:
    form = FORMS[view.form]
    table = " ".join(on_the_table(form, view.played))
    tasks = {
        BLANCHE: "speak of carte blanche",
        EXCHANGE: "discard",
        PLAY: f"play to {table}" if table else "lead",
    }
    task = tasks.get(view.phase, f"declare his {view.phase}")
    text = (
        f"{form.title}. {form.seat_names[view.seat]} holds {' '.join(view.hand)}, and is to {task}."
    )
    if view.standing:
        text += f" The game stood at {totals_text(form, view.standing)}."
    return text


def _note(view: View, deals: int) -> str:
    searched = plan_for(view).searched
    if view.form == VOLEUR.name:
        play = "all four then play their best with the hands face up"
    elif len(view.hand) <= searched:
        play = "each then plays for himself with the hands face up"
    else:
        play = "all three then play by rules of thumb"
        if searched:
            play += f", and the last {searched} tricks each for himself with the hands face up"
    sample = "the one deal drawn that fits" if deals == 1 else f"{deals:,} deals that fit"
    sentences = [
        f"Each is a mean over {sample} what is known.",
        f"It assumes that the others seldom sink, and that {play}.",
        "This is not an equilibrium.",
    ]
    if view.phase in (BLANCHE, *CLASSES) and len(view.actions) > 1:
        sentences.append("What a sinking would hide is given no worth.")
    if view.standing:
        won = 100 * (len(view.standing) - 1)
        sentences.append(
            f"A deal that ends the game is valued as if it left the winner {won} ahead in the "
            "game, and a loser 100 behind."
        )
    return " ".join(sentences)


def _advice(view: View, weighed: Weighed) -> Advice:
    form, values = FORMS[view.form], weighed.values
    figures = weighed.mean(values), weighed.stderr(values), values.min(axis=0), values.max(axis=0)
    options = list(map(Option, weighed.actions, *(column.tolist() for column in figures)))
    best = max(range(len(options)), key=lambda at: options[at].value)
    loss_errors = STANDARD_ERRORS_AT_95 * weighed.stderr(values[:, [best]] - values)

    holders = whereabouts(view, weighed.beliefs)
    opponents = [held for seat, held in holders.items() if form.opposed(seat, view.seat)]
    opposed = {card: round(sum(held[card] for held in opponents), 8) for card in opponents[0]}
    return Advice(
        phase=view.phase,
        options=tuple(sorted(options, key=lambda option: -option.value)),
        unit=UNITS[form.name],
        note=_note(view, len(values)),
        hands=len(values),
        opponent={card: chance for card, chance in opposed.items() if chance},
        description=_description(view),
        seat=form.seat_names[view.seat].lower(),
        method="averaging" if form is VOLEUR else "sampled",
        form=form.name,
        holders={form.seat_names[seat].lower(): held for seat, held in holders.items()},
        loss_errors=dict(zip(weighed.actions, loss_errors.tolist(), strict=True)),
    )


@public
def advise(view: View, *, effort: float = 1.0, seed: int = 0, threads: int | None = None) -> Advice:
    """Advise the seat to act, in any phase of Normand or Voleur.

    Every legal action is tried in the same deals, drawn from those that fit what the seat knows.
    The advice is for the deal's points, and in a game it also counts out. It is not an equilibrium.

    Args:
        view: That seat's `View`.
        effort: Scales the number of deals tried.
        seed: For drawing them.
        threads: By default, one a core. The result does not depend on it.

    Returns:
        Every legal action, with its value.

    Raises:
        InputError: If it is not that seat's turn, or no hands fit the view.

    Examples:
        >>> from cardsolve.piquet import several
        >>> hands = "T987.T987.T9.", "QJ.QJ.J87.JT9", "AK.AK.AKQ.A87"
        >>> deal = several.Deal.of("normand", hands).after("pass").after("pass").after("pass")
        >>> advice = several.advise(deal.view())
        >>> advice.best, len(advice.values)
        ('8C 7C', 56)
    """
    view, effort, seed = checked_turn(view), checked_effort(effort), whole_number("seed", seed, 0)
    with Workers(threads) as workers:
        return _advice(view, weigh(view, effort, seed, workers))
