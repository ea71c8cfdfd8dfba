"""The play of the cards. There are no trumps, and a player must follow suit if he can.

A parameter called `played` has every card played so far, in order. Who played each follows from it.
"""

import functools
from typing import NamedTuple

from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.forms import ELDER, Form
from cardsolve.piquet._rules.pack import SUIT_NAMES, Cards, of_suit, rank_of


class Trick(NamedTuple):
    """A trick, which may be unfinished."""

    cards: Cards  # From the lead.
    seats: tuple[int, ...]  # Who played each.
    highest: str  # The card that wins, or is winning.

    @property
    def leader(self) -> int:
        return self.seats[0]

    @property
    def winner(self) -> int:
        return self.seats[self.cards.index(self.highest)]


@functools.lru_cache(maxsize=1024)  # Every turn goes through the earlier tricks again.
def _highest(cards: Cards) -> str:
    """The highest card of the suit led."""
    return max(of_suit(cards, cards[0][1]), key=rank_of)


def tricks_of(form: Form, played: Cards) -> list[Trick]:
    """The tricks among the cards played. The last may be unfinished."""
    twice_round = (*range(form.seats), *range(form.seats))
    tricks, leader = [], ELDER
    for start in range(0, len(played), form.seats):
        cards = played[start : start + form.seats]
        tricks.append(Trick(cards, twice_round[leader : leader + len(cards)], _highest(cards)))
        leader = tricks[-1].winner
    return tricks


def on_the_table(form: Form, played: Cards) -> Cards:
    """The cards of the unfinished trick."""
    return played[len(played) - len(played) % form.seats :]


def finished_tricks(form: Form, played: Cards) -> list[Trick]:
    """The tricks to which every seat has played."""
    return tricks_of(form, played)[: len(played) // form.seats]


def played_by(form: Form, played: Cards) -> tuple[int, ...]:
    """The seat that played each card."""
    return tuple(seat for trick in tricks_of(form, played) for seat in trick.seats)


def next_to_play(form: Form, played: Cards) -> int:
    """The seat that plays the next card. It builds no `Trick`, since every turn asks for it."""
    leader = ELDER
    for end in range(form.seats, len(played) + 1, form.seats):
        cards = played[end - form.seats : end]
        leader += cards.index(_highest(cards))
    return (leader + len(played)) % form.seats


def playable(form: Form, hand: Cards, played: Cards) -> Cards:
    """The cards that may come next: those of the suit led, if there are any."""
    trick = on_the_table(form, played)
    following = of_suit(hand, trick[0][1]) if trick else ()
    return following or hand


def check_playable(form: Form, card: str, hand: Cards, played: Cards) -> None:
    """Refuse a card that the next seat may not play. `hand` is what he has left."""
    if card in (legal := playable(form, hand, played)):
        return
    check_apart_from_play(card, played)
    name = form.seat_names[next_to_play(form, played)]
    if card not in hand:
        raise InputError(f"{card} is not in {name}'s hand, and it is his turn")
    raise revoke(name, card, legal[0])


def check_apart_from_play(card: str, played: Cards) -> None:
    """Refuse a card that has been played."""
    if card in played:
        raise InputError(f"{card} has been played already, and the pack has one of each")


def revoke(name: str, card: str, held: str) -> InputError:
    """The error for playing `card` while holding `held`, which is of the suit led."""
    return InputError(
        f"{card} is a revoke: {name} holds {held}, and must follow {SUIT_NAMES[held[1]]}"
    )
