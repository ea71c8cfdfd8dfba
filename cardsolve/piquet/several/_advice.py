"""`advise` for Normand and Voleur: try each action in the same deals, drawn from the beliefs."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._core.chance import STANDARD_ERRORS_AT_95
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice import options as two_hand
from cardsolve.piquet._advice.options import (
    by_suit,
    by_value,
    options_from,
    range_text,
    weighted_mean,
)
from cardsolve.piquet._advice.settings import checked_effort, checked_seed
from cardsolve.piquet._masks import declaration_made, mask_thrown
from cardsolve.piquet._rules.actions import ANNOUNCE
from cardsolve.piquet._rules.counts import BLANCHE_POINTS, totals_text
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, FORMS, NORMAND, PLAY, VOLEUR
from cardsolve.piquet._rules.pack import BIT, PACK, of_suit, rank_of, without
from cardsolve.piquet._rules.several import View, checked_turn
from cardsolve.piquet._rules.tricks import on_the_table
from cardsolve.piquet.several._beliefs import Beliefs, heard_in, holding_chances, sample_deals
from cardsolve.piquet.several._normand import play_normand
from cardsolve.piquet.several._position import (
    MOST_SEATS,
    TRIED,
    WORLD_COLUMNS,
    new_search_memory,
    stakes_of,
)
from cardsolve.piquet.several._sampling import BOTTOM, TOP, Constraint, Heard, declare
from cardsolve.piquet.several._voleur import solve_voleur

_FEWEST_DEALS = 4


class Budget(NamedTuple):
    """How much work a decision gets.

    Attributes:
        deals: How many are drawn, at an effort of 1.
        batch: How many make one thread's job.
        searched: How many of the last tricks are searched. Rules of thumb play those before.
    """

    deals: int
    batch: int
    searched: int


class Choice(NamedTuple):
    """All that an action changes. Actions that make the same choice are tried only once."""

    blanche: bool | None = None
    thrown: int = 0
    constraint: Constraint | None = None
    card: int = 0


class ActionValues(NamedTuple):
    """Every action's value in every deal that was drawn.

    Attributes:
        actions: Of equals, the earlier is to be preferred.
        values: By deal and action, the seat's lead at the end.
        beliefs: The deals.
    """

    actions: tuple[str, ...]
    values: Floats
    beliefs: Beliefs

    def mean_and_variance(self, values: Floats) -> tuple[Floats, Floats]:
        """Each column's mean over the deals, and the variance of that."""
        return weighted_mean(values, self.beliefs.chances, self.beliefs.size, decimals=9)

    def mean(self, values: Floats) -> Floats:
        """Each column's mean over the deals."""
        return self.mean_and_variance(values)[0]

    def stderr(self, values: Floats) -> Floats:
        """The standard error of that."""
        return np.sqrt(self.mean_and_variance(values)[1])

    @property
    def means(self) -> dict[str, float]:
        """Each action's value, best first."""
        pairs = zip(self.actions, self.mean(self.values).tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))


def budget_for(view: View) -> Budget:
    """The work for a view. It depends on nothing else, so that no advice depends on the clock."""
    if view.form == VOLEUR.name:
        return Budget(200 if len(view.hand) > 6 else 600, 25, VOLEUR.hand_size)
    if view.form != NORMAND.name:
        raise InputError(
            f"{view._form.title} has no search, so it has no advice, bot or review; the players "
            "'rules' and 'random' need none"
        )
    if view.phase == PLAY:
        return Budget(1600, 200, 4)
    return Budget(3000, 250, 0)


def _lowest_touching(view: View, card: str) -> str:
    """The lowest card in hand that plays the same as this one."""
    table = on_the_table(FORMS[view.form], view.played)
    gone = without(view.played + view.discards, table)
    for lower in without(of_suit(PACK, card[1]), gone):
        if rank_of(lower) < rank_of(card):
            if lower not in view.hand:
                break
            card = lower
    return card


def _choice(view: View, action: str) -> Choice:
    if view.phase == BLANCHE:
        return Choice(blanche=action == ANNOUNCE)
    if view.phase == EXCHANGE:
        return Choice(thrown=mask_thrown(action))
    if view.phase == PLAY:
        return Choice(card=1 << BIT[_lowest_touching(view, action)])
    return Choice(constraint=Constraint.of(declaration_made(CLASSES.index(view.phase), action)))


def _heard_after(view: View, heard: Heard, choice: Choice) -> Heard:
    constraints, blanche = heard.constraints.copy(), heard.blanche.copy()
    if choice.blanche is not None:
        blanche[view.seat] = BLANCHE_POINTS if choice.blanche else 0
    if choice.constraint is not None:
        constraints[view.seat, CLASSES.index(view.phase)] = choice.constraint
    return heard._replace(constraints=constraints, blanche=blanche)


def _worlds(view: View, heard: Heard, deals: Ints, choice: Choice) -> Ints:
    worlds = np.zeros((len(deals), WORLD_COLUMNS), np.int64)
    worlds[:, :MOST_SEATS], worlds[:, TRIED] = deals[:, :MOST_SEATS], choice.card
    worlds[:, view.seat] ^= choice.thrown
    for place in (TOP, BOTTOM)[: choice.thrown.bit_count()]:
        worlds[:, view.seat] |= deals[:, place]
    declare(stakes_of(FORMS[view.form], view.standing), _heard_after(view, heard, choice), worlds)
    return worlds


def values_in(
    view: View, heard: Heard, deals: Ints, choices: list[Choice], searched: int
) -> Floats:
    """The seat's lead at the end, by deal and choice."""
    form = FORMS[view.form]
    by_choice = [_worlds(view, heard, deals, choice) for choice in choices]
    worlds = np.stack(by_choice, axis=1).reshape(-1, WORLD_COLUMNS)
    # Most sinkings change nothing in most deals, so a world is often the same as the one before.
    is_new = np.append(True, (worlds[1:] != worlds[:-1]).any(axis=1))
    worlds, leads = worlds[is_new], np.zeros(is_new.sum(), np.int64)

    stakes = stakes_of(form, view.standing)
    played = np.array([1 << BIT[card] for card in view.played], np.int64)
    if form.has_partners:
        solve_voleur(stakes, new_search_memory(), played, worlds, form.sides[view.seat], leads)
    else:
        play_normand(stakes, new_search_memory(), played, worlds, view.seat, searched, leads)
    return np.asarray(leads[is_new.cumsum() - 1].reshape(len(deals), -1) / (stakes.sides - 1))


def _in_order_of_preference(view: View) -> tuple[str, ...]:
    """Lead high and follow low, where it makes no difference. Other actions start with the most."""
    if view.phase != PLAY:
        return view.actions
    is_lead = not on_the_table(FORMS[view.form], view.played)
    return tuple(sorted(view.actions, key=rank_of, reverse=is_lead))


def weigh(view: View, effort: float, seed: int, workers: Workers) -> ActionValues:
    """Weigh every legal action, in any phase."""
    budget, heard = budget_for(view), heard_in(view)
    beliefs = sample_deals(view, heard, max(_FEWEST_DEALS, math.ceil(budget.deals * effort)), seed)

    def tried(choices: list[Choice]) -> Floats:
        def run(start: int) -> Floats:
            deals = beliefs.deals[start : start + budget.batch]
            return values_in(view, heard, deals, choices, budget.searched)

        return np.concatenate(workers.map(run, range(0, len(beliefs.deals), budget.batch)))

    actions = _in_order_of_preference(view)
    choices = [_choice(view, action) for action in actions]
    if (view.form, view.phase, view.seat) == (NORMAND.name, BLANCHE, NORMAND.dealer):
        # He speaks before he draws, so he is given the discard that is best after his first word.
        exchange = replace(view, phase=EXCHANGE)
        throws = [_choice(exchange, action).thrown for action in exchange.actions]
        values = tried([choices[0]._replace(thrown=thrown) for thrown in throws])
        thrown = throws[np.einsum("d,da->a", beliefs.chances, values).argmax()]
        choices = [choice._replace(thrown=thrown) for choice in choices]
    distinct = sorted(set(choices))
    return ActionValues(actions, tried(distinct)[:, [*map(distinct.index, choices)]], beliefs)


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
        top, errors, loss_errors = self.options[0].value, self.errors, self.loss_errors
        rows = [
            [
                each.action,
                f"{each.value:z.2f} ± {errors[each.action]:.2f}",
                f"{top - each.value:.2f} ± {loss_errors[each.action]:.2f}" if at else "",
                range_text(each),
            ]
            for at, each in enumerate(self.options[:_MOST_ROWS])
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
        for cards in by_suit(unseen):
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
    searched = budget_for(view).searched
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


def _advice(view: View, weighed: ActionValues) -> Advice:
    form, values = FORMS[view.form], weighed.values
    options = options_from(weighed.actions, *weighed.mean_and_variance(values), values)
    best = max(range(len(options)), key=lambda at: options[at].value)
    loss_errors = STANDARD_ERRORS_AT_95 * weighed.stderr(values[:, [best]] - values)

    holders = holding_chances(view, weighed.beliefs)
    opponents = [held for seat, held in holders.items() if form.opposed(seat, view.seat)]
    opposed = {card: round(sum(held[card] for held in opponents), 8) for card in opponents[0]}
    return Advice(
        phase=view.phase,
        options=tuple(by_value(options)),
        unit=UNITS[form.name],
        note=_note(view, len(values)),
        hands=len(values),
        opponent={card: chance for card, chance in opposed.items() if chance},
        description=_description(view),
        seat=form.seat_names[view.seat].lower(),
        method="averaging" if form.has_partners else "sampled",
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
    view, effort, seed = checked_turn(view), checked_effort(effort), checked_seed(seed)
    with Workers(threads) as workers:
        return _advice(view, weigh(view, effort, seed, workers))
