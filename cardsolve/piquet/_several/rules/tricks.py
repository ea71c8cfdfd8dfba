"""Tricks among several seats."""

from typing import NamedTuple

from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import ELDER, SUIT_NAMES, Cards, of_suit, rank_of
from cardsolve.piquet._rules.rules import check_apart_from_play
from cardsolve.piquet._several.rules.form import Form


class Trick(NamedTuple):
    """The cards of a trick from the lead, and who played each."""

    cards: Cards
    seats: tuple[int, ...]

    @property
    def leader(self) -> int:
        return self.seats[0]

    @property
    def highest(self) -> str:
        """The card that wins, or is winning."""
        return max(of_suit(self.cards, self.cards[0][1]), key=rank_of)

    @property
    def winner(self) -> int:
        return self.seats[self.cards.index(self.highest)]


def tricks_of(form: Form, played: Cards) -> list[Trick]:
    """The tricks among the cards played. The last may be unfinished."""
    tricks: list[Trick] = []
    for start in range(0, len(played), form.seats):
        cards = played[start : start + form.seats]
        leader = tricks[-1].winner if tricks else ELDER
        tricks.append(Trick(cards, tuple((leader + at) % form.seats for at in range(len(cards)))))
    return tricks


def played_by(form: Form, played: Cards) -> tuple[int, ...]:
    """The seat that played each card."""
    return tuple(seat for trick in tricks_of(form, played) for seat in trick.seats)


def next_to_play(form: Form, played: Cards) -> int:
    """The seat that plays the next card."""
    if not played:
        return ELDER
    last = tricks_of(form, played)[-1]
    return last.winner if len(last.cards) == form.seats else (last.seats[-1] + 1) % form.seats


def on_the_table(form: Form, played: Cards) -> Cards:
    """The cards of the unfinished trick."""
    return played[len(played) - len(played) % form.seats :]


def playable(form: Form, hand: Cards, played: Cards) -> Cards:
    """The cards that may come next: of the suit led, if there are any."""
    trick = on_the_table(form, played)
    return (trick and of_suit(hand, trick[0][1])) or hand


def check_playable(form: Form, card: str, hand: Cards, played: Cards) -> None:
    """Refuse a card that the next seat may not play. `hand` is what he has left."""
    if card in (legal := playable(form, hand, played)):
        return
    check_apart_from_play(card, played)
    name = form.seat_names[next_to_play(form, played)]
    if card not in hand:
        raise InputError(f"{card} is not in {name}'s hand, and it is his turn")
    raise InputError(
        f"{card} is a revoke: {name} holds {legal[0]}, and must follow {SUIT_NAMES[legal[0][1]]}"
    )
