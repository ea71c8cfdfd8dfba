"""A view: all that one seat knows of a deal, which is its information set.

A view lists and reads the seat's actions. One that a caller built, or restored from JSON, is
checked before use: the kernels index by what it holds with no bounds check, so its parts must
agree. Whether any hidden hands fit the calls and the play is found later, when they are sampled.
"""

import weakref
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Sized
from typing import TYPE_CHECKING, Any, Self, TypeVar

from cardsolve._core.checks import items_of, native, one_of, quoted, true_or_false, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats.notation import Text, plain
from cardsolve._formats.stored import Storable
from cardsolve.piquet._rules import contest
from cardsolve.piquet._rules.actions import (
    Move,
    action_text,
    choices_in,
    discard_sizes,
    is_blanche,
    legal_discards,
    read_card,
    read_choice,
    read_discard,
    read_own_pick,
)
from cardsolve.piquet._rules.declarations import (
    ANSWERS,
    CLASSES,
    PIPS,
    POINT,
    Call,
    Pick,
    is_pick,
    pick_text,
)
from cardsolve.piquet._rules.forms import (
    BLANCHE,
    EXCHANGE,
    HAND_SIZE,
    OVER,
    PLAY,
    TALON,
    BaseRules,
    Form,
    Turn,
    options_of,
    read_seat,
)
from cardsolve.piquet._rules.pack import BIT, PACK, RANKS, Cards, in_order, without
from cardsolve.piquet._rules.speech import ANSWER, classes_called, in_figures
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._rules.tricks import next_to_play, playable, played_by

Checked = TypeVar("Checked")

# By id, the living views that a deal made. They need no check, which would slow every bot.
_trusted: "weakref.WeakValueDictionary[int, BaseView]" = weakref.WeakValueDictionary()


def steps_taken(
    form: Form,
    blanche: Sized,
    exchanges: Sized,
    talon_waits: bool,
    contests: Sequence[Sized],
    played: Sized,
) -> int:
    """How many turns a deal has had. `contests` has the picks, or the calls, of each class.

    The turn for the talon counts as taken after the exchange, unless it `talon_waits` for a choice.
    """
    steps = len(blanche) + len(exchanges) + sum(map(len, contests)) + len(played)
    if TALON in form.phases and len(exchanges) == len(form.exchanges) and not talon_waits:
        steps += 1
    return steps


def turn_after(form: Form, steps: int, played: Cards) -> Turn:
    """The turn that follows so many, unless somebody has counted out."""
    if steps < len(form.opening):
        return form.opening[steps]
    return Turn(PLAY if len(played) < form.cards_in_play else OVER, next_to_play(form, played))


@public
class BaseView(Storable, ABC):
    """All that one seat may know, in any form of Piquet."""

    seat: int
    phase: str
    hand: Cards
    dealt: Cards
    discards: Cards
    drawn: Cards
    seen: Cards
    turned_up: Cards
    blanche: tuple[bool, ...]
    picks: tuple[Pick, ...]
    played: Cards
    rules: BaseRules
    standing: tuple[Any, ...] | None

    _options_of = options_of

    if TYPE_CHECKING:  # Each public class has one of these as a field, and derives the other.

        @property
        def turn(self) -> int: ...

        @property
        def to_act(self) -> bool: ...

    # What the public classes lay out differently, in one shape.

    @property
    @abstractmethod
    def _form(self) -> Form:
        """The form, with the options of `rules`."""

    @property
    @abstractmethod
    def _took(self) -> tuple[int, ...]:
        """How many cards were taken in each exchange so far."""

    @property
    @abstractmethod
    def _blanche_cards(self) -> tuple[Cards, ...]:
        """For each seat that has spoken, the hand that it showed as carte blanche, or ()."""

    @property
    @abstractmethod
    def _calls_by_class(self) -> tuple[tuple[Call, ...], ...]:
        """For each class, what was heard from each seat that has picked."""

    @property
    @abstractmethod
    def _shown_by_class(self) -> tuple[tuple[Pick, ...], ...]:
        """For each class, the combinations of each seat that has shown its own."""

    @classmethod
    @abstractmethod
    def _of(cls, form: Form, **known: Any) -> Self:
        """A view from its parts in that one shape, as `BaseDeal._view` gives them."""

    @abstractmethod
    def _with_plain_fields(self) -> Self:
        """A copy with plain tuples and numbers in every field, or an error. See `plain_fields`."""

    # The seat's actions.

    @property
    def actions(self) -> tuple[str, ...]:
        """Every legal action. There are none out of turn."""
        if not self.to_act:
            return ()
        if self.phase == PLAY:
            return playable(self._form, self.hand, self.played)
        if self.phase in CLASSES:
            return tuple(map(pick_text, contest.legal_picks(self._form, self.phase, self.hand)))
        if self.phase == EXCHANGE:
            return legal_discards(self.hand, self._discard_sizes)
        return choices_in(self.phase, self.hand)

    @property
    def _taken_before(self) -> int:
        """How many cards have been taken by the seats before this one."""
        by_seat = zip(self._form.exchangers, self._took, strict=False)
        return sum(took for seat, took in by_seat if seat < self.seat)

    @property
    def _discard_sizes(self) -> range:
        """How many cards this seat may exchange."""
        return discard_sizes(self._form, self.seat, self._taken_before)

    @property
    def _steps(self) -> int:
        """How many turns the deal has had."""
        talon_waits, calls = self.phase == TALON, self._calls_by_class
        return steps_taken(self._form, self.blanche, self._took, talon_waits, calls, self.played)

    # Views that a caller passes.

    def _trust(self) -> Self:
        """Note that a deal made this view, so that it needs no check."""
        _trusted[id(self)] = self
        return self

    @classmethod
    def _checked(cls, view: object) -> Self:
        """A view of this class, with plain tuples and numbers in it, whose parts agree."""
        if not isinstance(view, cls):
            if isinstance(view, BaseView):
                raise InputError(f"this advice is for a {cls._NAME}, not a {view._NAME}")
            raise InputError(
                "advice is for what one seat knows, such as deal.view(), "
                f"not a {type(view).__name__}"
            )
        if id(view) in _trusted:
            return view
        view = view._with_plain_fields()
        for faults in _faults_of_turn, _faults_of_exchange, _faults_of_cards:
            for is_faulty, part in faults(view):
                if is_faulty:
                    raise disagreement(part)
        return view

    @classmethod
    def _checked_turn(cls, view: object) -> Self:
        """`_checked`, for the seat that is to act."""
        view = cls._checked(view)
        if view.phase == OVER:
            raise InputError("the deal is over, so there is nothing to advise")
        if not view.to_act:
            names = view._form.seat_names
            raise InputError(
                f"it is {names[view.turn]}'s turn in the {view.phase}; "
                f"add what he did, and {names[view.seat]} can be advised"
            )
        return view

    @classmethod
    def _restored(cls, members: dict[str, Any]) -> Self:
        return cls._checked(super()._restored(members))


def read_action(view: BaseView, typed: Text) -> str:
    """An action as `actions` spells it, or an error that names the rule that it breaks."""
    return action_text(view.phase, read_move(view, typed))


def read_move(view: BaseView, typed: Text) -> Move:
    """The legal move that an action means, or an error that names the rule that it breaks."""
    form, phase, text = view._form, view.phase, plain(typed, "action", "AS")
    name = form.seat_names[view.seat]
    if phase == OVER:
        raise InputError(f"the deal is over, so {text!r} cannot follow")
    if phase in (BLANCHE, TALON):
        return read_choice(phase, text, name, view.hand)
    if phase in CLASSES:
        to_beat = contest.call_to_beat(form, view.seat, view._calls_by_class[CLASSES.index(phase)])
        return read_own_pick(form, phase, text, view.hand, to_beat)
    try:
        if phase == PLAY:
            return read_card(form, text, view.hand, view.played)
        return read_discard(text, name, view.hand, view._discard_sizes)
    except InputError:
        if not _is_declaration(text):
            raise
    if phase == PLAY:
        task = f"play a card, such as {view.actions[0]}"
    else:
        task = f"discard cards, such as {' '.join(view.hand[-2:])}"
    raise InputError(f"{quoted(text)} belongs to the declarations, and {name} is to {task}")


def _is_declaration(text: str) -> bool:
    """Whether text can only be a call or an answer."""
    is_call = not in_figures(text).strip().isdigit() and len(classes_called(text)) == 1
    return not cards_spelt(text) and bool(is_call or ANSWER.match(text))


# The check of each field by itself. A parameter called `name` is the field's, for messages.


def plain_fields(view: BaseView, form: Form) -> dict[str, Any]:
    """Check the fields that every view has in the same shape."""
    said = checked_list("blanche", view.blanche, form.seats)
    return {
        "seat": read_seat(view.seat, form),
        "phase": one_of("phase", view.phase, form.phases),
        "hand": in_order(checked_cards("hand", view.hand)),
        "dealt": checked_cards("dealt", view.dealt),
        "discards": checked_cards("discards", view.discards),
        "drawn": checked_cards("drawn", view.drawn),
        "played": checked_cards("played", view.played),
        "blanche": tuple(true_or_false("blanche", each) for each in said),
        "picks": checked_by_class("picks", view.picks, checked_pick),
    }


def checked_list(name: str, value: object, most: int) -> tuple[Any, ...]:
    items = items_of(value, f"a view's {name} must be a list")
    if len(items) > most:
        raise InputError(f"a view's {name} has {len(items)} items, and {most} is the most")
    return items


def checked_by_class(
    name: str, value: object, check: Callable[[str, str, object], Checked]
) -> tuple[Checked, ...]:
    """A list with an item for each class so far, each passed through `check(name, kind, item)`."""
    items = checked_list(name, value, len(CLASSES))
    return tuple(check(name, kind, item) for kind, item in zip(CLASSES, items, strict=False))


def checked_cards(name: str, value: object) -> Cards:
    cards = checked_list(name, value, len(PACK))
    if not all(isinstance(card, str) and card in BIT for card in cards):
        raise InputError(f"a view's {name} must be cards, such as ['AS', '7D']")
    if len(set(cards)) < len(cards):
        raise InputError(f"a card is twice in a view's {name}")
    return tuple(map(str, cards))


def checked_pick(name: str, kind: str, value: object) -> Pick:
    pick = tuple(checked_cards(name, each) for each in checked_list(name, value, HAND_SIZE))
    if not is_pick(kind, pick):
        raise InputError(f"a view's {name} has {pick}, which is no {kind}")
    return pick


def checked_call(name: str, kind: str, value: object) -> Call:
    size, height, answer = map(native, items_of(value, "a call is a size, height and answer", 3))
    if height is not None:
        highest = sum(PIPS) if kind == POINT else len(RANKS) - 1
        height = whole_number("a call's height", height, 0, highest)
    if answer not in (None, ""):
        one_of("answer", answer, ANSWERS)
    return Call(whole_number("a call's size", size, 0, len(RANKS)), height, answer)


# The check that the fields agree. Each generator yields, for one way in which they could disagree,
# whether they do and the part to blame. A later test may assume that the earlier ones have passed.


def disagreement(part: str) -> InputError:
    return InputError(f"no deal gives this view: its {part} and the rest of it disagree")


def _faults_of_turn(view: BaseView) -> Iterator[tuple[bool, str]]:
    """Each field must have grown as far as the order of turns says."""
    form, steps, calls = view._form, view._steps, view._calls_by_class
    taken = Counter(turn.phase for turn in form.opening[:steps])
    yield len(view.blanche) != taken[BLANCHE], "carte blanche"
    yield len(view._took) != taken[EXCHANGE], "cards taken"
    yield [*map(len, calls)] != [taken[kind] for kind in CLASSES], "calls"
    yield len(view.picks) != sum(len(heard) > view.seat for heard in calls), "picks"
    yield len(view.played) > form.cards_in_play, "play"

    phase, seat = turn_after(form, steps, view.played)
    yield view.turn != seat or view.to_act != (view.seat == seat and view.phase != OVER), "turn"
    may_be_counted_out = form.target and view.standing is not None
    if not (may_be_counted_out and view.phase == OVER):
        yield view.phase != phase, "turn"
        due = [form.seats_shown(steps)] * len(CLASSES)
        yield [*map(len, view._shown_by_class)] != due, "cards shown"


def _faults_of_exchange(view: BaseView) -> Iterator[tuple[bool, str]]:
    """No seat takes or sees more than its share. All take none if the exchange is not known."""
    form, own, rest_of_share = view._form, 0, 0
    for exchange, took in zip(form.exchanges, view._took, strict=False):
        yield took > exchange.most, "cards taken"
        if exchange.seat == view.seat:
            own = took
            if exchange.sees_rest and took in view._discard_sizes:
                rest_of_share = view._discard_sizes[-1] - took
    left = form.talon_size - sum(view._took)
    yield left < 0 or not len(view.drawn) == len(view.discards) == own, "cards taken"
    yield len(view.seen) not in (0, rest_of_share), "cards seen"
    yield len(view.turned_up) not in (0, left), "cards turned up"


def _faults_of_cards(view: BaseView) -> Iterator[tuple[bool, str]]:
    """No card is in two places, and the seat has declared and played only what it could."""
    form, own = view._form, view.dealt + view.drawn
    kept = in_order(without(own, view.discards))
    yield len(view.dealt) != form.hand_size or len({*own}) < len(own), "cards dealt"
    yield bool({*own} & {*view.seen, *view.turned_up}), "cards drawn or seen"
    yield bool(without(view.discards, view.dealt) or {*view.discards} & {*view.played}), "discards"
    yield view.hand != without(kept, view.played), "hand"
    yield any(without(cards, kept) for pick in view.picks for cards in pick), "picks"

    sizes = [form.hand_size if said and form.blanche_shown else 0 for said in view.blanche]
    yield [*map(len, view._blanche_cards)] != sizes, "carte blanche"
    for seat, cards in enumerate(view._blanche_cards):
        if seat == view.seat:
            is_misplaced = bool(without(cards, view.dealt))
        else:
            is_misplaced = without(cards, own, view.seen, view.turned_up) != cards
        yield is_misplaced or not is_blanche(cards), "carte blanche"

    shown = [
        (seat, card)
        for picks in view._shown_by_class
        for seat, pick in enumerate(picks)
        for card in sum(pick, ())
    ]
    played = [*zip(played_by(form, view.played), view.played, strict=True)]
    holders = dict.fromkeys(own, view.seat)
    for part, held in ("cards shown", shown), ("play", played):
        yield any(holders.setdefault(card, seat) != seat for seat, card in held), part
        yield any(seat == view.seat and card not in kept for seat, card in held), part
    for at, (seat, card) in enumerate(played):
        if seat == view.seat:
            before = view.played[:at]
            yield card not in playable(form, without(kept, before), before), "play"
