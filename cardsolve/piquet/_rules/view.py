"""What one seat knows of a deal, and what it may do."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

from cardsolve._core.checks import instance_of, items_of, true_or_false, whole_number
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.notation import Text, plain
from cardsolve.piquet._rules.cards import (
    ELDER,
    SEATS,
    SUIT_NAMES,
    TALON_SIZE,
    Cards,
    in_order,
    of_suit,
    read_cards,
    without,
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

BLANCHE, EXCHANGE, TALON, PLAY, OVER = "blanche", "exchange", "talon", "play", "over"
ANNOUNCE, PASS, TURN_UP, LEAVE = "announce", "pass", "turn up", "leave"
ELDERS_SHARE = 5
DEALS, EXTRA_DEALS = 6, 2
MOST_TOTAL = 2000  # More than eight deals can bring.


@dataclass(frozen=True)
class Rules:
    """The rule options. With `younger_must_discard`, Younger takes at least one card (Law 22)."""

    younger_must_discard: bool = False

    def __post_init__(self) -> None:
        must = true_or_false("younger_must_discard", self.younger_must_discard)
        object.__setattr__(self, "younger_must_discard", must)


def checked_rules(rules: object) -> Rules:
    """The rules that a caller passed, or the usual ones."""
    return Rules() if rules is None else instance_of(Rules, rules, "rules must be a piquet.Rules")


class Standing(NamedTuple):
    """A partie before a deal: both totals, and the deals left, counting this one."""

    elder: int
    younger: int
    deals_left: int


def checked_standing(standing: object) -> Standing | None:
    """A standing from any three numbers, or None for a deal played for points."""
    if standing is None:
        return None
    expected = "a standing is Elder's total, Younger's total and the deals left"
    *totals, deals_left = items_of(standing, expected, 3)
    elder, younger = (whole_number("a total", total, 0, MOST_TOTAL) for total in totals)
    return Standing(elder, younger, whole_number("the deals left", deals_left, 1, DEALS))


def is_blanche(hand: Cards) -> bool:
    """Whether a hand has no king, queen or jack."""
    return not any(card[0] in "KQJ" for card in hand)


def discard_sizes(seat: int, elder_took: int, rules: Rules) -> range:
    """How many cards a seat may take."""
    if seat == ELDER:
        return range(1, ELDERS_SHARE + 1)
    return range(int(rules.younger_must_discard), TALON_SIZE - elder_took + 1)


def check_discard_size(seat: int, size: int, sizes: range) -> None:
    """Refuse too many discards, or too few."""
    if size not in sizes:
        raise InputError(
            f"{SEATS[seat]} discards {size} card{'s' * (size != 1)}, and must discard from "
            f"{sizes[0]} to {sizes[-1]}"
        )


def discard_text(cards: Cards) -> str:
    """A discard as an action."""
    return " ".join(cards) or NOTHING


def read_discard(text: Text, seat: int, hand: Cards, sizes: range) -> Cards:
    """A legal discard from `hand`, in order."""
    text = plain(text, "discard", "7S 8S")
    passing = text.strip().lower() in (NOTHING, "none", PASS, "0")
    cards = () if passing else read_cards(text, "discard")
    if lacking := without(cards, hand):
        raise InputError(f"{lacking[0]} is not in {SEATS[seat]}'s hand, so he cannot discard it")
    try:
        check_discard_size(seat, len(cards), sizes)
    except InputError as error:
        extra = f"; {cards[sizes[-1]]} is one too many" if len(cards) > sizes[-1] else ""
        raise InputError(f"{error}{extra}") from None
    return in_order(cards)


def playable(hand: Cards, played: Cards) -> Cards:
    """The cards that may come next: of the suit led, if there are any."""
    return (len(played) % 2 and of_suit(hand, played[-1][1])) or hand


def revoke(seat: int, card: str, led: str, held: str) -> InputError:
    """The error for failing to follow suit."""
    return InputError(
        f"{card} is a revoke: {SEATS[seat]} holds {held}, and must follow {SUIT_NAMES[led[1]]}"
    )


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
        seen: For Elder, the rest of the top five, from the top.
        turned_up: The last cards of the talon, if Younger turned them up.
        blanche: Whether each seat that has spoken announced carte blanche.
        took: How many cards each seat that has exchanged took.
        picks: What this seat has declared in each class so far.
        calls: What both have heard in each class so far.
        shown: For each seat, what it has shown in each class. Empty until it shows.
        played: The cards played, in order.
        rules: The rule options.
        standing: The state of the partie, or None for a deal played for points.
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


def sizes_for(view: View) -> range:
    """How many cards this seat may take."""
    return discard_sizes(view.seat, sum(view.took[:1]), view.rules)


def read_action(view: View, typed: Text) -> str:
    """An action as `View.actions` spells it, or an error that names the rule that it breaks."""
    text = plain(typed, "action", "AS")
    if view.phase == OVER:
        raise InputError(f"the deal is over, so {text!r} cannot follow")
    if view.phase == EXCHANGE:
        return discard_text(read_discard(text, view.seat, view.hand, sizes_for(view)))
    if view.phase in CLASSES:
        return pick_text(read_pick(view.phase, text, view.hand))
    if view.phase == PLAY:
        return _read_card(view, text)
    word = " ".join(text.lower().split())
    if word == ANNOUNCE and view.phase == BLANCHE and not is_blanche(view.hand):
        court = next(card for card in view.hand if not is_blanche((card,)))
        raise InputError(
            f"{SEATS[view.seat]} holds {court}, and carte blanche has no king, queen or jack"
        )
    if word not in view.actions:
        choices = " or ".join(view.actions)
        raise InputError(f"choose {choices}, not {text!r}{suggestion(word, view.actions)}")
    return word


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


def check_apart_from_play(card: str, played: Cards) -> None:
    """Refuse a card that has been played."""
    if card in played:
        raise InputError(f"{card} has been played already, and the pack has one of each")
