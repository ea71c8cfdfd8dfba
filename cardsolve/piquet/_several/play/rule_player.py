"""A sensible player who follows rules of thumb, and remembers the cards that he has seen."""

from cardsolve.piquet._rules.cards import PACK, SUITS, Cards, in_order, of_suit, rank_of, without
from cardsolve.piquet._rules.declarations import CLASSES, POINT, everything
from cardsolve.piquet._rules.rules import EXCHANGE, PLAY, discard_text
from cardsolve.piquet._several.rules.form import FORMS, Form
from cardsolve.piquet._several.rules.tricks import on_the_table, tricks_of
from cardsolve.piquet._several.rules.view import View


def by_rule(view: View) -> str:
    """Declare everything, throw low cards that count for nothing, and play as the books teach."""
    form = FORMS[view.form]
    if view.phase == EXCHANGE:
        return discard_text(_discards(form, view.hand))
    if view.phase != PLAY:
        return view.actions[0]
    out = without(PACK, view.dealt, view.drawn, view.played)
    return card_by_rule(form, view.hand, out, view.played)


def _discards(form: Form, hand: Cards) -> Cards:
    """The lowest cards that are not aces, nor part of the point, a sequence or a set."""
    kept = {card for kind in CLASSES for cards in everything(kind, hand) for card in cards}
    point = everything(POINT, hand)[0]
    spare = without(hand, kept, (card for card in hand if card[0] == "A"))
    order = sorted(spare, key=lambda card: (card[1] == point[0][1], rank_of(card)))
    return in_order(order[: form.talon_size])


def card_by_rule(form: Form, hand: Cards, out: Cards, played: Cards) -> str:
    """The next card from a hand. `out` has the cards that the others may hold."""
    suits = [(of_suit(hand, suit), of_suit(out, suit)) for suit in SUITS if of_suit(hand, suit)]
    if not on_the_table(form, played):
        return _lead(suits)
    trick = tricks_of(form, played)[-1]
    top, seat = trick.highest, (trick.seats[-1] + 1) % form.seats
    if not (cards := of_suit(hand, top[1])):
        return _throw(suits)

    higher = _above(top, cards)
    is_last = len(trick.cards) == form.seats - 1
    sure = higher if is_last else [card for card in higher if not _above(card, out)]
    if not form.opposed(seat, trick.winner):
        is_safe = is_last or not _above(top, out)
        return cards[-1] if is_safe else (sure or cards)[-1]
    return (sure or higher or cards)[-1]


def _above(card: str, cards: Cards) -> list[str]:
    """Those that would beat a card."""
    return [other for other in of_suit(cards, card[1]) if rank_of(other) > rank_of(card)]


def _lead(suits: list[tuple[Cards, Cards]]) -> str:
    """A winner, from the longest suit that has one. Else the top of the longest, to set it up."""

    def merit(suit: tuple[Cards, Cards]) -> tuple[bool, int, int]:
        own, others = suit
        higher = len(_above(own[0], others))
        return not higher, len(own), -higher

    return max(suits, key=merit)[0][0]


def _throw(suits: list[tuple[Cards, Cards]]) -> str:
    """The lowest card that is neither a winner nor a guard, if there is one."""

    def cost(suit: tuple[Cards, Cards]) -> tuple[bool, int]:
        own, others = suit
        is_guard = len(own) == len(_above(own[0], others)) + 1
        return is_guard or not _above(own[-1], others), rank_of(own[-1])

    return min(suits, key=cost)[0][-1]
