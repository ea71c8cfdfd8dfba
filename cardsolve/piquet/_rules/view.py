"""What one seat knows of a deal, and what it may do."""

import itertools
import weakref
from dataclasses import dataclass, field

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.notation import Text, plain
from cardsolve._core.public import public
from cardsolve._formats import stored
from cardsolve.piquet._rules.cards import (
    SEATS,
    YOUNGER,
    Cards,
    read_cards,
)
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    NOTHING,
    Call,
    Pick,
    legal_picks,
    pick_text,
    read_pick,
)
from cardsolve.piquet._rules.picks import own_pick
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    EXCHANGE,
    LEAVE,
    OVER,
    PASS,
    PLAY,
    TALON,
    TURN_UP,
    Rules,
    Standing,
    check_apart_from_play,
    check_blanche,
    discard_sizes,
    discard_text,
    is_blanche,
    options_of,
    playable,
    read_discard,
    revoke,
)
from cardsolve.piquet._rules.speech import ALL, ANSWER, classes_called, in_figures, read_said
from cardsolve.piquet._rules.spelling import cards_spelt, standard_cards
from cardsolve.piquet._rules.view_check import checked_fields

_OTHER_WORDS = {
    BLANCHE: {"carte blanche": ANNOUNCE, "announce carte blanche": ANNOUNCE}
    | {"yes": ANNOUNCE, "no": PASS},
    TALON: {"yes": TURN_UP, "no": LEAVE},
}


@public
@dataclass(frozen=True)
class View:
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

    @property
    def actions(self) -> tuple[str, ...]:
        """Every legal action. There are none out of turn."""
        if not self.to_act:
            return ()
        if self.phase == PLAY:
            return playable(self.hand, self.played)
        if self.phase == BLANCHE:
            return (ANNOUNCE, PASS) if is_blanche(self.hand) else (PASS,)
        if self.phase == TALON:
            return LEAVE, TURN_UP
        if self.phase in CLASSES:
            return tuple(map(pick_text, legal_picks(self.phase, self.hand)))
        throws = (itertools.combinations(self.hand, size) for size in sizes_for(self))
        return tuple(map(discard_text, itertools.chain(*throws)))

    def to_json(self) -> str:
        """The view as JSON text, which `from_json` reads in this and every later release."""
        fields = vars(self) | {"rules": options_of(self.rules)}
        if not self.blanche_cards:
            fields.pop("blanche_cards", None)
        return stored.to_json("piquet.View", **fields)

    @classmethod
    def from_json(cls, text: str) -> "View":
        """Read what `to_json` wrote, in this or any earlier release.

        Args:
            text: The JSON, as text or already parsed.

        Returns:
            An object equal to the one that was stored.

        Raises:
            InputError: If it is of another kind, or breaks the rules.
        """
        with stored.from_json("piquet.View", text) as fields:
            fields.setdefault("blanche_cards", ())
            return checked_view(stored.built(cls, fields, rules=Rules(**fields["rules"])))


def sizes_for(view: View) -> range:
    """How many cards this seat may take."""
    return discard_sizes(view.seat, sum(view.took[:1]), view.rules)


def read_action(view: View, typed: Text) -> str:
    """An action as `View.actions` spells it, or an error that names the rule that it breaks."""
    text = plain(typed, "action", "AS")
    if view.phase == OVER:
        raise InputError(f"the deal is over, so {text!r} cannot follow")
    if view.phase in CLASSES:
        if text in (ALL, NOTHING) or standard_cards(text.replace("+", " ")):  # As bots declare.
            return pick_text(read_pick(view.phase, text, view.hand))
        call = view.calls[-1] if view.seat == YOUNGER else None
        return pick_text(own_pick(view.phase, read_said(view.phase, text), view.hand, call))
    if view.phase in (EXCHANGE, PLAY):
        return _read_cards(view, text)
    word = " ".join(text.lower().rstrip(".! ").split())
    word = _OTHER_WORDS[view.phase].get(word, word)
    if word == ANNOUNCE and view.phase == BLANCHE:
        check_blanche(view.hand, SEATS[view.seat])
    if word not in view.actions:
        choices = " or ".join(view.actions)
        raise InputError(f"choose {choices}, not {text!r}{suggestion(word, view.actions)}")
    return word


def _read_cards(view: View, text: str) -> str:
    """A discard or a card to play."""
    try:
        if view.phase == PLAY:
            return _read_card(view, text)
        return discard_text(read_discard(text, view.seat, view.hand, sizes_for(view)))
    except InputError:
        is_call = not in_figures(text).strip().isdigit() and len(classes_called(text)) == 1
        if cards_spelt(text) or not (is_call or ANSWER.match(text)):
            raise
    task = "play a card, such as" if view.phase == PLAY else "discard cards, such as"
    example = view.actions[0] if view.phase == PLAY else " ".join(view.hand[-2:])
    raise InputError(
        f"{quoted(text)} belongs to the declarations, and {SEATS[view.seat]} is to {task} {example}"
    )


def _read_card(view: View, text: str) -> str:
    if text in (legal := view.actions):
        return text
    cards = read_cards(text, "play")
    if len(cards) != 1:
        raise InputError(f"play one card at a time, not {text!r}")
    (card,) = cards
    check_apart_from_play(card, view.played)
    if card not in view.hand:
        raise InputError(f"{card} is not in {SEATS[view.seat]}'s hand, and it is his turn")
    if card not in legal:
        raise revoke(view.seat, card, view.played[-1], legal[0])
    return card


# By id, the living views that a `Deal` made. A bot would lose time checking them.
_sound: "weakref.WeakValueDictionary[int, View]" = weakref.WeakValueDictionary()


def vouched_for(view: View) -> View:
    """A view that the rules engine has made."""
    _sound[id(view)] = view
    return view


def checked_view(view: object) -> View:
    """A view with plain tuples and numbers in it, whose parts agree."""
    if not isinstance(view, View):
        raise InputError(
            f"advice is for what one seat knows, such as deal.view(), not a {type(view).__name__}"
        )
    return view if id(view) in _sound else View(**checked_fields(vars(view)))


def checked_turn(view: object) -> View:
    """`checked_view`, for the seat that is to act."""
    view = checked_view(view)
    if view.phase == OVER:
        raise InputError("the deal is over, so there is nothing to advise")
    if not view.to_act:
        raise InputError(
            f"it is {SEATS[1 - view.seat]}'s turn in the {view.phase}; "
            f"add what he did, and {SEATS[view.seat]} can be advised"
        )
    return view
