"""The phases of a deal, the rule options, and what may be discarded or played."""

from dataclasses import dataclass
from typing import NamedTuple

from cardsolve._core.checks import instance_of, items_of, true_or_false, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text, plain
from cardsolve._core.public import public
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
    NOTHING,
)

BLANCHE, EXCHANGE, TALON, PLAY, OVER = "blanche", "exchange", "talon", "play", "over"
ANNOUNCE, PASS, TURN_UP, LEAVE = "announce", "pass", "turn up", "leave"
ELDERS_SHARE = 5
DEALS, EXTRA_DEALS = 6, 2
MOST_TOTAL = 2000  # More than eight deals can bring.


@public
@dataclass(frozen=True)
class Rules:
    """The rule options.

    Attributes:
        younger_must_discard: Whether Younger must take at least one card, as Law 22 has it.

    Raises:
        InputError: If that is not True or False.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.Partie(piquet.Rules(younger_must_discard=True)).rules
        Rules(younger_must_discard=True)
    """

    younger_must_discard: bool = False

    def __post_init__(self) -> None:
        must = true_or_false("younger_must_discard", self.younger_must_discard)
        object.__setattr__(self, "younger_must_discard", must)


def checked_rules(rules: object) -> Rules:
    """The rules that a caller passed, or the usual ones."""
    return Rules() if rules is None else instance_of(Rules, rules, "rules must be a piquet.Rules")


@public
class Standing(NamedTuple):
    """The state of a partie before a deal. Any three numbers in this order will do for one.

    Attributes:
        elder: The total of the player who is Elder in that deal.
        younger: The other's.
        deals_left: How many are to be played, counting that one.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.Partie(totals=(70, 82), deals=5).standing
        Standing(elder=82, younger=70, deals_left=1)
    """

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


def standing_for(
    seat: int, me: int | None, opponent: int | None, deals_left: int | None
) -> Standing | None:
    """A standing from a seat's own point of view, or None if none of the three is given."""
    if me is None and opponent is None and deals_left is None:
        return None
    if me is None or opponent is None or deals_left is None:
        raise InputError("a partie needs all three of me, opponent and the deals left")
    totals = (me, opponent) if seat == ELDER else (opponent, me)
    return checked_standing((*totals, deals_left))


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


def check_apart_from_play(card: str, played: Cards) -> None:
    """Refuse a card that has been played."""
    if card in played:
        raise InputError(f"{card} has been played already, and the pack has one of each")
