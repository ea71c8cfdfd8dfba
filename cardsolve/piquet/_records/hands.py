"""The hands of a recorded deal, and who announces carte blanche."""

import re
from collections.abc import Sequence

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._records.entries import BLANCHE_SHOWN, CARTE_BLANCHE, HOLDS, Entry, Section
from cardsolve.piquet._rules.actions import ANNOUNCE, PASS, check_blanche, court_cards, is_blanche
from cardsolve.piquet._rules.forms import read_hand
from cardsolve.piquet._rules.pack import PACK, Cards, check_apart, without
from cardsolve.piquet._rules.spelling import cards_spelt

_NOT_ANNOUNCED = "no", "none", PASS
_ANNOUNCED = "", "and", "yes", ANNOUNCE
_SHOWING = re.compile(r"^(?:and )?show(?:s|ed|ing)[ :]+", re.IGNORECASE)
_PLAIN_CARDS = len(PACK) - len(court_cards(PACK))


def read_hands(section: Section) -> tuple[Cards, ...]:
    """Each seat's hand as the record gives it: all of them, or one, and the others are empty."""
    form, entries = section.form, section.named(HOLDS)
    hands: list[Cards] = [()] * form.seats
    for seat, name in enumerate(form.seat_names):
        if entry := section.find(HOLDS, seat):
            with section.at(entry):
                hands[seat] = read_hand(entry.text, f"hand of {name}", form)
    check_hands_apart(section, hands)
    missing = [name for name, hand in zip(form.seat_names, hands, strict=True) if not hand]
    if len(missing) == 1 and not form.talon_size:
        return tuple(hand or without(PACK, *hands) for hand in hands)
    with section.at(entries[-1] if entries else None):
        if not entries:
            raise InputError("the deal needs a hand, as in 'elder: AS KS ...'")
        if missing and len(entries) > 1:
            raise InputError(
                f"the hand of {' and of '.join(missing)} is missing; give every hand, or only "
                "your own"
            )
    return tuple(hands)


def check_hands_apart(section: Section, hands: Sequence[Cards]) -> None:
    """Refuse a card that is in two hands."""
    for seat, hand in enumerate(hands):
        with section.at(section.find(HOLDS, seat)):
            check_in_no_hand(section, hand, hands[:seat])


def check_in_no_hand(section: Section, cards: Cards, hands: Sequence[Cards]) -> None:
    """Refuse cards of which one is in these hands, which are in seat order."""
    for name, hand in zip(section.form.seat_names, hands, strict=False):
        check_apart(cards, hand, f"in {name}'s hand")


def announcement(section: Section, seat: int) -> Entry | None:
    """The entry in which a seat announces carte blanche, if it does."""
    entry = section.find(CARTE_BLANCHE, seat)
    return entry if entry and entry.text.lower() not in _NOT_ANNOUNCED else None


def _hand_announced(section: Section, seat: int, text: str, dealt: Cards) -> Cards:
    """The cards of a seat's carte blanche, if the record's author has seen them."""
    form, name = section.form, section.form.seat_names[seat]
    if denial := section.find(CARTE_BLANCHE):
        raise InputError(f"line {denial.number} says that nobody has carte blanche")
    if text.lower() in _ANNOUNCED:
        if form.blanche_shown and not dealt:
            line = f"{CARTE_BLANCHE}: {name.lower()} AS TS ..."
            raise InputError(f"it is shown, so give its cards too, as in {line!r}")
        check_blanche(dealt, name)
        return dealt
    text = _SHOWING.sub("", text)
    if not (cards_spelt(text) or cards_spelt(text.partition(" ")[0])):
        raise InputError(f"a seat's carte blanche is yes, no or the cards, not {quoted(text)}")
    if not (form.blanche_shown or dealt):
        raise InputError(f"it is shown only with the line '{BLANCHE_SHOWN}: yes'")
    check_blanche(cards := read_hand(text, "carte blanche", form), name)
    if dealt not in ((), cards):
        raise InputError(f"these are not the cards that {name} was dealt")
    return cards


def read_blanches(section: Section, dealt: Sequence[Cards]) -> dict[int, Cards]:
    """The seats that announce carte blanche, each with its cards if they are known."""
    announced: dict[int, Cards] = {}
    for seat, hand in enumerate(dealt):
        if entry := announcement(section, seat):
            with section.at(entry):
                announced[seat] = _hand_announced(section, seat, entry.text, hand)
                if not hand:
                    check_in_no_hand(section, announced[seat], dealt)
                if len(announced) * section.form.hand_size > _PLAIN_CARDS:
                    raise InputError("the pack has too few plain cards for another carte blanche")
    return announced


def doubt_unmentioned_blanche(section: Section, seat: int, hand: Cards) -> None:
    """Point out a carte blanche that has no line, since it is then not counted."""
    is_mentioned = section.find(CARTE_BLANCHE, seat) or section.find(CARTE_BLANCHE)
    if hand and is_blanche(hand) and not is_mentioned:
        name = section.form.seat_names[seat]
        section.doubt(
            section.find(HOLDS, seat) or section.entries[0],
            f"{name} holds carte blanche, which the record does not mention, so it is not "
            f"counted. If he announced it, add the line '{CARTE_BLANCHE}: {name.lower()}'",
        )
