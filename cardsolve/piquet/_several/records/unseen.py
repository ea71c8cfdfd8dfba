"""What one seat can tell of the others' cards, when its record does not give them."""

from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import PACK, SUIT_NAMES, Cards, in_order, without
from cardsolve.piquet._rules.rules import check_apart_from_play, is_blanche
from cardsolve.piquet._several.rules.form import Form
from cardsolve.piquet._several.rules.tricks import check_playable, next_to_play, tricks_of


class Unseen:
    """The cards that the other seats are known to have held in the play, as the record tells them.

    Args:
        form: The game.
        seat: The one whose record it is.
        seen: The cards that he was dealt and drew.
    """

    def __init__(self, form: Form, seat: int, seen: Cards) -> None:
        self._form = form
        self._holders = dict.fromkeys(seen, seat)
        self._held: list[set[str]] = [set() for _ in range(form.seats)]
        self._spare: dict[int, int] = {}  # After a seat's carte blanche, how many cards it drew.
        self._blanches: dict[int, Cards] = {}  # Those that were shown.

    def _strangers(self, seat: int, cards: Cards) -> Cards:
        """Those that cannot have been in a seat's carte blanche."""
        if seat in self._blanches:
            return without(cards, self._blanches[seat])
        return tuple(card for card in cards if seat in self._spare and not is_blanche((card,)))

    def possible(self, seat: int) -> Cards:
        """The cards that another seat may have held."""
        cards = tuple(card for card in PACK if self._holders.get(card, seat) == seat)
        return cards if self._spare.get(seat) else without(cards, self._strangers(seat, cards))

    def _place(self, seat: int, cards: Cards) -> None:
        """Note cards that no other seat can have."""
        names = self._form.seat_names
        for card in cards:
            if (holder := self._holders.setdefault(card, seat)) != seat:
                raise InputError(f"{card} cannot be {names[seat]}'s, since it is {names[holder]}'s")

    def announce(self, seat: int, shown: Cards, drawn: int) -> None:
        """Note a seat's carte blanche, any cards that it showed, and how many it then drew."""
        self._place(seat, shown)
        self._spare[seat] = drawn
        if shown:
            self._blanches[seat] = shown

    def hold(self, seat: int, cards: Cards) -> None:
        """Note cards that another seat shows or plays."""
        self._place(seat, cards)
        self._held[seat] |= {*cards}
        name, held = self._form.seat_names[seat], in_order(self._held[seat])
        if len(held) > self._form.hand_size:
            raise InputError(
                f"{name} would have {len(held)} cards, {' '.join(held)}, and a hand has "
                f"{self._form.hand_size}"
            )
        if len(strangers := self._strangers(seat, held)) > self._spare.get(seat, 0):
            raise InputError(f"{name} had carte blanche, so he cannot hold {' '.join(strangers)}")

    def play(self, card: str, played: Cards) -> None:
        """Note the next card, which is another seat's, unless it cannot be right."""
        form, seat = self._form, next_to_play(self._form, played)
        check_apart_from_play(card, played)
        try:
            self.hold(seat, (card,))
        except InputError as error:
            raise InputError(f"it is {form.seat_names[seat]}'s turn, and {error}") from None
        kept = self._blanches.get(seat, ()) * (not self._spare.get(seat))
        check_playable(form, card, without(in_order({*self._held[seat], *kept}), played), played)
        for trick in tricks_of(form, played):
            own = dict(zip(trick.seats, trick.cards, strict=True)).get(seat)
            if own and own[1] != trick.cards[0][1] == card[1]:
                raise InputError(
                    f"{own} was a revoke: {form.seat_names[seat]} held {card}, and had to follow "
                    f"{SUIT_NAMES[card[1]]}"
                )
