"""Try each action of the seat to act in the same deals, drawn from those that fit its view."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._rules.cards import BIT, PACK, mask_of, of_suit, rank_of, without
from cardsolve.piquet._rules.count import BLANCHE_POINTS
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING, read_pick
from cardsolve.piquet._rules.rules import ANNOUNCE, BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._several.advice.beliefs import Beliefs, believed
from cardsolve.piquet._several.advice.clues import Clue, clue_of, said_in
from cardsolve.piquet._several.rules.form import FORMS, NORMAND, VOLEUR
from cardsolve.piquet._several.rules.tricks import on_the_table
from cardsolve.piquet._several.rules.view import View
from cardsolve.piquet._several.search.declaring import Said, declare
from cardsolve.piquet._several.search.drawing import BOTTOM, TOP
from cardsolve.piquet._several.search.memo import new_memo
from cardsolve.piquet._several.search.normand import play_normand
from cardsolve.piquet._several.search.position import MOST_SEATS, TRIAL_COLUMNS, TRIED
from cardsolve.piquet._several.search.tally import stakes_of
from cardsolve.piquet._several.search.voleur import solve_voleur

_FEWEST_DEALS = 4


class Plan(NamedTuple):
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
    clue: Clue | None = None
    card: int = 0


class Weighed(NamedTuple):
    """Every action's value in every deal that was drawn.

    Attributes:
        actions: Of equals, the earlier is to be preferred.
        values: By deal and action, the seat's lead at the end.
        beliefs: The deals.
    """

    actions: tuple[str, ...]
    values: Floats
    beliefs: Beliefs

    def mean(self, values: Floats) -> Floats:
        """Of each column, over the deals. It is rounded, so that equal values compare equal."""
        return np.asarray(np.einsum("d,da->a", self.beliefs.chances, values).round(9))

    def stderr(self, values: Floats) -> Floats:
        """The standard error of that."""
        spread = self.mean((values - self.mean(values)) ** 2)
        return np.asarray(np.sqrt(spread / max(1, self.beliefs.size - 1)))

    @property
    def means(self) -> dict[str, float]:
        """Each action's value, best first."""
        pairs = zip(self.actions, self.mean(self.values).tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))


def plan_for(view: View) -> Plan:
    """The work for a view. It depends on nothing else, so that no advice depends on the clock."""
    if view.form == VOLEUR.name:
        return Plan(200 if len(view.hand) > 6 else 600, 25, VOLEUR.hand_size)
    if view.phase == PLAY:
        return Plan(1600, 200, 4)
    return Plan(3000, 250, 0)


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
        return Choice(thrown=0 if action == NOTHING else mask_of(action.split()))
    if view.phase == PLAY:
        return Choice(card=1 << BIT[_lowest_touching(view, action)])
    return Choice(clue=clue_of(view.phase, read_pick(view.phase, action, view.hand)))


def _said_after(view: View, said: Said, choice: Choice) -> Said:
    clues, blanche = said.clues.copy(), said.blanche.copy()
    if choice.blanche is not None:
        blanche[view.seat] = BLANCHE_POINTS * choice.blanche
    if choice.clue is not None:
        clues[view.seat, CLASSES.index(view.phase)] = choice.clue
    return said._replace(clues=clues, blanche=blanche)


def _trials(view: View, said: Said, deals: Ints, choice: Choice) -> Ints:
    trials = np.zeros((len(deals), TRIAL_COLUMNS), np.int64)
    trials[:, :MOST_SEATS], trials[:, TRIED] = deals[:, :MOST_SEATS], choice.card
    trials[:, view.seat] ^= choice.thrown
    for place in (TOP, BOTTOM)[: choice.thrown.bit_count()]:
        trials[:, view.seat] |= deals[:, place]
    declare(stakes_of(FORMS[view.form], view.standing), _said_after(view, said, choice), trials)
    return trials


def values_in(view: View, said: Said, deals: Ints, choices: list[Choice], searched: int) -> Floats:
    """The seat's lead at the end, by deal and choice."""
    form = FORMS[view.form]
    by_choice = [_trials(view, said, deals, choice) for choice in choices]
    trials = np.stack(by_choice, axis=1).reshape(-1, TRIAL_COLUMNS)
    # Most sinkings change nothing in most deals, so a trial is often the same as the one before.
    is_new = np.append(True, (trials[1:] != trials[:-1]).any(axis=1))
    trials, leads = trials[is_new], np.zeros(is_new.sum(), np.int64)

    stakes = stakes_of(form, view.standing)
    played = np.array([1 << BIT[card] for card in view.played], np.int64)
    if form is VOLEUR:
        solve_voleur(stakes, new_memo(), played, trials, form.sides[view.seat], leads)
    else:
        play_normand(stakes, new_memo(), played, trials, view.seat, searched, leads)
    return np.asarray(leads[is_new.cumsum() - 1].reshape(len(deals), -1) / (stakes.sides - 1))


def _in_order_of_preference(view: View) -> tuple[str, ...]:
    """Lead high and follow low, where it makes no difference. Other actions start with the most."""
    if view.phase != PLAY:
        return view.actions
    is_lead = not on_the_table(FORMS[view.form], view.played)
    return tuple(sorted(view.actions, key=rank_of, reverse=is_lead))


def weigh(view: View, effort: float, seed: int, workers: Workers) -> Weighed:
    """Weigh every legal action, in any phase."""
    plan, said = plan_for(view), said_in(view)
    beliefs = believed(view, said, max(_FEWEST_DEALS, math.ceil(plan.deals * effort)), seed)

    def tried(choices: list[Choice]) -> Floats:
        def run(start: int) -> Floats:
            deals = beliefs.deals[start : start + plan.batch]
            return values_in(view, said, deals, choices, plan.searched)

        return np.concatenate(workers.map(run, range(0, len(beliefs.deals), plan.batch)))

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
    return Weighed(actions, tried(distinct)[:, [*map(distinct.index, choices)]], beliefs)
