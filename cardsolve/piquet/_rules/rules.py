"""The phases of a deal, the rule options, and what may be discarded or played."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from cardsolve._core.checks import (
    instance_of,
    items_of,
    native,
    quoted,
    true_or_false,
    whole_number,
)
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
TARGETS = 100, 101, 150  # Of a game au cent.


@public
@dataclass(frozen=True)
class Rules:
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

    def __post_init__(self) -> None:
        for name in "younger_must_discard", "blanche_shown", "small_cards_count":
            object.__setattr__(self, name, true_or_false(name, getattr(self, name)))
        if self.target is not None:
            object.__setattr__(self, "target", _checked_target(self.target))
        elif not self.small_cards_count:
            raise InputError(
                "small cards count for nothing only au cent; give a target, such as 100"
            )

    def __repr__(self) -> str:
        options = (f"{name}={value!r}" for name, value in options_of(self).items())
        return f"Rules({', '.join(options)})"


def _checked_target(target: object) -> int:
    if type(number := native(target)) is not int or number not in TARGETS:
        raise InputError(f"au cent is played to 100, 101 or 150, not {quoted(target)}")
    return number


def form_name(rules: Rules) -> str:
    """The form of the game, for a message."""
    return f"Piquet au cent to {rules.target}" if rules.target else "Rubicon Piquet"


def options_of(rules: Rules) -> dict[str, Any]:
    """The options by name, for storing. All but the first are left out at their usual values."""
    first, *others = fields(rules)
    unusual = (each for each in others if getattr(rules, each.name) != each.default)
    return {each.name: getattr(rules, each.name) for each in (first, *unusual)}


def checked_rules(rules: object) -> Rules:
    """The rules that a caller passed, or the usual ones."""
    return Rules() if rules is None else instance_of(Rules, rules, "rules must be a piquet.Rules")


@public
class Standing(NamedTuple):
    """The state of a partie before a deal. Any three numbers in this order will do for one.

    Au cent it is the two totals of the game in hand, and any two numbers will do.

    Attributes:
        elder: The total of the player who is Elder in that deal.
        younger: The other's.
        deals_left: How many are to be played, counting that one. Au cent it is None.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.Partie(totals=(70, 82), deals=5).standing
        Standing(elder=82, younger=70, deals_left=1)
    """

    elder: int
    younger: int
    deals_left: int | None = None


_NOT_BY_DEALS = "a game au cent goes on until somebody counts out, so give no deals left"


def _standing_au_cent(standing: object, target: int) -> Standing:
    expected = "au cent, a standing is Elder's total and Younger's"
    given = items_of(standing, expected)
    if len(given) == len(Standing._fields):
        if given[-1] is not None:
            raise InputError(_NOT_BY_DEALS)
        given = given[:-1]
    name = f"in a game to {target}, a total"
    elder, younger = (whole_number(name, n, 0, target - 1) for n in items_of(given, expected, 2))
    return Standing(elder, younger)


def checked_standing(standing: object, target: int | None = None) -> Standing | None:
    """A standing from any three numbers, or None for a deal played for points.

    With a target it is from two numbers, and None is the start of a game.
    """
    if target:
        return _standing_au_cent((0, 0) if standing is None else standing, target)
    if standing is None:
        return None
    expected = "a standing is Elder's total, Younger's total and the deals left"
    *totals, deals_left = items_of(standing, expected, 3)
    elder, younger = (whole_number("a total", total, 0, MOST_TOTAL) for total in totals)
    return Standing(elder, younger, whole_number("the deals left", deals_left, 1, DEALS))


def standing_for(
    seat: int,
    me: int | None,
    opponent: int | None,
    deals_left: int | None,
    target: int | None = None,
) -> Standing | None:
    """A standing from a seat's own point of view, or None if none of the three is given."""
    if me is None and opponent is None and deals_left is None:
        return None
    if target and deals_left is not None:
        raise InputError(_NOT_BY_DEALS)
    if target and (me is None or opponent is None):
        raise InputError("a game au cent needs both totals, me and opponent")
    if not target and (me is None or opponent is None or deals_left is None):
        raise InputError("a partie needs all three of me, opponent and the deals left")
    totals = (me, opponent) if seat == ELDER else (opponent, me)
    return checked_standing((*totals, deals_left), target)


def is_blanche(hand: Cards) -> bool:
    """Whether a hand has no king, queen or jack."""
    return not any(card[0] in "KQJ" for card in hand)


def check_blanche(hand: Cards, holder: str) -> None:
    """Refuse a hand that is not carte blanche."""
    if court := next((card for card in hand if not is_blanche((card,))), None):
        raise InputError(f"{holder} holds {court}, and carte blanche has no king, queen or jack")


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
