"""A partie between the user and a bot."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from cardsolve import piquet
from cardsolve._answers.piquet import of_view
from cardsolve._core.display import Prose
from cardsolve._sitting.settlement import game_won, settlement
from cardsolve._sitting.setup import Setup
from cardsolve._sitting.table import Question
from cardsolve.piquet._records.commentary import Commentary
from cardsolve.piquet._records.news import heard, task_of
from cardsolve.piquet._records.record import PLAYERS, read_record, text_of, whole_deals
from cardsolve.piquet._records.steps import start_of, steps_of
from cardsolve.piquet._rules.cards import SEATS, YOUNGER
from cardsolve.piquet._rules.count import tricks_of
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY, TALON
from cardsolve.piquet._rules.speech import CALL_EXAMPLES
from cardsolve.piquet._rules.view import read_action, sizes_for

_NAMES = "you", "the bot"
_HELP = {
    BLANCHE: "You hold no king, queen or jack. Type announce to count 10 for it, or pass.",
    EXCHANGE: "Type the cards to throw, such as 7S 8D 9C or S 87 D 9. You draw as many.",
    TALON: "You left cards in the talon. If you turn them up, both of you see them.",
    PLAY: "Type one card, such as AS, 10H or knave of clubs. You must follow suit if you can.",
}


def _help(view: piquet.View) -> str:
    if view.phase not in CLASSES:
        return _HELP[view.phase]
    is_called = view.seat == YOUNGER and view.calls[-1].size
    return (
        "Type all to declare everything that you hold in this class, or a call such as "
        f"{CALL_EXAMPLES[view.phase]}. To sink, call less than you hold, give the cards that you "
        "do declare, or type the word nothing."
    ) + " You may also just answer: good, not good or equal." * bool(is_called)


def scene_of(deal: piquet.Deal, seat: int) -> dict[str, Any]:
    """What one seat sees of a deal, for a page to draw."""
    view, tricks = deal.view(seat), tricks_of(deal.played)
    sizes = sizes_for(view) if view.phase == EXCHANGE and view.to_act else None
    won = sum(trick.winner == seat for trick in tricks)
    return {
        "seat": SEATS[seat],
        "phase": view.phase,
        "hand": view.hand,
        "drawn": view.drawn,
        "other_holds": len(deal.hand(1 - seat)),
        "actions": () if sizes else view.actions,
        "discards": sizes and (sizes[0], sizes[-1]),
        "led": view.played[-1] if len(view.played) % 2 else None,
        "last_trick": view.played[: 2 * len(tricks)][-2:],
        "won_last": tricks[-1].winner == seat if tricks else None,
        "tricks": (won, len(tricks) - won),
        "played": view.played,
        "heard": heard(view),
        "reminders": list(Commentary(seat).reminder(deal)) if view.phase == PLAY else [],
        "position": of_view(view),
    }


class State(NamedTuple):
    """The deals so far, and the partie after those that are over. A deal for points has none."""

    deals: tuple[piquet.Deal, ...]
    partie: piquet.Partie | None


class PiquetTable:
    """See `table.Table`.

    Args:
        setup: The seed, the opponent and the user's first seat.
        partie: Before the first deal, or None if that alone is played, for points.
        given: The first deals, before any action. Later ones are shuffled.
        blueprint: For the bot and the hints.
    """

    def __init__(
        self,
        setup: Setup,
        partie: piquet.Partie | None,
        given: Sequence[piquet.Deal],
        blueprint: piquet.Blueprint,
    ) -> None:
        self._setup, self._first, self._given, self._blueprint = setup, partie, given, blueprint
        name = " ".join(setup.against)
        luck = setup.shuffler().getrandbits(63)
        self._bot = piquet.player(name, blueprint=blueprint, seed=luck, effort=1)
        self.user = (setup.seat + (partie.elder if partie else 0)) % 2  # As a partie numbers him.

    def _deal(self, place: int, partie: piquet.Partie | None) -> piquet.Deal:
        if place < len(self._given):
            return self._given[place]
        assert partie is not None
        rng = self._setup.shuffler()
        rng.getrandbits(63)  # A seed's first draw is the bot's.
        return [partie.deal(rng) for _ in range(place + 1)][-1]

    def states(self, played: Sequence[piquet.Deal] = ()) -> list[State]:
        """The first state, and those after each action in the given deals."""
        states = [State((self._deal(0, self._first),), self._first)]
        for deal in played:
            for _, action in steps_of(deal):
                states.append(self.after(states[-1], action))
        return states

    def _seat(self, state: State) -> int:
        return (self._setup.seat + len(state.deals) - 1) % 2

    def is_over(self, state: State) -> bool:
        return state.deals[-1].over

    def question(self, state: State) -> Question | None:
        deal = state.deals[-1]
        if deal.seat != self._seat(state):
            return None
        view, actions = deal.view(), deal.actions()
        choices, lines = ", ".join(actions), [f"You are {task_of(view)}"]
        if view.phase == EXCHANGE:
            choices = f"{sizes_for(view)[0]} to {sizes_for(view)[-1]} cards"
        elif view.phase in CLASSES:
            choices = f"all ({actions[0]}), a call, some cards or nothing"
        elif view.phase == PLAY:
            lines[:0] = Commentary(view.seat).reminder(deal)
        return Question(
            position="\n".join(lines),
            choices=choices,
            only=actions[0] if len(actions) == 1 else None,
            read=functools.partial(read_action, view),
            hint=lambda: str(piquet.advise(view, blueprint=self._blueprint)),
            help=_help(view),
            formality=view.phase != PLAY,
        )

    def answer(self, state: State) -> str:
        return self._bot(state.deals[-1].view())

    def after(self, state: State, action: str) -> State:
        deal, partie = state.deals[-1].after(action), state.partie
        deals = (*state.deals[:-1], deal)
        if not (deal.over and partie):
            return State(deals, partie)
        partie = partie.after(deal)
        return State(deals if partie.over else (*deals, self._deal(len(deals), partie)), partie)

    def _own_first(self, partie: piquet.Partie) -> piquet.Partie:
        finished = tuple(totals[::-1] for totals in partie.finished)
        swapped = replace(partie, totals=partie.totals[::-1], finished=finished)
        return swapped if self.user else partie

    def _totals(self, partie: piquet.Partie) -> str:
        return settlement(self._own_first(partie), _NAMES)

    def _heading(self, state: State) -> str:
        number = state.partie.deals + 1 if state.partie else 1
        return f"\nDeal {number}. You are {SEATS[self._seat(state)]}."

    def greeting(self, state: State) -> str:
        lines, view = [self._heading(state)], state.deals[-1].view(self._seat(state))
        if state.partie and (state.partie.deals or state.partie.rules.target):
            lines.append(self._totals(state.partie))
        if view.took:
            lines.append(Prose(" ".join(heard(view))).as_text())
        return "\n".join(lines)

    def news(self, before: State, after: State) -> Iterator[str]:
        deal = after.deals[len(before.deals) - 1]
        yield from Commentary(self._seat(before)).news(before.deals[-1], deal)
        if deal.over and before.partie and after.partie:
            was, now = self._own_first(before.partie), self._own_first(after.partie)
            yield from game_won(was, now, _NAMES)
            yield self._totals(after.partie)
        if len(after.deals) > len(before.deals):
            yield self._heading(after)

    def scene(self, state: State) -> dict[str, Any]:
        """What the user sees, for a page to draw."""
        totals = self._totals(state.partie) if state.partie else "One deal, played for points."
        about = {"number": len(state.deals), "totals": totals, "player": PLAYERS[self.user]}
        return scene_of(state.deals[-1], self._seat(state)) | about

    def text(self, state: State) -> str:
        return text_of(state.deals)


def resumed(path: Path, setup: Setup) -> tuple[PiquetTable, list[State]]:
    """The table for a record, with the shipped blueprint, and its states so far."""
    recorded = read_record(path).deals
    played = whole_deals(path, recorded)
    table = PiquetTable(setup, recorded[0].before, [*map(start_of, played)], piquet.blueprint())
    return table, table.states(played)
