"""Piquet Voleur, for two partnerships.

Its deals, advice, bots and records are in `cardsolve.piquet.several`, as the form "voleur".
"""

from collections.abc import Iterable

from cardsolve._formats.notation import Text
from cardsolve.piquet._rules import several
from cardsolve.piquet._rules.forms import VOLEUR
from cardsolve.piquet._rules.several import Count

__all__ = ["score_deal"]


def score_deal(hands: Iterable[Text], played: Text, *, blanche: Iterable[int | str] = ()) -> Count:
    """Count a deal of Voleur in which everything is declared.

    Args:
        hands: The eight cards of each seat, in the order of play.
        played: The cards in order. Fewer than all give the count so far.
        blanche: The seats that announced carte blanche.

    Returns:
        The count, item by item. Its `totals` are by side, Elder's first.

    Raises:
        InputError: If a hand or a card is not legal. The message gives the trick.

    Examples:
        >>> from cardsolve import piquet
        >>> hands = "A.A.AQ.AQJT", "KQJT..JT98.", ".KQJ.K7.K98", "987.T987..7"
        >>> piquet.voleur.score_deal(hands, "AH").totals
        (22, 15)
    """
    return several.score_deal(VOLEUR, hands, played, blanche)
