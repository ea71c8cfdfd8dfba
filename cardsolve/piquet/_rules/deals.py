"""A deal of any form, as an immutable state machine. Every kernel is tested against it."""

import functools
import itertools
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import Field, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from cardsolve._core.chance import checked_rng
from cardsolve._core.checks import items_of
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats.notation import Text
from cardsolve._formats.stored import Storable
from cardsolve.piquet._rules import contest
from cardsolve.piquet._rules.actions import Move, action_text, court_cards, discard_sizes
from cardsolve.piquet._rules.counts import BaseCount, CountedOut, count
from cardsolve.piquet._rules.declarations import CLASSES, Call, Pick
from cardsolve.piquet._rules.forms import (
    BLANCHE,
    EXCHANGE,
    OVER,
    PLAY,
    TALON,
    BaseRules,
    Form,
    Turn,
    options_of,
    read_hands,
    read_seat,
)
from cardsolve.piquet._rules.pack import (
    PACK,
    UNKNOWN,
    Cards,
    check_apart,
    in_order,
    read_talon,
    without,
)
from cardsolve.piquet._rules.tricks import check_playable, next_to_play
from cardsolve.piquet._rules.views import BaseView, read_move, steps_taken, turn_after

ByClass = tuple[tuple[Pick, ...], ...]  # For point, sequence and set, the picks in seat order.

ItsView = TypeVar("ItsView", bound=BaseView, covariant=True)
ItsCount = TypeVar("ItsCount", bound=BaseCount, covariant=True)
SomeDeal = TypeVar("SomeDeal", bound="BaseDeal[Any, Any]")


@public
class BaseDeal(Storable, ABC, Generic[ItsView, ItsCount]):
    """The whole state of a deal, hidden cards and all, in any form of Piquet."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]  # Every subclass is a dataclass.
    _VIEW: type[ItsView]
    _COUNT: type[ItsCount]

    dealt: tuple[Cards, ...]
    talon: Cards
    rules: BaseRules
    standing: tuple[Any, ...] | None
    blanche: tuple[bool, ...]
    turned_up: bool | None
    played: Cards

    # What the public classes lay out differently, in one shape.

    @property
    @abstractmethod
    def _form(self) -> Form:
        """The form, with the options of `rules`."""

    @property
    @abstractmethod
    def _discards(self) -> tuple[Cards, ...]:
        """What was thrown in each exchange so far."""

    @property
    @abstractmethod
    def _picks_by_class(self) -> ByClass: ...

    @abstractmethod
    def _with_discards(self, discards: tuple[Cards, ...]) -> Self: ...

    @abstractmethod
    def _with_picks(self, picks: ByClass) -> Self: ...

    @classmethod
    @abstractmethod
    def _of(
        cls, form: Form, dealt: tuple[Cards, ...], talon: Cards, rules: Any, standing: Any
    ) -> Self:
        """A deal before any action, from checked arguments."""

    @staticmethod
    @abstractmethod
    def _checked_standing(form: Form, standing: object) -> tuple[Any, ...] | None:
        """A standing that a caller passed. It starts with the total of each side."""

    # Starting a deal.

    @classmethod
    def _from_cards(
        cls, form: Form, dealt: tuple[Cards, ...], talon: Cards, rules: object, standing: object
    ) -> Self:
        """`_of`, for the rules and the standing that a caller passed."""
        options = cls._RULES._checked(rules)
        totals = cls._checked_standing(form.under(options), standing)
        return cls._of(form, dealt, talon, options, totals)

    @classmethod
    def _from_text(
        cls, form: Form, hands: Iterable[Text], talon: Text | None, rules: object, standing: object
    ) -> Self:
        """A deal of the cards that a caller passed. By default the talon is in the pack's order."""
        dealt = read_hands(form, hands)
        rest = without(PACK, *dealt) if talon is None else read_talon(talon)
        check_apart(rest, sum(dealt, ()), "in a hand")
        if len(rest) != form.talon_size:
            raise InputError(f"the talon has {len(rest)} cards, and must have {form.talon_size}")
        return cls._from_cards(form, dealt, rest, rules, standing)

    @classmethod
    def _shuffled(
        cls, form: Form, rng: random.Random, rules: object = None, standing: object = None
    ) -> Self:
        pack, size = checked_rng(rng).sample(PACK, len(PACK)), form.hand_size
        dealt = tuple(in_order(pack[seat * size :][:size]) for seat in range(form.seats))
        return cls._from_cards(form, dealt, tuple(pack[form.cards_in_play :]), rules, standing)

    def _without_exchange(self) -> Self:
        """A deal that starts at the declarations, with these hands as those after the exchange."""
        passed = replace(self, talon=(), blanche=(False,) * self._form.seats)
        return passed._with_discards(((),) * len(self._form.exchanges))

    @property
    def _lacks_exchange(self) -> bool:
        """Whether the deal was started `_without_exchange`."""
        return len(self.talon) < self._form.talon_size

    @property
    def _start(self) -> Self:
        """This deal before any action."""
        start = self._of(self._form, self.dealt, self.talon, self.rules, self.standing)
        return start._without_exchange() if self._lacks_exchange else start

    # Whose turn it is, and the count.

    @functools.cached_property
    def _steps(self) -> int:
        """How many turns have been taken: a place in the form's `opening`, until that ends."""
        talon_waits = self.turned_up is None and bool(self._left_in_talon)
        picks = self._picks_by_class
        return steps_taken(
            self._form, self.blanche, self._discards, talon_waits, picks, self.played
        )

    @functools.cached_property
    def _turn(self) -> Turn:
        turn = turn_after(self._form, self._steps, self.played)
        return turn if self.winner is None else turn._replace(phase=OVER)

    @property
    def phase(self) -> str:
        """As in a `View`."""
        return self._turn.phase

    @property
    def seat(self) -> int:
        """The seat to act, from 0 for Elder."""
        return self._turn.seat

    @property
    def over(self) -> bool:
        """Whether the last trick has been played, or somebody has counted out."""
        return self._turn.phase == OVER

    @property
    def winner(self) -> int | None:
        """In a game to a target, the seat or side that has counted out and so won it. Else None."""
        can_count_out = self.standing is not None and self._form.target
        return self._counted.winner if can_count_out else None

    @functools.cached_property
    def count(self) -> ItsCount:
        """The points so far, up to those that win a game. Voleur's wait for the first trick."""
        return self._COUNT._of(self._form, *self._counted)

    @functools.cached_property
    def _counted(self) -> CountedOut:
        form = self._form
        if form.counts_late and self._steps < len(form.opening):
            return CountedOut((), None)
        return count(form, self.blanche, self._picks_by_class, self.played, self.standing)

    # The cards, and who has seen them.

    @property
    def _left_in_talon(self) -> Cards:
        return self.talon[sum(map(len, self._discards)) :]

    def _exchanged(self, seat: int) -> tuple[Cards, Cards]:
        """What a seat has thrown, and what it drew."""
        talon = self.talon
        for exchanger, thrown in zip(self._form.exchangers, self._discards, strict=False):
            if exchanger == seat:
                return thrown, talon[: len(thrown)]
            talon = talon[len(thrown) :]
        return (), ()

    def _seen(self, seat: int) -> Cards:
        """The rest of its share of the talon, if a seat has seen that and a record has told it."""
        talon = self.talon
        for exchange, thrown in zip(self._form.exchanges, self._discards, strict=False):
            if exchange.seat == seat and exchange.sees_rest:
                seen = talon[len(thrown) : exchange.most]
                return () if UNKNOWN in seen else seen
            talon = talon[len(thrown) :]
        return ()

    def hand(self, seat: int | str) -> Cards:
        """Look at one hand.

        Args:
            seat: Its number from 0, or its name: "elder" or "younger"; in Normand "elder",
                "middle" or "dealer"; in Voleur "elder", "second", "third" or "dealer".

        Returns:
            The cards that it holds now, by suit and from high to low.

        Raises:
            InputError: If there is no such seat.
        """
        return self._hand(read_seat(seat, self._form))

    def _hand(self, seat: int) -> Cards:
        thrown, drawn = self._exchanged(seat)
        return in_order(without(self.dealt[seat] + drawn, thrown, self.played))

    def view(self, seat: int | str | None = None) -> ItsView:
        """Hide what a seat cannot see.

        Args:
            seat: As for `hand`. By default, the seat to act.

        Returns:
            What that seat knows, which is what advice and bots take.

        Raises:
            InputError: If there is no such seat.
        """
        return self._own_view if seat is None else self._view(read_seat(seat, self._form))

    @functools.cached_property
    def _own_view(self) -> ItsView:
        return self._view(self.seat)

    def _view(self, seat: int) -> ItsView:
        form, (phase, turn), picks = self._form, self._turn, self._picks_by_class
        thrown, drawn = self._exchanged(seat)
        seats_shown = form.seats if phase == OVER else form.seats_shown(self._steps)
        calls, shown = _heard_and_shown(form, picks, seats_shown)
        view = self._VIEW._of(
            form,
            seat=seat,
            phase=phase,
            turn=turn,
            hand=self._hand(seat),
            dealt=self.dealt[seat],
            discards=thrown,
            drawn=drawn,
            seen=self._seen(seat),
            turned_up=self._left_in_talon if self.turned_up else (),
            blanche=self.blanche,
            blanche_cards=tuple(
                hand if announced and form.blanche_shown else ()
                for hand, announced in zip(self.dealt, self.blanche, strict=False)
            ),
            took=tuple(map(len, self._discards)),
            picks=tuple(by_seat[seat] for by_seat in picks if seat < len(by_seat)),
            calls=calls,
            shown=shown,
            played=self.played,
            rules=self.rules,
            standing=self.standing,
        )
        return view._trust()

    # Actions.

    def actions(self) -> tuple[str, ...]:
        """Every legal action of the seat to act."""
        return self.view().actions

    def after(self, action: Text) -> Self:
        """Take the next player's action.

        Args:
            action: A word, a call, some cards or a card, as the manual's notation has it.

        Returns:
            The next state. This one is left as it was.

        Raises:
            InputError: If the action is not legal. The message names the rule that it breaks.
        """
        return self._then(read_move(self._own_view, action))

    def _then(self, move: Move) -> Self:
        """Make a move for the seat to act, with no check: a record may not give his hand."""
        phase = self.phase
        if phase == BLANCHE:
            return replace(self, blanche=(*self.blanche, move))
        if phase == EXCHANGE:
            return self._with_discards((*self._discards, move))
        if phase == TALON:
            return replace(self, turned_up=move)
        if phase in CLASSES:
            picks = list(self._picks_by_class)
            picks[CLASSES.index(phase)] += (move,)
            return self._with_picks(tuple(picks))
        return replace(self, played=(*self.played, move))

    def _moves(self) -> Iterator[tuple[str, Move]]:
        """Every move since `_start`, in order, with its phase."""
        made: dict[str, Iterable[Move]] = {
            BLANCHE: () if self._lacks_exchange else self.blanche,
            EXCHANGE: () if self._lacks_exchange else self._discards,
            TALON: () if self.turned_up is None else (self.turned_up,),
            **dict(zip(CLASSES, self._picks_by_class, strict=True)),
            PLAY: self.played,
        }
        waiting = {phase: iter(moves) for phase, moves in made.items()}
        for phase, _ in self._form.opening:
            if (move := next(waiting[phase], None)) is not None:
                yield phase, move
        yield from zip(itertools.repeat(PLAY), waiting[PLAY])

    @property
    def history(self) -> tuple[str, ...]:
        """Every action so far, hidden ones too, as `after` takes them."""
        return tuple(itertools.starmap(action_text, self._moves()))

    # Storage. JSON has the cards as dealt and the history, so that reading it checks every action.

    def _stored(self) -> dict[str, Any]:
        return {
            "rules": options_of(self.rules),
            "standing": self.standing,
            "dealt": self.dealt,
            "talon": None if self._lacks_exchange else self.talon,
            "history": self.history,
        }

    def _after_history(self, history: object) -> Self:
        deal = self
        for action in items_of(history, "a history is a list of actions"):
            deal = deal.after(action)
        return deal

    def __getstate__(self) -> dict[str, Any]:
        """A pickle has the fields, and none of the cached properties."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickles of earlier releases have cached properties too, which must not be believed."""
        vars(self).update(
            {name: state[name] for name in self.__dataclass_fields__ if name in state}
        )


AnyDeal = BaseDeal[BaseView, BaseCount]


@functools.lru_cache(maxsize=256)  # Every view of the play has the same.
def _heard_and_shown(
    form: Form, picks: ByClass, seats_shown: int
) -> tuple[tuple[tuple[Call, ...], ...], ByClass]:
    """For each class, the calls, and what the first so many seats have shown."""
    calls, shown = [], []
    for kind, by_seat in zip(CLASSES, picks, strict=True):
        calls.append(contest.calls_of(form, kind, by_seat))
        is_due = seats_shown and len(by_seat) == form.seats
        shown.append(contest.shown(form, kind, by_seat)[:seats_shown] if is_due else ())
    return tuple(calls), tuple(shown)


def steps_of(deal: SomeDeal) -> Iterator[tuple[SomeDeal, str]]:
    """Each earlier state of a deal, with the action taken in it. Some hands may be unknown."""
    state = deal._start
    for phase, move in deal._moves():
        yield state, action_text(phase, move)
        state = state._then(move)


def count_all_declared(
    form: Form, hands: tuple[Cards, ...], cards: Iterable[str], blanche: Iterable[int | str] = ()
) -> CountedOut:
    """Count a deal in which nothing is sunk, however few of its cards have been played.

    `hands` are those after the exchange, and `blanche` the seats that announced carte blanche.
    """
    played: Cards = ()
    for card in cards:
        try:
            if len(played) == form.cards_in_play:
                raise InputError(f"the deal is over, so {card!r} cannot follow")
            check_playable(form, card, without(hands[next_to_play(form, played)], played), played)
        except InputError as error:
            raise InputError(f"trick {len(played) // form.seats + 1}: {error}") from None
        played += (card,)
    picks = [[contest.everything(form, kind, hand) for hand in hands] for kind in CLASSES]
    return count(form, _announced(form, hands, blanche), picks, played)


def _announced(form: Form, hands: tuple[Cards, ...], seats: Iterable[int | str]) -> list[bool]:
    """Whether each seat is one of `seats`, who must have been able to announce carte blanche."""
    listed = {read_seat(seat, form) for seat in items_of(seats, "blanche must be a list of seats")}
    for seat in listed:
        courts = court_cards(hands[seat])
        if len(courts) > discard_sizes(form, seat, 0)[-1]:  # He announces before he draws.
            raise InputError(
                f"{form.seat_names[seat]} holds {' '.join(courts)}, and carte blanche has no king, "
                "queen or jack"
            )
    return [seat in listed for seat in range(form.seats)]
