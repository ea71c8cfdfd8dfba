"""The forms of Piquet, as data: for two players, Normand for three, and Voleur for four.

To add a form, write one more `Form` and list it in `FORMS`. To add a rule option, give `Form` a
field with the usual value, read it where the rule is, and give a `Rules` a field of the same name.
"""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, NamedTuple, Self

from cardsolve._core.checks import (
    instance_of,
    items_of,
    native,
    one_of,
    quoted,
    true_or_false,
    whole_number,
)
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.public import public
from cardsolve._formats.notation import Text
from cardsolve.piquet._rules.declarations import CLASSES, POINT, SEQUENCE, SET
from cardsolve.piquet._rules.pack import PACK, Cards, check_apart, in_order, read_cards

# The phases of a deal, besides the three classes. In TALON the dealer may turn up what is left.
BLANCHE, EXCHANGE, TALON, PLAY, OVER = "blanche", "exchange", "talon", "play", "over"

ELDER = 0  # The seat that speaks and leads first.
YOUNGER = 1  # The dealer, when two play.
TARGET = 100  # Of a game, unless a form has another.


class Turn(NamedTuple):
    """What is to be done next, and by which seat."""

    phase: str
    seat: int


class Exchange(NamedTuple):
    """A seat's right to discard, and to draw as many cards from the top of the talon."""

    seat: int
    least: int = 0
    most: int = len(PACK)  # He can never take more than are left.
    sees_rest: bool = False  # Whether he looks at the cards that he might have taken and did not.


@dataclass(frozen=True)
class Form:
    """One way to play Piquet. Seats count from Elder in the order of play, and the last deals.

    The defaults are what Normand and Voleur have in common.

    Attributes:
        name: As commands and records have it.
        seat_names: In the order of play.
        hand_size: The cards dealt to each seat. The rest are the talon.
        side_names: For partnerships, whose members sit alternately. By default each plays alone.
        exchanges: Who may exchange, in seat order.
        rounds: The order of turns. Each round goes once round the table, and gives a seat these
            phases in a row. Point, sequence and set keep their order. After the last round only
            cards are played.
        dealer_shows_late: Whether the dealer shows his combinations only after the first lead.
        least_pips: What a point needs, to be called.
        bonus_at: The count that earns a pique or a repique, if no opponent has counted.
        pique: What is added for reaching it in play.
        repique: What is added for reaching it in the declarations.
        target: The total that wins a game at once, or None if a fixed number of deals is played.
        blanche_shown: Whether a carte blanche is shown when it is announced.
        small_cards_count: Whether a seven, eight or nine counts when it is led or wins a trick.
        younger_must_discard: Whether the dealer must take at least one card.
    """

    name: str
    seat_names: tuple[str, ...]
    hand_size: int
    side_names: tuple[str, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    rounds: tuple[tuple[str, ...], ...] = ((BLANCHE,), (EXCHANGE,), (POINT,), (SEQUENCE,), (SET,))
    dealer_shows_late: bool = False
    least_pips: int = 0
    bonus_at: int = 20
    pique: int = 40
    repique: int = 70
    # The rule options. A field of the same name in a `Rules` overrides each: see `under`.
    target: int | None = TARGET
    blanche_shown: bool = False
    small_cards_count: bool = True
    younger_must_discard: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "side_names", self.side_names or self.seat_names)

    def __hash__(self) -> int:
        return hash(self.name)  # Forms are keys of caches that every action consults.

    @functools.cache  # noqa: B019 (There are few forms, and they live for ever.)
    def under(self, rules: "BaseRules") -> "Form":
        """This form with the options that `rules` sets. Its name stays the same."""
        return replace(self, **vars(rules))

    @property
    def title(self) -> str:
        """The name in a sentence: "Piquet", "Piquet Normand"."""
        return "Piquet" if self.name == "piquet" else f"Piquet {self.name.title()}"

    @functools.cached_property
    def seats(self) -> int:
        return len(self.seat_names)

    @property
    def dealer(self) -> int:
        return self.seats - 1

    @functools.cached_property
    def sides(self) -> tuple[int, ...]:
        """The side that each seat counts for."""
        return tuple(seat % len(self.side_names) for seat in range(self.seats))

    @property
    def has_partners(self) -> bool:
        return len(self.side_names) < self.seats

    def opposed(self, seat: int, other: int) -> bool:
        """Whether two seats count for different sides."""
        return self.sides[seat] != self.sides[other]

    @functools.cached_property
    def talon_size(self) -> int:
        return len(PACK) - self.seats * self.hand_size

    @functools.cached_property
    def cards_in_play(self) -> int:
        """How many cards are played in a whole deal."""
        return self.seats * self.hand_size

    @functools.cached_property
    def exchangers(self) -> tuple[int, ...]:
        """The seats that exchange."""
        return tuple(exchange.seat for exchange in self.exchanges)

    @functools.cached_property
    def opening(self) -> tuple[Turn, ...]:
        """Every turn of the `rounds`."""
        only_for = {EXCHANGE: self.exchangers, TALON: (self.dealer,)}
        return tuple(
            Turn(phase, seat)
            for phases in self.rounds
            for seat in range(self.seats)
            for phase in phases
            if phase not in only_for or seat in only_for[phase]
        )

    @functools.cached_property
    def phases(self) -> tuple[str, ...]:
        """Every phase that a deal can be in."""
        return tuple(dict.fromkeys([*(turn.phase for turn in self.opening), PLAY, OVER]))

    @functools.cached_property
    def counts_late(self) -> bool:
        """Whether cards are played before all have declared, so that the count must wait."""
        return any(turn.phase == PLAY for turn in self.opening)

    def seats_shown(self, steps: int) -> int:
        """How many seats, from Elder on, have shown what they score after so many turns."""
        if steps < len(self.opening):
            return 0
        if steps == len(self.opening) and self.dealer_shows_late:
            return self.seats - 1
        return self.seats


TWO_HAND = Form(
    name="piquet",
    seat_names=("Elder", "Younger"),
    hand_size=12,
    exchanges=(Exchange(ELDER, least=1, most=5, sees_rest=True), Exchange(YOUNGER)),
    rounds=((BLANCHE,), (EXCHANGE,), (TALON,), (POINT,), (SEQUENCE,), (SET,)),
    dealer_shows_late=True,
    bonus_at=30,
    pique=30,
    repique=60,
    target=None,
)
NORMAND = Form(
    name="normand",
    seat_names=("Elder", "Middle", "Dealer"),
    hand_size=10,
    exchanges=(Exchange(seat=2),),
)
VOLEUR = Form(
    name="voleur",
    seat_names=("Elder", "Second", "Third", "Dealer"),
    hand_size=8,
    side_names=("Elder's side", "Dealer's side"),
    rounds=((BLANCHE, *CLASSES, PLAY),),
    least_pips=30,
)

FORMS = {form.name: form for form in (NORMAND, VOLEUR)}  # Those that `piquet.several` plays.
ALL_FORMS = {TWO_HAND.name: TWO_HAND} | FORMS

# Kernels cannot read a form, so here are its numbers as plain globals: first the two-hand game's.
SEATS, HAND_SIZE, TALON_SIZE = TWO_HAND.seat_names, TWO_HAND.hand_size, TWO_HAND.talon_size
ELDERS_SHARE = TWO_HAND.exchanges[ELDER].most
BONUS_AT, PIQUE_POINTS, REPIQUE_POINTS = TWO_HAND.bonus_at, TWO_HAND.pique, TWO_HAND.repique
SEVERAL_BONUS_AT, SEVERAL_PIQUE, SEVERAL_REPIQUE = Form.bonus_at, Form.pique, Form.repique


@public
@dataclass(frozen=True, repr=False)
class BaseRules:
    """The rule options that a user may set. Each field overrides the form's own of that name."""

    _NAME: ClassVar[str]  # The public one, for messages.

    def __post_init__(self) -> None:
        for option in fields(self):
            if option.type is bool:
                vars(self)[option.name] = true_or_false(option.name, getattr(self, option.name))

    def __repr__(self) -> str:
        options = (f"{name}={value!r}" for name, value in options_of(self).items())
        return f"Rules({', '.join(options)})"

    @classmethod
    def _checked(cls, rules: object) -> Self:
        """The rules that a caller passed, or the usual ones for None."""
        return cls() if rules is None else instance_of(cls, rules, f"rules must be a {cls._NAME}")


def options_of(rules: BaseRules) -> dict[str, Any]:
    """The options by name, for storing. All but the first are left out at their usual values."""
    first, *others = fields(rules)
    unusual = (each for each in others if getattr(rules, each.name) != each.default)
    return {each.name: getattr(rules, each.name) for each in (first, *unusual)}


def form_named(name: object) -> Form:
    """One of the `FORMS`, by its name as a user typed it."""
    return FORMS[one_of("form", name.strip().lower() if isinstance(name, str) else name, FORMS)]


def read_seat(seat: object, form: Form = TWO_HAND) -> int:
    """A seat, from its number or its name. False and True will do only where there are two."""
    number = native(seat)
    is_number = form.seats == 2 if isinstance(number, bool) else isinstance(number, int)
    if is_number and 0 <= number < form.seats:
        return int(number)
    names, word = [name.lower() for name in form.seat_names], str(number).strip().lower()
    for place, name in enumerate(names):
        if word in (name, str(place)):
            return place
    choices = f"{', '.join(names[:-1])} or {names[-1]}"
    raise InputError(f"the seat is {choices}, not {quoted(seat)}{suggestion(word, names)}")


def read_hand(text: Text, name: str = "hand", form: Form = TWO_HAND) -> Cards:
    """A whole hand, in order. An error calls it by `name`."""
    cards = read_cards(text, name)
    if len(cards) != form.hand_size:
        raise InputError(f"the {name} has {len(cards)} cards, and a hand has {form.hand_size}")
    return in_order(cards)


def read_hands(form: Form, texts: Iterable[Text]) -> tuple[Cards, ...]:
    """Every seat's hand, Elder's first. No card may be in two."""
    expected = f"{form.title} takes a list of {form.seats} hands, Elder's first"
    hands: list[Cards] = []
    for name, text in zip(form.seat_names, items_of(texts, expected, form.seats), strict=True):
        hand = read_hand(text, f"hand of {name}", form)
        for holder, earlier in zip(form.seat_names, hands, strict=False):
            check_apart(hand, earlier, f"in {holder}'s hand")
        hands.append(hand)
    return tuple(hands)


def checked_totals(form: Form, totals: object, most: int | None = TARGET - 1) -> tuple[int, ...]:
    """A total for each side, up to `most`. By default none may have won the usual game."""
    sides = len(form.side_names)
    listed = items_of(totals, f"{form.title} has {sides} totals", sides)
    return tuple(whole_number("a total", total, 0, most) for total in listed)
