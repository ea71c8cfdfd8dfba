"""Follow a line of play, solving again at each card and carrying the ranges along.

This is continual re-solving (Moravčík and others 2017). It is a function of what is public and of
the seat that asks, so a bot needs no state: what is remembered here only saves time.
"""

from typing import NamedTuple, Protocol

from cardsolve._core.once import remember
from cardsolve.piquet._hidden.decision import Decision
from cardsolve.piquet._hidden.effort import Effort
from cardsolve.piquet._hidden.model import model_of, searched_model
from cardsolve.piquet._hidden.opening import Opening, before_the_lead, once_shown, opening_of
from cardsolve.piquet._hidden.ranges import State
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.game_chances import stakes_in_play
from cardsolve.piquet._model.outlook import habits_at, stakes_under
from cardsolve.piquet._rules.cards import BIT, Cards, mask_of
from cardsolve.piquet._rules.rules import Rules, Standing
from cardsolve.piquet._rules.view import View


class Start(Protocol):
    """Where a line begins, and how its cards are solved. It must be hashable."""

    def first(self) -> State:
        """The state before any card."""

    def decide(self, state: State) -> Decision:
        """Solve one state."""


@remember(256)
def state_after(start: Start, played: Cards) -> State:
    """The state once some cards have been played."""
    if not played:
        return start.first()
    return decision_after(start, played[:-1]).after(BIT[played[-1]])


@remember(8)  # A decision holds its whole game, so few are kept.
def decision_after(start: Start, played: Cards) -> Decision:
    """The solve of the card that follows some others."""
    return start.decide(state_after(start, played))


class _FirstLead(NamedTuple):
    """The play of a deal from its start, as one seat works it out."""

    opening: Opening
    seat: int
    rules: Rules
    standing: Standing | None
    blueprint: Blueprint
    effort: float

    def first(self) -> State:
        return before_the_lead(self.opening, habits_at(self.standing, self.blueprint))

    def decide(self, state: State) -> Decision:
        stakes = stakes_under(self.rules, self.standing, self.blueprint)
        stakes = stakes_in_play(stakes, state.positions)
        effort = Effort(stakes, self.effort, reading=state.spot.seat != self.seat)
        return Decision(model_of(state, effort))


class _Shown(NamedTuple):
    """The rest of the play, once Younger has shown what he scores with."""

    before: _FirstLead
    lead: str
    opening: Opening

    def first(self) -> State:
        habits = habits_at(self.before.standing, self.before.blueprint)
        return once_shown(state_after(self.before, (self.lead,)), self.opening, habits)

    def decide(self, state: State) -> Decision:
        return self.before.decide(state)


def line_of(view: View, blueprint: Blueprint, effort: float) -> tuple[Start, Cards]:
    """Where a view's play starts, and the cards since."""
    opening = opening_of(view, shown=False)
    start = _FirstLead(opening, view.seat, view.rules, view.standing, blueprint, effort)
    if not view.played:
        return start, ()
    return _Shown(start, view.played[0], opening_of(view, shown=True)), view.played[1:]


def covering(decision: Decision, hand: int, effort: Effort) -> Decision:
    """A decision, or if it set a hand aside, another that is solved with that hand too."""
    if decision.covers(hand):
        return decision
    return Decision(searched_model(decision.state, effort, decision.place_of(hand)))


def decision_for(view: View, blueprint: Blueprint, effort: float) -> Decision:
    """The solve of the card that a seat is to play."""
    decision = decision_after(*line_of(view, blueprint, effort))
    stakes = stakes_under(view.rules, view.standing, blueprint)
    stakes = stakes_in_play(stakes, decision.state.positions)
    return covering(decision, mask_of(view.hand), Effort(stakes, effort))
