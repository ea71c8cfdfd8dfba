"""Continual re-solving (Moravčík and others 2017): solve at each card, and carry the ranges on.

The result is a function of what is public and of the seat that asks, so a bot needs no state. What
is cached here only saves time.

When the whole talon is taken, each seat knows which cards the other has seen. Only the discards are
hidden, so both ranges are public, and they are independent. Where cards of the talon stay unseen, a
seat supposes that its opponent knows which they are. If that would show him its whole hand, the
view must first be completed with a sample of the dead cards, as `_advice/card_play.py` does.
"""

from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import kernel
from cardsolve._core.memo import memoise
from cardsolve.piquet._blueprint.abstraction import Habits
from cardsolve.piquet._blueprint.beliefs import (
    RuleHints,
    blanche_of,
    consistent_range,
    declarations_heard,
    habits_at,
    knowledge_of,
    opponents_knowledge,
    position_of,
    rule_hints,
)
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._blueprint.declarations import STRENGTH, Pair, declarations_of
from cardsolve.piquet._blueprint.equity import stakes_in_play, stakes_under
from cardsolve.piquet._blueprint.likelihood import Knowledge
from cardsolve.piquet._blueprint.rollouts import supposed_declarations
from cardsolve.piquet._hidden.abstraction import Effort, abstraction_of, sampled_game
from cardsolve.piquet._hidden.ranges import PublicRange, PublicState, by_seat
from cardsolve.piquet._hidden.solution import Solution
from cardsolve.piquet._masks import count_declarations
from cardsolve.piquet._open.position import OpenPosition, before_first_lead
from cardsolve.piquet._rules.forms import ELDER, YOUNGER
from cardsolve.piquet._rules.pack import BIT, Cards, mask_of
from cardsolve.piquet._rules.standing import Standing
from cardsolve.piquet._rules.two_hand import Rules, View


class Opening(NamedTuple):
    """What is known once the calls are made. Only what is public in it has any effect."""

    knowledge: tuple[Knowledge, Knowledge]  # Of Elder's hand and Younger's.
    blanche: Pair
    declarations: tuple[int, ...]  # Their array, flattened so that it can be hashed.
    hints: tuple[RuleHints, RuleHints]


def opening_of(view: View, shown: bool) -> Opening:
    """What a view says of the start of the play, before or after Younger has shown."""
    start = replace(view, played=(), shown=view.shown if shown else (view.shown[ELDER], ()))
    knowledge = by_seat(view.seat, opponents_knowledge(start), knowledge_of(start))
    declarations = tuple(declarations_heard(start).ravel().tolist())
    hints = rule_hints(start, ELDER), rule_hints(start, YOUNGER)
    return Opening(knowledge, blanche_of(view), declarations, hints)


@kernel
def _suppose_showing(declarations: Ints, blanche: Pair, hands: Ints, out: Ints) -> None:
    """Fill in, by Younger's hand, the cards that he is expected to score with and both counts."""
    for number in range(len(hands)):
        his, shown = supposed_declarations(declarations, hands[number]), 0
        for kind in range(3):
            shown |= (
                his[kind].cards if his[kind].strength > declarations[ELDER, kind, STRENGTH] else 0
            )
        first, second = count_declarations(blanche, declarations_of(declarations, ELDER), his)
        out[number, 0], out[number, 1], out[number, 2] = shown, first, second


def _range(start: Opening, seat: int, habits: Habits) -> PublicRange:
    knowledge, blanche, hints = start.knowledge[seat], start.blanche[seat], start.hints[seat]
    return PublicRange.of(consistent_range(knowledge, bool(blanche), habits, hints))


def _positions_shown(start: Opening, hands: Ints) -> tuple[tuple[OpenPosition, ...], Ints]:
    """A position for each thing that Younger's hands would show, and the place of each hand's."""
    shows = np.empty((len(hands), 3), np.int64)
    _suppose_showing(np.reshape(start.declarations, (2, 3, 3)), start.blanche, hands, shows)
    kinds, showing = np.unique(shows, axis=0, return_inverse=True)
    positions = tuple(
        before_first_lead(0, 0, (first, second)) for _, first, second in kinds.tolist()
    )
    return positions, showing.ravel()


def before_the_lead(start: Opening, habits: Habits) -> PublicState:
    """The state in which Elder leads. Younger's hands are told apart by what they would show."""
    ranges = _range(start, ELDER, habits), _range(start, YOUNGER, habits)
    return PublicState(*_positions_shown(start, ranges[YOUNGER].masks), 0, ranges)


def positions_against(view: View, masks: Ints) -> tuple[tuple[OpenPosition, ...], Ints]:
    """The positions that a view may be in, and by each opposing hand its place among them."""
    if not view.played:
        return _positions_shown(opening_of(view, shown=False), masks)
    return (position_of(view, declarations_heard(view))[0],), np.zeros_like(masks)


def once_shown(led: PublicState, start: Opening, habits: Habits) -> PublicState:
    """The state after the first lead, corrected for what Younger has then shown.

    That may change both counts, so the opt-out values from before it are dropped.
    """
    declarations = np.reshape(start.declarations, (2, 3, 3))
    called, answered = declarations_of(declarations, ELDER), declarations_of(declarations, YOUNGER)
    first, second = count_declarations(start.blanche, called, answered)
    elder, younger = led.without_opt_outs().ranges[ELDER], _range(start, YOUNGER, habits)
    at, showing = before_first_lead(0, 0, (int(first), int(second))), np.zeros_like(younger.masks)
    return PublicState((at,), showing, led.led, (elder, younger))


class Start(Protocol):
    """Where a line of play begins, and how its states are solved. It must be hashable."""

    def first(self) -> PublicState:
        """The state before any card."""

    def solve(self, state: PublicState) -> Solution:
        """Solve one state."""


@memoise(256)
def state_after(start: Start, played: Cards) -> PublicState:
    """The state once some cards have been played."""
    if not played:
        return start.first()
    return solution_after(start, played[:-1]).after(BIT[played[-1]])


@memoise(8)  # A solution holds its whole subgame, so few are kept.
def solution_after(start: Start, played: Cards) -> Solution:
    """The solution of the state that follows some cards."""
    return start.solve(state_after(start, played))


class _FirstLead(NamedTuple):
    """The play of a deal from its start, as one seat works it out."""

    opening: Opening
    seat: int
    rules: Rules
    standing: Standing | None
    blueprint: Blueprint
    effort: float

    def first(self) -> PublicState:
        return before_the_lead(self.opening, habits_at(self.standing, self.blueprint))

    def solve(self, state: PublicState) -> Solution:
        stakes = stakes_under(self.rules, self.standing, self.blueprint)
        stakes = stakes_in_play(stakes, state.positions)
        effort = Effort(stakes, self.effort, for_opponent=state.root.seat != self.seat)
        return Solution(abstraction_of(state, effort))


class _Shown(NamedTuple):
    """The rest of the play, once Younger has shown what he scores with."""

    before: _FirstLead
    lead: str
    opening: Opening

    def first(self) -> PublicState:
        habits = habits_at(self.before.standing, self.before.blueprint)
        return once_shown(state_after(self.before, (self.lead,)), self.opening, habits)

    def solve(self, state: PublicState) -> Solution:
        return self.before.solve(state)


def line_of(view: View, blueprint: Blueprint, effort: float) -> tuple[Start, Cards]:
    """Where a view's play starts, and the cards since."""
    opening = opening_of(view, shown=False)
    start = _FirstLead(opening, view.seat, view.rules, view.standing, blueprint, effort)
    if not view.played:
        return start, ()
    return _Shown(start, view.played[0], opening_of(view, shown=True)), view.played[1:]


def covering(solution: Solution, hand: int, effort: Effort) -> Solution:
    """A solution that covers a hand: this one, or if it left the hand out, a new one."""
    if solution.covers(hand):
        return solution
    return Solution(sampled_game(solution.state, effort, solution.place_of(hand)))


def solution_for(view: View, blueprint: Blueprint, effort: float) -> Solution:
    """The solution for the card that a seat is to play."""
    solution = solution_after(*line_of(view, blueprint, effort))
    stakes = stakes_under(view.rules, view.standing, blueprint)
    stakes = stakes_in_play(stakes, solution.state.positions)
    return covering(solution, mask_of(view.hand), Effort(stakes, effort))
