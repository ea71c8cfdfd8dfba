"""The public classes of the two-hand game: its rule options, count, view and deal.

They lay out the engine's state in the fields that users know. The rules are in their base classes.
"""

import functools
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from cardsolve._core.checks import items_of, native, one_of, quoted, true_or_false, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats.notation import Text
from cardsolve.piquet._rules.contest import calls_of
from cardsolve.piquet._rules.counts import PARTS, BaseCount, Item
from cardsolve.piquet._rules.deals import BaseDeal, ByClass, count_all_declared
from cardsolve.piquet._rules.declarations import CLASSES, Call, Pick
from cardsolve.piquet._rules.forms import (
    ELDER,
    OVER,
    TALON_SIZE,
    TWO_HAND,
    YOUNGER,
    BaseRules,
    Form,
    read_hands,
    read_seat,
)
from cardsolve.piquet._rules.pack import Cards, in_order, read_cards
from cardsolve.piquet._rules.standing import Standing, checked_standing
from cardsolve.piquet._rules.views import (
    BaseView,
    checked_by_class,
    checked_call,
    checked_cards,
    checked_list,
    checked_pick,
    disagreement,
    plain_fields,
    turn_after,
)

TARGETS = 100, 101, 150  # Of a game au cent.


@public
@dataclass(frozen=True, repr=False)
class Rules(BaseRules):
    """The rule options.

    Attributes:
        younger_must_discard: Whether Younger must take at least one card, as Law 22 has it.
        blanche_shown: Whether a carte blanche is shown when it is announced.
        target: For Piquet au cent, the points that win a game: 100, 101 or 150. None is for
            Rubicon Piquet.
        small_cards_count: Au cent, whether a seven, eight or nine counts when it is led or wins a
            trick.

    Raises:
        InputError: If there is no such target, or another option is not True or False.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.Partie(piquet.Rules(younger_must_discard=True)).rules
        Rules(younger_must_discard=True)
        >>> piquet.Rules(target=101, small_cards_count=False)
        Rules(younger_must_discard=False, target=101, small_cards_count=False)
    """

    younger_must_discard: bool = False
    blanche_shown: bool = False
    target: int | None = None
    small_cards_count: bool = True

    _NAME = "piquet.Rules"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.target is not None:
            if type(target := native(self.target)) is not int or target not in TARGETS:
                raise InputError(f"au cent is played to 100, 101 or 150, not {quoted(self.target)}")
            object.__setattr__(self, "target", target)
        elif not self.small_cards_count:
            raise InputError(
                "small cards count for nothing only au cent; give a target, such as 100"
            )


checked_rules = Rules._checked


def form_name(rules: Rules | Form) -> str:
    """Which two-hand game is played, for a message."""
    return f"Piquet au cent to {rules.target}" if rules.target else "Rubicon Piquet"


@public
@dataclass(frozen=True, repr=False)
class Count(BaseCount):
    """The points of a deal so far. `print` says them line by line.

    Attributes:
        items: Each thing counted, in the order in which points count.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> print(piquet.score_deal(elder, younger, ["AS JS"]))
        Elder    point of 6 in spades                  +6  makes 6
        Elder    tierce major in spades                +3  makes 9
        Elder    trio of aces                          +3  makes 12
        Elder    leads AS                              +1  makes 13
        Elder 13, Younger 0.
    """

    items: tuple[Item, ...]

    def points(self, seat: int | str, part: str | None = None) -> int:
        """Add up one seat's points.

        Args:
            seat: 0 or "elder"; 1 or "younger".
            part: "declarations", "play", "bonus" or "cards". By default, all of them.

        Returns:
            The points.

        Raises:
            InputError: If there is no such seat or part.
        """
        own = read_seat(seat)
        parts = PARTS if part is None else [one_of("part of a count", part, PARTS)]
        return sum(item.points for item in self.items if item.seat == own and item.part in parts)

    @property
    def elder(self) -> int:
        """Elder's points."""
        return self.totals[ELDER]

    @property
    def younger(self) -> int:
        """Younger's points."""
        return self.totals[YOUNGER]

    @classmethod
    def _of(cls, form: Form, items: tuple[Item, ...], winner: int | None = None) -> Self:
        return cls(items)

    @property
    def _form(self) -> Form:
        return TWO_HAND


def _as_one_call(calls: Sequence[Call]) -> Call:
    """Elder's call with Younger's answer, which is all that Younger says in a class."""
    answer = calls[YOUNGER].answer if len(calls) > YOUNGER else None
    return Call(calls[ELDER].size, calls[ELDER].height, answer)


def _as_each_seats(call: Call) -> tuple[Call, ...]:
    """The inverse of `_as_one_call`."""
    elder = Call(call.size, call.height, "")
    return (elder,) if call.answer is None else (elder, Call(0, None, call.answer))


def call_of(kind: str, elder: Pick, younger: Pick | None = None) -> Call:
    """What a `View` has heard in a class once Elder, and perhaps Younger, has picked."""
    return _as_one_call(calls_of(TWO_HAND, kind, [elder] if younger is None else [elder, younger]))


@public
@dataclass(frozen=True)
class View(BaseView):
    """All that one seat may know, and nothing else. `Deal.view` and `read_view` make one.

    Attributes:
        seat: 0 for Elder and 1 for Younger.
        phase: "blanche", "exchange", "talon", "point", "sequence", "set", "play" or "over".
        to_act: Whether it is this seat's turn.
        hand: The cards that it holds now.
        dealt: The cards that it was dealt.
        discards: Those that it threw.
        drawn: Those that it drew, from the top.
        seen: For Elder, the rest of the top five, from the top. Empty if a record leaves them out.
        turned_up: The last cards of the talon, if Younger turned them up.
        blanche: Whether each seat that has spoken announced carte blanche.
        took: How many cards each seat that has exchanged took.
        picks: What this seat has declared in each class so far.
        calls: What both have heard in each class so far.
        shown: For each seat, what it has shown in each class. Empty until it shows.
        played: The cards played, in order.
        rules: The rule options.
        standing: The state of the partie, or None for a deal played for points.
        blanche_cards: The hand that was shown as carte blanche, under `Rules.blanche_shown`.

    Examples:
        >>> import random
        >>> from cardsolve import piquet
        >>> view = piquet.Deal.shuffled(random.Random(1)).after("pass").after("pass").view()
        >>> view.phase, view.seat, len(view.actions)
        ('exchange', 0, 1585)
        >>> piquet.View.from_json(view.to_json()) == view
        True
    """

    seat: int
    phase: str
    to_act: bool
    hand: Cards
    dealt: Cards
    discards: Cards
    drawn: Cards
    seen: Cards
    turned_up: Cards
    blanche: tuple[bool, ...]
    took: tuple[int, ...]
    picks: tuple[Pick, ...]
    calls: tuple[Call, ...]
    shown: tuple[tuple[Pick, ...], tuple[Pick, ...]]
    played: Cards
    rules: Rules
    standing: Standing | None
    blanche_cards: Cards = field(default=(), repr=False)

    _NAME, _RULES, _OPTIONAL = "piquet.View", Rules, ("blanche_cards",)

    @property
    def turn(self) -> int:
        """The seat to act."""
        return turn_after(self._form, self._steps, self.played).seat

    @property
    def _form(self) -> Form:
        return TWO_HAND.under(self.rules)

    @property
    def _took(self) -> tuple[int, ...]:
        return self.took

    @property
    def _blanche_cards(self) -> tuple[Cards, ...]:
        return tuple(self.blanche_cards if announced else () for announced in self.blanche)

    @property
    def _calls_by_class(self) -> tuple[tuple[Call, ...], ...]:
        to_come = ((),) * (len(CLASSES) - len(self.calls))
        return (*map(_as_each_seats, self.calls), *to_come)

    @property
    def _shown_by_class(self) -> ByClass:
        return _transposed(self.shown, len(CLASSES))

    @classmethod
    def _of(cls, form: Form, **known: Any) -> Self:
        known["to_act"] = known.pop("turn") == known["seat"] and known["phase"] != OVER
        known["calls"] = tuple(_as_one_call(calls) for calls in known["calls"] if calls)
        known["shown"] = _transposed(known["shown"], form.seats)
        known["blanche_cards"] = sum(known["blanche_cards"], ())  # The pack allows only one.
        return cls(**known)

    def _with_plain_fields(self) -> Self:
        rules = checked_rules(self.rules)
        shown = items_of(self.shown, "a view's shown must be a list for each seat", 2)
        took = checked_list("took", self.took, 2)
        view = replace(
            self,
            **plain_fields(self, TWO_HAND),
            to_act=true_or_false("to_act", self.to_act),
            seen=checked_cards("seen", self.seen),
            turned_up=checked_cards("turned_up", self.turned_up),
            took=tuple(whole_number("took", each, 0, TALON_SIZE) for each in took),
            calls=checked_by_class("calls", self.calls, checked_call),
            shown=(
                checked_by_class("shown", shown[ELDER], checked_pick),
                checked_by_class("shown", shown[YOUNGER], checked_pick),
            ),
            rules=rules,
            standing=checked_standing(self.standing, rules.target),
            blanche_cards=in_order(checked_cards("blanche_cards", self.blanche_cards)),
        )
        # The engine's shape of a view would hide these two faults.
        if view.blanche_cards and not any(view.blanche):
            raise disagreement("carte blanche")
        if len(view.shown[YOUNGER]) > len(view.shown[ELDER]):
            raise disagreement("cards shown")
        return view


checked_view, checked_turn = View._checked, View._checked_turn


def _transposed(rows: ByClass, columns: int) -> ByClass:
    """Picks by seat and class as picks by class and seat, or the reverse. Rows may be short."""
    return tuple(tuple([row[at] for row in rows if at < len(row)]) for at in range(columns))


@public
@dataclass(frozen=True)
class Deal(BaseDeal[View, Count]):
    """The whole state of a deal, hidden cards and all. Seat 0 is Elder and seat 1 Younger.

    Start one with `of` or `shuffled`. A deal never changes: `after` returns the next state. Each
    seat acts in every phase, even with one legal action, so that a turn gives nothing away. Au
    cent, the deal is over as soon as a player has counted out.

    Attributes:
        dealt: Elder's hand and Younger's, as dealt.
        talon: Its cards, from the top. Empty if the deal was given after the exchange.
        rules: The rule options.
        standing: The state of the partie, or None for a deal played for points.
        blanche: Whether each seat that has spoken announced carte blanche.
        discards: What each seat that has exchanged threw.
        turned_up: Whether Younger turned up the last cards, once he has chosen.
        picks: What was declared: Elder's point, Younger's point, Elder's sequences, and so on.
        played: The cards played, in order.

    Examples:
        >>> import random
        >>> from cardsolve import piquet
        >>> deal, player = piquet.Deal.shuffled(random.Random(1)), piquet.player("rules")
        >>> while not deal.over:
        ...     deal = deal.after(player(deal.view()))
        >>> deal.count
        <Count: Elder 24, Younger 7>
    """

    dealt: tuple[Cards, Cards]
    talon: Cards
    rules: Rules = field(default_factory=Rules)
    standing: Standing | None = None
    blanche: tuple[bool, ...] = ()
    discards: tuple[Cards, ...] = ()
    turned_up: bool | None = None
    picks: tuple[Pick, ...] = ()
    played: Cards = ()

    _NAME, _RULES, _VIEW, _COUNT = "piquet.Deal", Rules, View, Count

    def __post_init__(self) -> None:
        if self.standing is None and self.rules.target:
            object.__setattr__(self, "standing", Standing(0, 0))

    @classmethod
    def of(
        cls,
        elder: Text,
        younger: Text,
        talon: Text | None = None,
        *,
        rules: Rules | None = None,
        standing: Sequence[int | None] | None = None,
    ) -> Self:
        """Start a deal with the given cards.

        Args:
            elder: His twelve cards, such as "AS KS 9S ...".
            younger: His twelve.
            talon: The other eight, from the top. Without them, the hands are those after the
                exchange.
            rules: The rule options.
            standing: Elder's total, Younger's and the deals left, in a partie. Au cent it is the
                two totals, which are 0 by default.

        Returns:
            The deal before any action.

        Raises:
            InputError: If a hand is not twelve cards, or a card is in two places.
        """
        deal = cls._from_text(TWO_HAND, (elder, younger), talon, rules, standing)
        return deal._without_exchange() if talon is None else deal

    @classmethod
    def shuffled(
        cls,
        rng: random.Random,
        *,
        rules: Rules | None = None,
        standing: Sequence[int | None] | None = None,
    ) -> Self:
        """Start a deal from a shuffled pack.

        Args:
            rng: A `random.Random` or a NumPy generator.
            rules: The rule options.
            standing: As for `of`.

        Returns:
            The deal before any action.

        Raises:
            InputError: If the standing cannot arise.
        """
        return cls._shuffled(TWO_HAND, rng, rules, standing)

    @property
    def seat(self) -> int:
        """The seat to act: 0 for Elder and 1 for Younger. Once one has counted out, it is his."""
        return self._turn.seat if self.winner is None else self.winner

    @functools.cached_property
    def _form(self) -> Form:
        return TWO_HAND.under(self.rules)

    @property
    def _discards(self) -> tuple[Cards, ...]:
        return self.discards

    @property
    def _picks_by_class(self) -> ByClass:
        return self.picks[:2], self.picks[2:4], self.picks[4:]

    def _with_discards(self, discards: tuple[Cards, ...]) -> Self:
        return replace(self, discards=discards)

    def _with_picks(self, picks: ByClass) -> Self:
        return replace(self, picks=sum(picks, ()))

    @classmethod
    def _of(
        cls, form: Form, dealt: tuple[Cards, ...], talon: Cards, rules: Any, standing: Any
    ) -> Self:
        return cls((dealt[ELDER], dealt[YOUNGER]), talon, rules, standing)

    @staticmethod
    def _checked_standing(form: Form, standing: object) -> Standing | None:
        return checked_standing(standing, form.target)

    @classmethod
    def _restored(cls, members: dict[str, Any]) -> Self:
        (elder, younger), rules, standing = members["dealt"], members["rules"], members["standing"]
        start = cls.of(elder, younger, members["talon"], rules=rules, standing=standing)
        return start._after_history(members["history"])


@public
def score_deal(elder: Text, younger: Text, tricks: Iterable[Text]) -> Count:
    """Count a deal in which everything is declared.

    Args:
        elder: Elder's hand after the exchange.
        younger: Younger's.
        tricks: Each as the card led and the card played to it. Fewer than twelve give the count so
            far.

    Returns:
        Both counts, item by item.

    Raises:
        InputError: If a hand or a card is not legal. The message gives the trick.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> piquet.score_deal(elder, younger, ["AS JS", "KS 9S"])
        <Count: Elder 14, Younger 0>
    """
    hands = read_hands(TWO_HAND, (elder, younger))
    return Count(count_all_declared(TWO_HAND, hands, _cards_of(tricks)).items)


def _cards_of(tricks: Iterable[Text]) -> Iterator[str]:
    listed = items_of(tricks, "tricks must be pairs of cards, such as [('AS', '7S')]")
    for number, trick in enumerate(listed, 1):
        try:
            if len(cards := read_cards(trick, "trick")) != 2:
                raise InputError(f"a trick is two cards, not {quoted(trick)}")
        except InputError as error:
            raise InputError(f"trick {number}: {error}") from None
        yield from cards
