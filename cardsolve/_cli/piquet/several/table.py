"""A game of Normand or Voleur between the user and bots."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsolve._core.chance import seeded
from cardsolve._sitting.setup import Setup
from cardsolve._sitting.table import Question
from cardsolve.piquet import several
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._rules.speech import CALL_EXAMPLES
from cardsolve.piquet._several.records.commentary import Commentary
from cardsolve.piquet._several.records.writing import text_of
from cardsolve.piquet._several.rules.actions import read_action
from cardsolve.piquet._several.rules.contest import call_to_beat
from cardsolve.piquet._several.rules.form import Form
from cardsolve.piquet._several.rules.tricks import tricks_of

_HELP = {
    BLANCHE: "You hold no king, queen or jack. Type announce to count 10 for it, or pass.",
    EXCHANGE: "Type one or two cards to throw, such as 7S 8D, or else the word nothing.",
    PLAY: "Type one card, such as AS, 10H or knave of clubs. You must follow suit if you can.",
}


def _help(form: Form, view: several.View) -> str:
    if view.phase not in CLASSES:
        return _HELP[view.phase]
    is_called = call_to_beat(form, view.seat, view.calls[CLASSES.index(view.phase)]) is not None
    return (
        f"Type all to declare your whole {view.phase}, or a call such as "
        f"{CALL_EXAMPLES[view.phase]}. To sink, call less, list only the cards that you declare, "
        "or type the word nothing."
    ) + " An answer will also do: good, not good or equal." * is_called


def _start_of(deal: several.Deal) -> several.Deal:
    return several.Deal(deal.form, deal.dealt, deal.talon, deal.rules, deal.standing)


class State(NamedTuple):
    """The deals so far, and the game after those that are over. A deal for points has none."""

    deals: tuple[several.Deal, ...]
    game: several.Game | None


class SeveralTable:
    """See `table.Table`.

    Args:
        form: The game.
        setup: The seed, who plays the other seats, and the user's first seat.
        game: Before the first deal, or None if that alone is played, for points.
        given: The first deals, as far as they have been played. Later ones are shuffled.

    Attributes:
        user: His number among the players, of whom 0 is Elder in deal 1.
    """

    def __init__(
        self, form: Form, setup: Setup, game: several.Game | None, given: Sequence[several.Deal]
    ) -> None:
        self._form, self._setup, self._first, self._given = form, setup, game, given
        self._first_number = game.deals + 1 if game else 1
        luck = setup.shuffler().getrandbits(63)
        self._bot = several.player(" ".join(setup.against), seed=luck, effort=1)
        self.user = (setup.seat + self._first_number - 1) % form.seats

    def _deal(self, place: int, game: several.Game | None) -> several.Deal:
        if place < len(self._given):
            return _start_of(self._given[place])
        assert game is not None
        return game.deal(seeded(f"{self._setup.seed} {place}"))

    def states(self) -> list[State]:
        """The first state, and those after each action in the given deals."""
        actions = (action for deal in self._given for action in deal.history)
        first = State((self._deal(0, self._first),), self._first)
        return [*itertools.accumulate(actions, self.after, initial=first)]

    def _seat(self, state: State) -> int:
        """The user's. The deal passes left, so he moves one seat nearer to Elder's each time."""
        return (self._setup.seat - len(state.deals) + 1) % self._form.seats

    def _commentary(self, state: State) -> Commentary:
        return Commentary(self._form.name, self._seat(state))

    def is_over(self, state: State) -> bool:
        return state.deals[-1].over

    def question(self, state: State) -> Question | None:
        deal, commentary = state.deals[-1], self._commentary(state)
        if deal.seat != self._seat(state):
            return None
        view, actions = deal.view(), deal.actions()
        choices, lines = ", ".join(actions), [commentary.task(view)]
        if view.phase == EXCHANGE:
            choices = "one or two cards, or nothing"
        elif view.phase in CLASSES:
            choices = f"all ({actions[0]}), a call, some cards or nothing"
        elif view.phase == PLAY:
            lines[:0] = commentary.reminder(view)
        return Question(
            position="\n".join(lines),
            choices=choices,
            only=actions[0] if len(actions) == 1 else None,
            read=functools.partial(read_action, view),
            hint=lambda: str(several.advise(view)),
            help=_help(self._form, view),
            formality=view.phase != PLAY,
        )

    def answer(self, state: State) -> str:
        return self._bot(state.deals[-1].view())

    def after(self, state: State, action: str) -> State:
        *earlier, deal = state.deals
        deals, game = (*earlier, deal.after(action)), state.game
        if game and deals[-1].over and not (game := game.after(deals[-1])).over:
            deals += (self._deal(len(deals), game),)
        return State(deals, game)

    def _opening(self, state: State) -> Iterator[str]:
        seat, names = self._seat(state), self._form.seat_names
        yield f"\nDeal {self._first_number + len(state.deals) - 1}. You are {names[seat]}."
        yield from self._commentary(state).opening(state.deals[-1].view(seat))

    def greeting(self, state: State) -> str:
        """The deal so far: all that was said until the combinations were shown, then the tricks."""
        deal, seat, lines = state.deals[-1], self._seat(state), [*self._opening(state)]
        actions = deal.history[: len(self._form.opening)]
        steps = itertools.accumulate(actions, several.Deal.after, initial=_start_of(deal))
        views = [step.view(seat) for step in steps]
        for was, now in itertools.pairwise(views):
            lines += self._commentary(state).news(was, now)
        if tricks := tricks_of(self._form, deal.played)[len(views[-1].played) > 0 :]:
            lines.append(f"Played since: {', '.join(' '.join(trick.cards) for trick in tricks)}.")
        return "\n".join(lines)

    def news(self, before: State, after: State) -> Iterator[str]:
        seat, commentary = self._seat(before), self._commentary(before)
        deal = after.deals[len(before.deals) - 1]
        yield from commentary.news(before.deals[-1].view(seat), deal.view(seat))
        if len(after.deals) > len(before.deals):
            yield from self._opening(after)
        elif deal.over and after.game:
            yield commentary.result(deal.view(seat))

    def text(self, state: State) -> str:
        return text_of(state.deals, self._first_number)
