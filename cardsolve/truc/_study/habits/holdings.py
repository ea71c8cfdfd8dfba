"""Read the cards in a condition, from standard words: "7 or 8", "pair of K", "Q or better"."""

import re

from cardsolve.truc._rules.rules import HAND_SIZE, RANKS, in_order
from cardsolve.truc._study.habits.habit import (
    BETTER,
    PAIR,
    THREE_OF_A_KIND,
    Condition,
    Holding,
    Unreadable,
    ranks_from,
)

RANK = f"[{''.join(RANKS)}]"
_COUNTS = {"one": 1, "two": 2, "both": 2, "2": 2, "three": 3, "3": 3}
_COUNT = f"(?:{'|'.join(_COUNTS)})"
_SEVERAL = f"(?:{RANK}s?|as)"  # After a number, "as" is aces.
_SPAN = "or (?:better|worse)"

_ITEM = (
    "(?:atleast )?(?:"
    f"pair of {_SEVERAL}(?: {_SPAN})?|pair|three of kind|trips"
    f"|{_COUNT} (?:card )?(?:of )?{_SEVERAL}(?: {_SPAN})?"
    f"|{RANK}s?(?: {RANK}s?)*(?: {_SPAN})?"
    f")|(?:card )?(?:better|worse)(?: than)? {RANK}"
)
# Patterns for a list of holdings, which must be followed by the end of a word. The second is for
# after "with", which may then be repeated.
CARDS = rf"(?:{_ITEM})(?: (?:or|and) (?:{_ITEM})(?= |$))*"
CARDS_HELD = rf"(?:{_ITEM})(?: (?:or with|or|and) (?:{_ITEM})(?= |$))*"


def holds(cards: str, negated: bool = False) -> Condition:
    """The condition that he has any of the holdings in a match of `CARDS`."""
    return Condition("holds", _holdings(cards), negated)


def lead_is(cards: str) -> Condition:
    """The condition that the card led is any of these."""
    ranks: set[str] = set()
    for holding in _holdings(re.sub(f"({RANK})s", r"\1", cards)):
        if len(holding.cards) > 1:
            raise Unreadable("names several cards together as the lead, which is one card")
        ranks.update(ranks_from(holding.cards[0], holding.span) if holding.span else holding.cards)
    return Condition("lead", in_order(list(ranks)))


def _holdings(cards: str) -> tuple[Holding, ...]:
    alternatives = re.split(" or (?!(?:better|worse)(?! than))", cards.replace("with ", ""))
    found: list[Holding] = []
    for alternative in alternatives:
        items = alternative.split(" and ")
        found += _together(items) if len(items) > 1 else _item(alternative)
    return tuple(dict.fromkeys(found))


def _together(items: list[str]) -> list[Holding]:
    """Cards that are joined by "and"."""
    cards: list[str] = []
    for item in items:
        holdings = _item(item)
        if "or" in item.split() or any(h.span or h in (PAIR, THREE_OF_A_KIND) for h in holdings):
            raise Unreadable(
                "is ambiguous: one card might count on both sides of 'and'; join only named cards, "
                "as in 'with a 7 and a king', or write 'with two cards of K or better'"
            )
        cards += (card for holding in holdings for card in holding.cards)
    return [_exactly(cards)]


def _item(item: str) -> list[Holding]:
    """What one phrase allows. Only a run of different ranks, or of pairs, allows several."""
    at_least, item = item.startswith("atleast"), item.removeprefix("atleast ")
    if item in ("pair", "three of kind", "trips"):
        return [PAIR if item == "pair" else THREE_OF_A_KIND]
    said = item.split()
    ranks = [word[0].upper() for word in said if re.fullmatch(_SEVERAL, word)]
    span = next((word for word in said if word in ("better", "worse")), "")
    if said[0] == "pair":
        span = span or BETTER * at_least
        paired = ranks_from(ranks[0], span) if span else ranks
        return [Holding((rank, rank)) for rank in paired]
    if said[0] in _COUNTS:
        return [Holding((ranks[0],) * _COUNTS[said[0]], span)]
    if span and "or" not in said:
        return [Holding((_next_to(ranks[0], span),), span)]
    if any(re.fullmatch(f"{RANK}s", word) for word in said):
        raise Unreadable(
            f"is ambiguous: its plural may mean one card or two; write 'with {ranks[0]}' or "
            f"'with a pair of {ranks[0]}s'"
        )
    if span or at_least:
        if len(ranks) > 1:
            raise Unreadable("has several cards where one rank is the limit, as in 'a K or better'")
        return [Holding((ranks[0],), span or BETTER)]
    if len(set(ranks)) == len(ranks):
        return [Holding((rank,)) for rank in ranks]
    return [_exactly(ranks)]


def _next_to(rank: str, span: str) -> str:
    """The rank that is just better, or just worse."""
    beyond = [each for each in ranks_from(rank, span) if each != rank]
    if not beyond:
        raise Unreadable(f"asks for a card {span} than {rank}, but the order is {' '.join(RANKS)}")
    return beyond[-1] if span == BETTER else beyond[0]


def _exactly(cards: list[str]) -> Holding:
    if len(cards) > HAND_SIZE:
        raise Unreadable(
            f"asks for all of {' '.join(cards)}, which no hand holds; "
            "put 'or' between holdings, as in 'with 7 7 or 8 8'"
        )
    return Holding(in_order(cards))
