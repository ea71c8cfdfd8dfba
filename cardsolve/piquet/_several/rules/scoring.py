"""Count a deal in which everything is declared, from its hands and its cards."""

from collections.abc import Iterable

from cardsolve._core.checks import items_of
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve.piquet._rules.cards import Cards, read_cards, without
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import is_blanche
from cardsolve.piquet._several.rules.contest import everything
from cardsolve.piquet._several.rules.count import Count, count
from cardsolve.piquet._several.rules.deal import read_hands
from cardsolve.piquet._several.rules.form import Form, read_seat
from cardsolve.piquet._several.rules.tricks import check_playable, next_to_play


def _announced(form: Form, hands: tuple[Cards, ...], seats: Iterable[int | str]) -> list[bool]:
    listed = {read_seat(form, seat) for seat in items_of(seats, "blanche must be a list of seats")}
    for seat in listed:
        courts = [card for card in hands[seat] if not is_blanche((card,))]
        drawn = form.talon_size if seat == form.dealer else 0  # He announces before he draws.
        if len(courts) > drawn:
            raise InputError(
                f"{form.seat_names[seat]} holds {' '.join(courts)}, and carte blanche has no king, "
                "queen or jack"
            )
    return [seat in listed for seat in range(form.seats)]


def score_deal(
    form: Form, hands: Iterable[Text], played: Text, blanche: Iterable[int | str]
) -> Count:
    """All the declarations count, however few cards have been played."""
    held, cards = read_hands(form, hands), read_cards(played, "play")
    for at, card in enumerate(cards):
        before = cards[:at]
        try:
            check_playable(form, card, without(held[next_to_play(form, before)], before), before)
        except InputError as error:
            raise InputError(f"trick {at // form.seats + 1}: {error}") from None
    picks = [[everything(form, kind, hand) for hand in held] for kind in CLASSES]
    return count(form, _announced(form, held, blanche), picks, cards)
