"""The count of a deal from its cards alone."""

from collections.abc import Iterable

from cardsolve._core.checks import items_of, quoted
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve._core.public import public
from cardsolve.piquet._rules.cards import read_cards
from cardsolve.piquet._rules.count import Count
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.declarations import CLASSES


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
    deal = Deal.of(elder, younger)
    while deal.phase in CLASSES:
        deal = deal.after("all")
    listed = items_of(tricks, "tricks must be pairs of cards, such as [('AS', '7S')]")
    for number, trick in enumerate(listed, 1):
        try:
            if len(cards := read_cards(trick, "trick")) != 2:
                raise InputError(f"a trick is two cards, not {quoted(trick)}")
            deal = deal.after(cards[0]).after(cards[1])
        except InputError as error:
            raise InputError(f"trick {number}: {error}") from None
    return deal.count
