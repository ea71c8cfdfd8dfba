"""The hands of a recorded deal, and Normand's exchange."""

import re
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._records.lines.sentences import HOLDS
from cardsolve.piquet._rules.cards import (
    PACK,
    UNKNOWN,
    Cards,
    check_apart,
    read_cards,
    read_talon,
    without,
)
from cardsolve.piquet._rules.declarations import NOTHING
from cardsolve.piquet._rules.rules import EXCHANGE, PASS, TALON
from cardsolve.piquet._rules.speech import in_figures
from cardsolve.piquet._several.records.lines.entries import DISCARDS, DRAWS, TAKES
from cardsolve.piquet._several.records.lines.sections import Entry, Section
from cardsolve.piquet._several.rules.deal import read_hand

EXCHANGE_NAMES = DISCARDS, TAKES, DRAWS, EXCHANGE

_SO_MANY_CARDS = re.compile(r"(?:all )?([0-9]{1,2}|no|a(?= card)|both)(?: cards?)?")
_NUMBERS = {"no": "0", "a": "1", "both": "2"}


class Exchange(NamedTuple):
    """Normand's talon and the dealer's discards, with `UNKNOWN` for any that are not given."""

    talon: Cards
    discards: Cards | None  # None if the record does not tell of them.


def read_dealt(section: Section) -> tuple[Cards, ...]:
    """Each seat's hand: either all of them, or one, and then the others are empty."""
    form, hands = section.form, list[Cards]([()] * section.form.seats)
    for entry in section.named(HOLDS):
        assert entry.seat is not None
        with section.at(entry):
            hand = read_hand(form, entry.seat, entry.text)
            for name, other in zip(form.seat_names, hands, strict=True):
                check_apart(hand, other, f"in {name}'s hand")
        hands[entry.seat] = hand
    missing = [name for name, hand in zip(form.seat_names, hands, strict=True) if not hand]
    if len(missing) == 1 and not form.talon_size:
        return tuple(hand or without(PACK, *hands) for hand in hands)
    with section.at(next(reversed(section.named(HOLDS)), None)):
        if len(missing) == form.seats:
            raise InputError("the deal needs a hand, as in 'elder: AS KS ...'")
        if 0 < len(missing) < form.seats - 1:
            raise InputError(
                f"the hand of {' and of '.join(missing)} is missing; give every hand, or only "
                "your own"
            )
    return tuple(hands)


def _cards_or_number(entry: Entry) -> Cards:
    """The cards of a line of the exchange, which are `UNKNOWN` if it only says how many."""
    text = in_figures(entry.text).rstrip(". ")
    if text in (NOTHING, "none", PASS):
        return ()
    if number := _SO_MANY_CARDS.fullmatch(text):
        return (UNKNOWN,) * int(_NUMBERS.get(number[1], number[1]))
    return read_cards(entry.text, f"line 'dealer {entry.name}'")


def _check_lines(section: Section) -> None:
    form = section.form
    for entry in section.named(TALON, *EXCHANGE_NAMES):
        with section.at(entry):
            if not form.talon_size:
                raise InputError(f"{form.title} has no talon and no exchange")
            if entry.seat not in (None, form.dealer):
                raise InputError(f"only the dealer exchanges in {form.title}")
            if entry.name != EXCHANGE:
                continue
            if entry.text.lower() != "done":
                raise InputError(f"write 'exchange: done', not {quoted(entry.text)}")
            if section.named(TALON, DISCARDS, DRAWS):
                raise InputError(
                    "'exchange: done' is for an exchange that is forgotten; leave it out, and "
                    "give Dealer's hand as it was dealt"
                )


def _exchanged(section: Section) -> dict[str, Cards]:
    """By name, the cards of each of the dealer's lines. They must be equally many."""
    given: dict[str, Cards] = {}
    for entry in section.named(DISCARDS, TAKES, DRAWS):
        with section.at(entry):
            cards, most = _cards_or_number(entry), section.form.talon_size
            if len(cards) > most:
                raise InputError(
                    f"Dealer {entry.name} {len(cards)} cards, and the talon has {most}"
                )
            if entry.name == TAKES and without(cards, [UNKNOWN]):
                raise InputError(
                    "'dealer takes' is a number; for the cards write 'dealer discards' or "
                    "'dealer draws'"
                )
            for name, others in given.items():
                if len(others) != len(cards):
                    raise InputError(f"Dealer {name} {len(others)}, so he {entry.name} as many")
        given[entry.name] = cards
    return given


def _talon(section: Section, dealt: tuple[Cards, ...], drawn: Cards) -> Cards:
    """As much of the talon as is given, from the top."""
    size, talon = section.form.talon_size, without(drawn, [UNKNOWN])
    with section.at(entry := section.find(TALON)):
        if entry and len(talon := read_talon(entry.text)) != size:
            raise InputError(f"the talon has {len(talon)} cards, and must have {size}")
    with section.at(entry or section.find(DRAWS, section.form.dealer)):
        if without(drawn, [UNKNOWN], talon[: len(drawn)]):
            raise InputError(f"Dealer draws from the top, so he cannot draw {' '.join(drawn)}")
        for name, hand in zip(section.form.seat_names, dealt, strict=True):
            check_apart(talon, hand, f"in {name}'s hand")
    return talon


def read_exchange(section: Section, dealt: tuple[Cards, ...]) -> Exchange:
    """The exchange, as far as the hands that are given let it be known."""
    _check_lines(section)
    form, given = section.form, _exchanged(section)
    talon = _talon(section, dealt, given.get(DRAWS, ()))
    unknown = (UNKNOWN,) * len(next(iter(given.values()), ()))
    if not dealt[form.dealer]:
        return Exchange((UNKNOWN,) * form.talon_size, unknown if given else None)
    discards = given.get(DISCARDS, unknown)
    with section.at(next(iter(section.named(DISCARDS, TAKES, DRAWS)), None)):
        if UNKNOWN in discards:
            raise InputError("Dealer's hand is given, so give 'dealer discards:' and the cards")
        takes_the_rest = all(dealt) and len(discards) == form.talon_size
        if len(talon) < len(discards) and not takes_the_rest:
            raise InputError("give what Dealer draws, as in 'dealer draws: 9C'")
    rest = without(PACK, *dealt, talon) if all(dealt) else (UNKNOWN,) * form.talon_size
    return Exchange((*talon, *rest)[: form.talon_size], discards if given else None)
