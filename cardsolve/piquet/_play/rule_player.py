"""A sensible player who follows rules of thumb, and remembers the cards that he has seen.

He declares everything, and follows suit in the same way in every form. The books' advice on what
to discard, lead and throw differs between two players and several, so each has its `_Maxims`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from cardsolve.piquet._rules.actions import discard_text
from cardsolve.piquet._rules.contest import everything
from cardsolve.piquet._rules.declarations import CLASSES, POINT, pick_text
from cardsolve.piquet._rules.forms import EXCHANGE, PLAY, Form
from cardsolve.piquet._rules.pack import PACK, SUITS, Cards, in_order, of_suit, rank_of, without
from cardsolve.piquet._rules.tricks import on_the_table, tricks_of
from cardsolve.piquet._rules.views import BaseView


def by_rule(view: BaseView) -> str:
    """The action that the rules of thumb give."""
    form = view._form
    if view.phase == EXCHANGE:
        return discard_text(in_order(_maxims_of(form).discards(view)))
    if view.phase in CLASSES:
        return pick_text(everything(form, view.phase, view.hand))
    if view.phase != PLAY:
        return view.actions[0]
    left_in_talon = view.seen[sum(view._took[1:]) :] + view.turned_up
    out = without(PACK, view.dealt, view.drawn, left_in_talon, view.played)
    return card_by_rule(form, view.hand, out, view.played)


def card_by_rule(form: Form, hand: Cards, out: Cards, played: Cards) -> str:
    """The next card from a hand. `out` has the cards that the others may hold."""
    maxims = _maxims_of(form)
    suits = [_Suit(own, of_suit(out, suit)) for suit in SUITS if (own := of_suit(hand, suit))]
    if not on_the_table(form, played):
        # The top of a suit that wins, or else of the longest, to set it up.
        best = max(suits, key=lambda suit: (maxims.wins(suit), len(suit.own), -suit.stoppers))
        return best.own[0]
    trick = tricks_of(form, played)[-1]
    if not (cards := of_suit(hand, trick.highest[1])):
        return min(suits, key=maxims.cost_of_throwing).own[-1]

    seat, is_last = (trick.seats[-1] + 1) % form.seats, len(trick.cards) == form.seats - 1
    higher = _above(trick.highest, cards)
    sure = higher if is_last else [card for card in higher if not _above(card, out)]
    if form.opposed(seat, trick.winner):
        return (sure or higher or cards)[-1]
    partner_wins = is_last or not _above(trick.highest, out)
    return cards[-1] if partner_wins else (sure or cards)[-1]


def _above(card: str, cards: Cards) -> list[str]:
    """Those that would beat a card."""
    return [other for other in cards if other[1] == card[1] and rank_of(other) > rank_of(card)]


class _Suit(NamedTuple):
    """A player's cards of one suit, and those that others may hold. Both run from high to low."""

    own: Cards
    out: Cards

    @property
    def stoppers(self) -> int:
        """How many cards beat his highest."""
        return len(_above(self.own[0], self.out))

    @property
    def is_guarded(self) -> bool:
        """Whether he has just enough small cards to keep his highest until those have gone."""
        return len(self.own) == self.stoppers + 1

    @property
    def runs(self) -> bool:
        """Whether he can lead it from the top to the end, and never lose a trick."""
        if not self.out:
            return True
        return len(_above(self.out[0], self.own)) >= min(len(self.out), len(self.own))


class _Maxims(NamedTuple):
    """What to discard; whether a suit is a winning lead; and an order of suits to throw from."""

    discards: Callable[[BaseView], list[str]]
    wins: Callable[[_Suit], bool]
    cost_of_throwing: Callable[[_Suit], Any]


def _aces(hand: Cards) -> list[str]:
    return [card for card in hand if card[0] == "A"]


def _all_but_point_and_aces(view: BaseView) -> list[str]:
    """As near to that as the exchange allows, the lowest first."""
    kept = {*everything(view._form, POINT, view.hand)[0], *_aces(view.hand)}
    order = sorted(view.hand, key=lambda card: (card in kept, rank_of(card)))
    sizes = view._discard_sizes
    return order[: max(sizes[0], min(sizes[-1], len(view.hand) - len(kept)))]


def _lowest_that_count_nothing(view: BaseView) -> list[str]:
    """The lowest cards that are not aces, nor part of the point, a sequence or a set."""
    picks = (everything(view._form, kind, view.hand) for kind in CLASSES)
    spare = without(view.hand, _aces(view.hand), *(cards for pick in picks for cards in pick))
    return sorted(spare, key=rank_of)[: view._discard_sizes[-1]]


def _loser_then_winner_then_guard(suit: _Suit) -> tuple[bool, bool, int]:
    is_needed = suit.is_guarded and len(suit.own) <= len(suit.out)
    return is_needed, suit.runs, rank_of(suit.own[-1])


def _neither_winner_nor_guard(suit: _Suit) -> tuple[bool, int]:
    lowest = suit.own[-1]
    return suit.is_guarded or not _above(lowest, suit.out), rank_of(lowest)


_FOR_TWO = _Maxims(_all_but_point_and_aces, lambda suit: suit.runs, _loser_then_winner_then_guard)
_FOR_SEVERAL = _Maxims(
    _lowest_that_count_nothing, lambda suit: not suit.stoppers, _neither_winner_nor_guard
)


def _maxims_of(form: Form) -> _Maxims:
    return _FOR_TWO if form.seats == 2 else _FOR_SEVERAL
