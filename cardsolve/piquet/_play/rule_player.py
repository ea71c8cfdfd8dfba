"""A sensible player who follows rules of thumb, and remembers the cards that he has seen."""

from cardsolve.piquet._rules.cards import (
    PACK,
    SUITS,
    YOUNGER,
    Cards,
    in_order,
    of_suit,
    rank_of,
    without,
)
from cardsolve.piquet._rules.declarations import CLASSES, POINT, everything, pick_text
from cardsolve.piquet._rules.rules import EXCHANGE, PLAY, discard_text, playable
from cardsolve.piquet._rules.view import View, sizes_for


def by_rule(view: View) -> str:
    """Keep the longest suit and the aces, declare everything, and play as the books teach."""
    if view.phase == EXCHANGE:
        kept = {*everything(POINT, view.hand)[0], *(card for card in view.hand if card[0] == "A")}
        order = sorted(view.hand, key=lambda card: (card in kept, rank_of(card)))
        sizes = sizes_for(view)
        count = max(sizes[0], min(sizes[-1], len(view.hand) - len(kept)))
        return discard_text(in_order(order[:count]))
    if view.phase in CLASSES:
        return pick_text(everything(view.phase, view.hand))
    if view.phase != PLAY:
        return view.actions[0]
    gone = view.seen[view.took[YOUNGER] :] + view.turned_up + view.played
    out = without(PACK, view.dealt, view.drawn, gone)  # What the opponent may hold.
    suits = [(of_suit(view.hand, suit), of_suit(out, suit)) for suit in SUITS]
    suits = [(mine, his) for mine, his in suits if mine]
    if len(view.played) % 2 == 0:
        return _lead(suits)
    led, cards = view.played[-1], playable(view.hand, view.played)
    if cards[0][1] != led[1]:
        return _throw(suits)
    return ([card for card in cards if rank_of(card) > rank_of(led)] or cards)[-1]


def _above(card: str, cards: Cards) -> int:
    return sum(rank_of(other) > rank_of(card) for other in cards)


def _lead(suits: list[tuple[Cards, Cards]]) -> str:
    """Run a suit that is all winners. Else lead the top of the longest, to set it up."""

    def merit(suit: tuple[Cards, Cards]) -> tuple[bool, int, int]:
        mine, his = suit
        runs = not his or _above(his[0], mine) >= min(len(his), len(mine))
        return runs, len(mine), -_above(mine[0], his)

    return max(suits, key=merit)[0][0]


def _throw(suits: list[tuple[Cards, Cards]]) -> str:
    """Throw a loser that guards nothing. Else a spare winner, and a guard only at the last."""

    def cost(suit: tuple[Cards, Cards]) -> tuple[bool, bool, int]:
        mine, his = suit
        guard = bool(his) and len(mine) == _above(mine[0], his) + 1 <= len(his)
        winner = not his or _above(his[0], mine) >= min(len(his), len(mine))
        return guard, winner, rank_of(mine[-1])

    return min(suits, key=cost)[0][-1]
