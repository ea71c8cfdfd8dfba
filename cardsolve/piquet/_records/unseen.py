"""What one seat can tell of the others' cards, when its record does not give them."""

from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.actions import court_cards
from cardsolve.piquet._rules.deals import AnyDeal
from cardsolve.piquet._rules.pack import PACK, Cards, in_order, without
from cardsolve.piquet._rules.tricks import (
    check_apart_from_play,
    check_playable,
    next_to_play,
    revoke,
    tricks_of,
)


class Unseen:
    """The cards that the other seats are known to have held after the exchange.

    Args:
        deal: At any time after the exchange.
        seat: The one whose record it is.
    """

    def __init__(self, deal: AnyDeal, seat: int) -> None:
        self._form, self._deal, view = deal._form, deal, deal.view(seat)
        self._held: list[set[str]] = [set() for _ in range(self._form.seats)]
        self._blanches: dict[int, Cards] = {}  # By who announced one, the cards if he showed them.
        # The seat that each card is known to belong to, or None if it stayed in the talon.
        self._holders: dict[str, int | None] = dict.fromkeys(view.seen + view.turned_up)
        self._holders |= dict.fromkeys(view.dealt + view.drawn, seat)
        for other in range(self._form.seats):
            seen_drawn = {*deal._exchanged(other)[1]} & {*view.seen}
            self._holders |= dict.fromkeys(seen_drawn, other)
            self._held[other] |= seen_drawn

    def _took(self, seat: int) -> int:
        return len(self._deal._exchanged(seat)[0])

    def _must_be_drawn(self, seat: int, cards: Cards) -> Cards:
        """Those that cannot have been in a seat's carte blanche, if it announced one."""
        if seat not in self._blanches:
            return ()
        return without(cards, self._blanches[seat]) if self._blanches[seat] else court_cards(cards)

    def possible(self, seat: int) -> Cards:
        """The cards that another seat may have held."""
        cards = tuple(card for card in PACK if self._holders.get(card, seat) == seat)
        return cards if self._took(seat) else without(cards, self._must_be_drawn(seat, cards))

    def _assign(self, seat: int, cards: Cards) -> None:
        """Note cards that no other seat can have."""
        names = self._form.seat_names
        for card in cards:
            if (holder := self._holders.setdefault(card, seat)) != seat:
                where = "in the talon" if holder is None else f"{names[holder]}'s"
                raise InputError(f"{card} cannot be in {names[seat]}'s hand, since it is {where}")

    def announce(self, seat: int, shown: Cards) -> None:
        """Note a seat's carte blanche, and any cards that it showed."""
        self._assign(seat, shown)
        self._blanches[seat] = shown

    def hold(self, seat: int, cards: Cards) -> None:
        """Note cards that another seat shows or plays."""
        self._assign(seat, cards)
        self._held[seat] |= {*cards}
        name, held = self._form.seat_names[seat], in_order(self._held[seat])
        if len(held) > self._form.hand_size:
            raise InputError(
                f"{name} would have {len(held)} cards, {' '.join(held)}, and a hand has "
                f"{self._form.hand_size}"
            )
        drawn = self._must_be_drawn(seat, cards)
        if drawn and len(self._must_be_drawn(seat, held)) > self._took(seat):
            raise InputError(
                f"{drawn[-1]} is one card too many from outside {name}'s carte blanche, as he took "
                f"{self._took(seat)}"
            )

    def play(self, card: str, played: Cards) -> None:
        """Note the next card, which is another seat's, unless it cannot be right."""
        form, seat = self._form, next_to_play(self._form, played)
        check_apart_from_play(card, played)
        try:
            self.hold(seat, (card,))
        except InputError as error:
            raise InputError(f"it is {form.seat_names[seat]}'s turn, and {error}") from None
        kept = () if self._took(seat) else self._blanches.get(seat, ())
        check_playable(form, card, without(in_order({*self._held[seat], *kept}), played), played)
        for trick in tricks_of(form, played):
            own = dict(zip(trick.seats, trick.cards, strict=True)).get(seat)
            if own and own[1] != trick.cards[0][1] == card[1]:
                raise revoke(form.seat_names[seat], own, card)
