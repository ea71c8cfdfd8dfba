"""The public classes of the games for three and four: rule options, count, view, deal and game.

They lay out the engine's state in the fields that users know, and hold their form by its name. The
rules are in their base classes. They serve any of the `FORMS`, with one limit: they have no field
for a look at the talon, so such a form has no `sees_rest` and no TALON phase.
"""

import functools
import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from cardsolve._core.checks import whole_number
from cardsolve._core.public import public
from cardsolve._formats.notation import Text
from cardsolve.piquet._rules import two_hand
from cardsolve.piquet._rules.counts import BaseCount, Item
from cardsolve.piquet._rules.deals import AnyDeal, BaseDeal, ByClass, count_all_declared
from cardsolve.piquet._rules.declarations import Call, Pick
from cardsolve.piquet._rules.forms import (
    FORMS,
    OVER,
    TWO_HAND,
    BaseRules,
    Form,
    checked_totals,
    form_named,
    read_hands,
    read_seat,
)
from cardsolve.piquet._rules.games import BaseGame
from cardsolve.piquet._rules.pack import Cards, read_cards
from cardsolve.piquet._rules.partie import Partie
from cardsolve.piquet._rules.views import (
    BaseView,
    checked_by_class,
    checked_call,
    checked_cards,
    checked_list,
    checked_pick,
    plain_fields,
)


def _as_field(form: Form, by_exchange: tuple[Any, ...]) -> Any:
    """The field `discards` of a deal, or `took` of a view, from an item for each exchange so far.

    It is None before the exchange. After it, it is the one item if only one seat exchanges.
    """
    if not by_exchange:
        return None
    return by_exchange[0] if len(form.exchanges) == 1 else by_exchange


def _by_exchange(form: Form, value: Any) -> tuple[Any, ...]:
    """The inverse of `_as_field`."""
    if value is None:
        return ()
    return (value,) if len(form.exchanges) <= 1 else value


def checked_standing(form: Form, standing: object) -> tuple[int, ...] | None:
    """Each side's total before a deal, or None for a deal that is part of no game."""
    if standing is None:
        return None
    return checked_totals(form, standing, form.target - 1 if form.target else None)


@public
@dataclass(frozen=True, repr=False)
class Rules(BaseRules):
    """The rule options of Normand and Voleur.

    Attributes:
        blanche_shown: Whether a carte blanche is shown when it is announced.

    Raises:
        InputError: If that is not True or False.

    Examples:
        >>> from cardsolve.piquet import several
        >>> several.Game("voleur", several.Rules(blanche_shown=True)).rules
        Rules(blanche_shown=True)
    """

    blanche_shown: bool = False

    _NAME = "piquet.several.Rules"


checked_rules = Rules._checked


@public
@dataclass(frozen=True, repr=False)
class Count(BaseCount):
    """The points of a deal of Normand or Voleur so far. `print` says them line by line.

    Attributes:
        form: "normand" or "voleur".
        items: Each thing counted, in the order in which points count. In Voleur an item's `seat`
            is its side: 0 for Elder's, and 1 for the dealer's.
        winner: The seat, or side, that has counted out in this deal, if it is part of a game.

    Examples:
        >>> from cardsolve.piquet import voleur
        >>> hands = "A.A.AQ.AQJT", "KQJT..JT98.", ".KQJ.K7.K98", "987.T987..7"
        >>> voleur.score_deal(hands, "AH")
        <Count: Elder's side 22, Dealer's side 15>
    """

    form: str
    items: tuple[Item, ...]
    winner: int | None = None

    @classmethod
    def _of(cls, form: Form, items: tuple[Item, ...], winner: int | None = None) -> Self:
        return cls(form.name, items, winner)

    @property
    def _form(self) -> Form:
        return FORMS[self.form]

    def _lines(self) -> list[str]:
        lines = super()._lines()
        if self.winner is not None:
            lines.append(
                f"{self._form.side_names[self.winner]} has counted out, and wins the game."
            )
        return lines


@public
@dataclass(frozen=True)
class View(BaseView):
    """All that one seat may know, and nothing else. `Deal.view` and `read_view` make one.

    Attributes:
        form: "normand" or "voleur".
        seat: From 0 for Elder, in the order of play.
        phase: "blanche", "exchange", "point", "sequence", "set", "play" or "over".
        turn: The seat to act.
        hand: The cards that this seat holds now.
        dealt: The cards that it was dealt.
        discards: Those that it threw, if it is Normand's dealer.
        drawn: Those that it then drew, from the top.
        blanche: Whether each seat that has spoken announced carte blanche.
        blanche_cards: For each of them, the hand that he showed under `Rules.blanche_shown`.
        took: How many cards Normand's dealer took, once he has.
        picks: What this seat has declared in each class so far.
        calls: For each class, what was heard from each seat that has spoken. A `Call` has the size
            and height of the seat's own combination, as far as he told them, and his answer to the
            best call of his opponents, which is "" if they had made none.
        shown: For each class, what each seat has shown. Empty until all that scores is shown.
        played: The cards played, in order.
        rules: The rule options.
        standing: Each side's total before the deal, or None if it is part of no game.

    Examples:
        >>> import random
        >>> from cardsolve.piquet import several
        >>> view = several.Deal.shuffled("normand", random.Random(1)).after("pass").view()
        >>> view.phase, view.seat, view.actions
        ('blanche', 1, ('announce', 'pass'))
        >>> several.View.from_json(view.to_json()) == view
        True
    """

    form: str
    seat: int
    phase: str
    turn: int
    hand: Cards
    dealt: Cards
    discards: Cards
    drawn: Cards
    blanche: tuple[bool, ...]
    blanche_cards: tuple[Cards, ...]
    took: int | None
    picks: tuple[Pick, ...]
    calls: tuple[tuple[Call, ...], ...]
    shown: tuple[tuple[Pick, ...], ...]
    played: Cards
    rules: Rules
    standing: tuple[int, ...] | None

    _NAME, _RULES = "piquet.several.View", Rules
    seen = turned_up = ()

    @property
    def to_act(self) -> bool:
        """Whether it is this seat's turn."""
        return self.turn == self.seat and self.phase != OVER

    @property
    def _form(self) -> Form:
        return FORMS[self.form].under(self.rules)

    @property
    def _took(self) -> tuple[int, ...]:
        return _by_exchange(self._form, self.took)

    @property
    def _blanche_cards(self) -> tuple[Cards, ...]:
        return self.blanche_cards

    @property
    def _calls_by_class(self) -> tuple[tuple[Call, ...], ...]:
        return self.calls

    @property
    def _shown_by_class(self) -> ByClass:
        return self.shown

    @classmethod
    def _of(cls, form: Form, **known: Any) -> Self:
        del known["seen"], known["turned_up"]
        known["took"] = _as_field(form, known["took"])
        return cls(form.name, **known)

    def _with_plain_fields(self) -> Self:
        form = form_named(self.form)

        def by_seat(check: Callable[[str, str, object], Any]) -> Callable[[str, str, object], Any]:
            return lambda name, kind, value: tuple(
                check(name, kind, each) for each in checked_list(name, value, form.seats)
            )

        hands = checked_list("blanche_cards", self.blanche_cards, form.seats)
        took = checked_list("took", _by_exchange(form, self.took), form.seats)
        return replace(
            self,
            **plain_fields(self, form),
            form=form.name,
            turn=read_seat(self.turn, form),
            blanche_cards=tuple(checked_cards("blanche_cards", hand) for hand in hands),
            took=_as_field(form, tuple(whole_number("took", n, 0, form.talon_size) for n in took)),
            calls=checked_by_class("calls", self.calls, by_seat(checked_call)),
            shown=checked_by_class("shown", self.shown, by_seat(checked_pick)),
            rules=checked_rules(self.rules),
            standing=checked_standing(form, self.standing),
        )


checked_turn = View._checked_turn


@public
@dataclass(frozen=True)
class Deal(BaseDeal[View, Count]):
    """The whole state of a deal of Normand or Voleur, hidden cards and all.

    Seats count from 0 for Elder, in the order of play, and the last is the dealer. Start a deal
    with `of` or `shuffled`. It never changes: `after` returns the next state. Each seat acts in
    every phase, even with one legal action, so that a turn gives nothing away.

    Attributes:
        form: "normand" or "voleur".
        dealt: Each seat's hand, as dealt.
        talon: Normand's two cards, from the top.
        rules: The rule options.
        standing: Each side's total before the deal, or None if it is part of no game.
        blanche: Whether each seat that has spoken announced carte blanche.
        discards: What Normand's dealer threw, once he has chosen.
        picks: For point, sequence and set, what each seat that has spoken declared.
        played: The cards played, in order.

    Examples:
        >>> import random
        >>> from cardsolve.piquet import several
        >>> deal = several.Deal.shuffled("voleur", random.Random(1))
        >>> while not deal.over:
        ...     deal = deal.after(deal.actions()[0])
        >>> len(deal.played), len(deal.count.totals)
        (32, 2)
    """

    form: str
    dealt: tuple[Cards, ...]
    talon: Cards
    rules: Rules = field(default_factory=Rules)
    standing: tuple[int, ...] | None = None
    blanche: tuple[bool, ...] = ()
    discards: Cards | None = None
    picks: tuple[tuple[Pick, ...], ...] = ((), (), ())
    played: Cards = ()

    _NAME, _RULES, _VIEW, _COUNT = "piquet.several.Deal", Rules, View, Count
    turned_up = None

    @classmethod
    def of(
        cls,
        form: str,
        hands: Iterable[Text],
        talon: Text | None = None,
        *,
        rules: Rules | None = None,
        standing: Iterable[int] | None = None,
    ) -> Self:
        """Start a deal with the given cards.

        Args:
            form: "normand" or "voleur".
            hands: Each seat's cards, Elder's first.
            talon: Normand's other two, from the top. By default they lie in the pack's order.
            rules: The rule options.
            standing: In a game, each side's total so far, Elder's first.

        Returns:
            The deal before any action.

        Raises:
            InputError: If a hand has the wrong number of cards, or a card is in two places.
        """
        return cls._from_text(form_named(form), hands, talon, rules, standing)

    @classmethod
    def shuffled(
        cls,
        form: str,
        rng: random.Random,
        *,
        rules: Rules | None = None,
        standing: Iterable[int] | None = None,
    ) -> Self:
        """Start a deal from a shuffled pack.

        Args:
            form: "normand" or "voleur".
            rng: A `random.Random` or a NumPy generator.
            rules: The rule options.
            standing: As for `of`.

        Returns:
            The deal before any action.

        Raises:
            InputError: If there is no such form, or a total has reached 100.
        """
        return cls._shuffled(form_named(form), rng, rules, standing)

    @functools.cached_property
    def _form(self) -> Form:
        return FORMS[self.form].under(self.rules)

    @property
    def _discards(self) -> tuple[Cards, ...]:
        return _by_exchange(self._form, self.discards)

    @property
    def _picks_by_class(self) -> ByClass:
        return self.picks

    def _with_discards(self, discards: tuple[Cards, ...]) -> Self:
        return replace(self, discards=_as_field(self._form, discards))

    def _with_picks(self, picks: ByClass) -> Self:
        return replace(self, picks=picks)

    @classmethod
    def _of(
        cls, form: Form, dealt: tuple[Cards, ...], talon: Cards, rules: Any, standing: Any
    ) -> Self:
        return cls(form.name, dealt, talon, rules, standing)

    _checked_standing = staticmethod(checked_standing)

    def _stored(self) -> dict[str, Any]:
        return {"form": self.form} | super()._stored()

    @classmethod
    def _restored(cls, members: dict[str, Any]) -> Self:
        cards, rules = (members["dealt"], members["talon"]), members["rules"]
        start = cls.of(members["form"], *cards, rules=rules, standing=members["standing"])
        return start._after_history(members["history"])


def score_deal(
    form: Form, hands: Iterable[Text], played: Text, blanche: Iterable[int | str]
) -> Count:
    """Count a deal in which everything is declared, from what a caller passed."""
    held, cards = read_hands(form, hands), read_cards(played, "play")
    return Count._of(form, *count_all_declared(form, held, cards, blanche))


@public
@dataclass(frozen=True)
class Game(BaseGame[Deal]):
    """A game to 100. Players count from 0, who is Elder in the first deal; the deal passes left.

    In Voleur players 0 and 2 share the first total, and 1 and 3 the second.

    Attributes:
        form: "normand" or "voleur".
        rules: The rule options.
        totals: Each player's points, or each pair's. By default they are all 0.
        deals: How many deals have been played.

    Raises:
        InputError: If there is no such form, or not a whole number for each total.

    Examples:
        >>> from cardsolve.piquet import several
        >>> game = several.Game("normand", totals=(40, 95, 12), deals=4)
        >>> game.elder, game.standing
        (1, (95, 12, 40))
    """

    form: str
    rules: Rules = field(default_factory=Rules)
    totals: tuple[int, ...] = ()
    deals: int = 0

    _NAME, _NOUN, _RULES, _DEAL = "piquet.several.Game", "game", Rules, Deal

    def __post_init__(self) -> None:
        form = form_named(self.form)
        is_new = type(self.totals) is tuple and not self.totals
        totals = [0] * len(form.side_names) if is_new else self.totals
        vars(self).update(
            form=form.name,
            rules=checked_rules(self.rules),
            totals=checked_totals(form, totals, None),
            deals=whole_number("deals", self.deals, 0),
        )

    @property
    def over(self) -> bool:
        """Whether somebody has counted out."""
        return max(self.totals) >= (self._form.target or math.inf)

    @property
    def winner(self) -> int | None:
        """The player or pair that has won. Of equals it is the first to play in the last deal."""
        if not self.over:
            return None
        return max(self._places(self.deals - 1), key=self.totals.__getitem__)

    @property
    def standing(self) -> tuple[int, ...]:
        """The totals as the next deal sees them, Elder's first."""
        return self._totals_by_side

    @property
    def _form(self) -> Form:
        return FORMS[self.form].under(self.rules)

    @classmethod
    def _of(
        cls, form: Form, rules: Any, totals: Sequence[int] | None = None, deals: int = 0
    ) -> Self:
        return cls(form.name, rules, tuple(totals or ()), deals)


@dataclass(frozen=True)
class Classes:
    """The public classes that a form is played with."""

    rules: type[BaseRules]
    count: type[BaseCount]
    view: type[BaseView]
    deal: type[AnyDeal]
    game: type[BaseGame[Any]]


def classes_of(form: Form) -> Classes:
    """For code that serves every form, and must make a deal or a game of one."""
    if form.name == TWO_HAND.name:
        return Classes(two_hand.Rules, two_hand.Count, two_hand.View, two_hand.Deal, Partie)
    return Classes(Rules, Count, View, Deal, Game)
