"""A game of Piquet in any form between the user and a bot, who plays every other seat."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from cardsolve._core.chance import seeded
from cardsolve._play.protocol import Player
from cardsolve._play.saved_games import Setup
from cardsolve._play.table import Prompt, State, Table
from cardsolve.piquet._records.commentary import Commentary, commentary_for
from cardsolve.piquet._records.record import LETTERS, read_record
from cardsolve.piquet._records.writing import text_of
from cardsolve.piquet._rules.contest import call_to_beat
from cardsolve.piquet._rules.deals import AnyDeal
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, PLAY, TALON, TWO_HAND, Form
from cardsolve.piquet._rules.games import BaseGame
from cardsolve.piquet._rules.speech import CALL_EXAMPLES
from cardsolve.piquet._rules.views import BaseView

PiquetState = State[AnyDeal, BaseGame[Any] | None]

_HELP = {
    BLANCHE: "You hold no king, queen or jack. Type announce to count 10 for it, or pass.",
    EXCHANGE: (
        "Type the cards to throw, such as 7S 8D or S 87. You draw as many. If you may throw none, "
        "the word nothing does that."
    ),
    TALON: "You left cards in the talon. If you turn them up, both of you see them.",
    PLAY: "Type one card, such as AS, 10H or knave of clubs. You must follow suit if you can.",
}


class Start(NamedTuple):
    """Where a game begins.

    Attributes:
        game: The score before the first deal, or None if that alone is played, for points.
        deals: The first deals, as far as they have been played. Later ones are shuffled.
    """

    game: BaseGame[Any] | None
    deals: Sequence[AnyDeal] = ()

    @classmethod
    def recorded(cls, path: Path, form: Form = TWO_HAND) -> Self:
        """That of a record, which must be of this form and give every hand."""
        record = read_record(path, (form,))
        return cls(record.deals[0].before, record.whole_deals())

    @property
    def form(self) -> Form:
        """The form, with its rule options."""
        return (self.game or self.deals[0])._form


class PiquetTable(Table[AnyDeal, BaseGame[Any] | None]):
    """Piquet's table.

    The caller passes the public `player` and `advise` of the form. They are all that differs
    between the forms, and they need Numba, which the server's own process never imports.
    """

    def __init__(
        self,
        setup: Setup,
        start: Start,
        player: Callable[..., Player],
        advise: Callable[[Any], object],
    ) -> None:
        self._form, self._given, self._advise = start.form, start.deals, advise
        self.first_number = start.game.deals + 1 if start.game else 1
        self._bot = player(" ".join(setup.against), seed=setup.rng().getrandbits(63), effort=1)
        super().__init__(setup, start.game)
        for deal in start.deals:
            for action in deal.history:
                self.take(action)

    @property
    def letter(self) -> str:
        """The user's, by which `review` knows him."""
        return LETTERS[self.user]

    def _next_deal(self, earlier: tuple[AnyDeal, ...], game: BaseGame[Any] | None) -> AnyDeal:
        place = len(earlier)
        if place < len(self._given):
            return self._given[place]._start
        assert game is not None
        deal: AnyDeal = game.deal(self._shuffler(place, game))
        return deal

    def _shuffler(self, place: int, game: BaseGame[Any]) -> random.Random:
        """The generator for a deal. Saved games rely on both ways of seeding it."""
        if self._form.seats > 2:
            return seeded(f"{self.setup.seed} {place}")
        rng = self.setup.rng()
        rng.getrandbits(63)  # A seed's first draw is the bot's.
        for _ in range(place):
            game.deal(rng)
        return rng

    def bot_action(self) -> str:
        return self._bot(self.now.deal.view())

    def is_formality(self, state: PiquetState) -> bool:
        """Every seat acts in every phase, even one that has nothing to announce or declare."""
        return state.deal.phase != PLAY and state.is_forced

    def prompt(self) -> Prompt:
        deal, commentary = self.now.deal, self._commentary(self.now)
        reminders = commentary.reminder(deal) if deal.phase == PLAY else ()
        return Prompt("\n".join([*reminders, commentary.task(deal)]), *_how_to_act(deal.view()))

    def hint(self) -> str:
        return str(self._advise(self.now.deal.view()))

    def greeting(self) -> str:
        so_far = self._commentary(self.now).greeting(self.now.deal, self.now.game, self.user)
        return "\n".join([self._heading(self.now), *so_far])

    def news(self, before: PiquetState, after: PiquetState) -> Iterator[str]:
        deal, commentary = after.deals[len(before.deals) - 1], self._commentary(before)
        yield from commentary.news(before.deal, deal)
        if deal.over and before.game and after.game:
            yield from commentary.result(deal, before.game, after.game, self.user)
        if len(after.deals) > len(before.deals):
            yield self._heading(after)
            yield from self._commentary(after).opening(after.deal)

    def record(self) -> str:
        return text_of(self.now.deals, self.first_number)

    def _commentary(self, state: PiquetState) -> Commentary:
        return commentary_for(self._form, state.seat)

    def _heading(self, state: PiquetState) -> str:
        number = self.first_number + len(state.deals) - 1
        return f"\nDeal {number}. You are {self._form.seat_names[state.seat]}."


def _how_to_act(view: BaseView) -> tuple[str, str]:
    """The choices of the seat to act, and help with typing one."""
    form, phase = view._form, view.phase
    if phase == EXCHANGE:
        sizes = view._discard_sizes
        return f"{sizes[0]} to {sizes[-1]} cards", _HELP[phase]
    if phase not in CLASSES:
        return ", ".join(view.actions), _HELP[phase]
    how = (
        "Type all to declare everything that you hold in this class, or a call such as "
        f"{CALL_EXAMPLES[phase]}. To sink, call less than you hold, give the cards that you do "
        "declare, or type the word nothing."
    )
    if call_to_beat(form, view.seat, view._calls_by_class[CLASSES.index(phase)]):
        how += " You may also just answer: good, not good or equal."
    return f"all ({view.actions[0]}), a call, some cards or nothing", how
