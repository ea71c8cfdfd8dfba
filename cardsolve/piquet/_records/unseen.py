"""What a seat can tell of the opponent's cards, when its record does not give them."""

from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import HAND_SIZE, PACK, SEATS, YOUNGER, Cards, without
from cardsolve.piquet._rules.count import tricks_of
from cardsolve.piquet._rules.rules import check_apart_from_play, playable, revoke
from cardsolve.piquet._rules.view import View


def possible_cards(view: View) -> Cards:
    """The cards that the opponent may hold or have played."""
    left = view.seen[view.took[YOUNGER] :]
    return without(PACK, view.dealt, view.drawn, left, view.turned_up)


def check_opposing(card: str, view: View) -> None:
    """Refuse a card of the opponent's that cannot be right, by what a seat knows."""
    seat, played, possible = 1 - view.seat, view.played, possible_cards(view)
    check_apart_from_play(card, played)
    if card not in possible:
        raise InputError(f"{card} cannot be in {SEATS[seat]}'s hand, and it is his turn")
    shown = [each for pick in view.shown[seat] for cards in pick for each in cards]
    known = {*view.seen, *shown, *played, card} & {*possible}
    if len(known) > HAND_SIZE:
        raise InputError(f"{card} would be {SEATS[seat]}'s thirteenth card, and a hand has 12")
    drawn = without(sorted(known), view.blanche_cards)
    if view.blanche_cards and view.blanche[seat] and card in drawn and drawn[view.took[seat] :]:
        raise InputError(
            f"{card} is one card too many from outside {SEATS[seat]}'s carte blanche, as he took "
            f"{view.took[seat]}"
        )
    if card not in (legal := playable((*without(sorted(known), played),), played)):
        raise revoke(seat, card, played[-1], legal[0])
    for trick in tricks_of(played):
        if trick.leader != seat and trick.reply[1] != trick.led[1] == card[1]:
            raise revoke(seat, trick.reply, trick.led, card)
