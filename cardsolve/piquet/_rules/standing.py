"""How a two-hand partie stands before a deal, and what is paid at its end."""

from typing import NamedTuple

from cardsolve._core.checks import items_of, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve.piquet._rules.forms import ELDER

DEALS, EXTRA_DEALS = 6, 2
MOST_TOTAL = 2000  # More than eight deals can bring.
RUBICON = WINNERS_BONUS = 100

_NOT_BY_DEALS = "a game au cent goes on until somebody counts out, so give no deals left"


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


@public
def settle(first: int, second: int) -> int:
    """Settle a partie. A loser with under 100 is rubiconed, and pays the sum of the totals.

    Args:
        first: One player's final total.
        second: The other's.

    Returns:
        What the first gains, or loses if negative.

    Raises:
        InputError: If a total is not a whole number of 0 or more.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.settle(130, 110), piquet.settle(130, 90)
        (120, 320)
    """
    first, second = whole_number("a total", first, 0), whole_number("a total", second, 0)
    if first == second:
        return 0
    winner, loser = max(first, second), min(first, second)
    payment = WINNERS_BONUS + (winner + loser if loser < RUBICON else winner - loser)
    return payment if first > second else -payment
