"""Piquet Normand, for three players.

Its deals, advice, bots and records are in `cardsolve.piquet.several`, as the form "normand".
"""

from collections.abc import Iterable

from cardsolve._formats.notation import Text
from cardsolve.piquet._rules import several
from cardsolve.piquet._rules.forms import NORMAND
from cardsolve.piquet._rules.several import Count

__all__ = ["score_deal"]


def score_deal(hands: Iterable[Text], played: Text, *, blanche: Iterable[int | str] = ()) -> Count:
    """Count a deal of Normand in which everything is declared.

    Args:
        hands: The ten cards of Elder, Middle and the dealer, after the exchange.
        played: The cards in order. Fewer than all give the count so far.
        blanche: The seats that announced carte blanche.

    Returns:
        The count, item by item. Its `totals` are by seat.

    Raises:
        InputError: If a hand or a card is not legal. The message gives the trick.

    Examples:
        >>> from cardsolve import piquet
        >>> hands = "AKQJ9.AK.A7.8", "T87.QJT.KQ.AK", ".987.JT98.QJT"
        >>> piquet.normand.score_deal(hands, "AS 7S 7H").totals
        (13, 0, 0)
    """
    return several.score_deal(NORMAND, hands, played, blanche)
