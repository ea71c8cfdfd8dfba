"""Who announces carte blanche in a recorded deal, and what that tells of his cards."""

from collections.abc import Iterator

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._records.lines.names import CARTE_BLANCHE
from cardsolve.piquet._records.lines.sentences import HOLDS
from cardsolve.piquet._rules.cards import Cards
from cardsolve.piquet._rules.rules import ANNOUNCE, PASS, is_blanche
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._several.records.lines.sections import Doubt, Section
from cardsolve.piquet._several.rules.deal import read_hand
from cardsolve.piquet._several.rules.form import Rules

_NO = "no", "none", PASS
_YES = "", "yes", ANNOUNCE


def _hand_announced(section: Section, seat: int, text: str, dealt: Cards, rules: Rules) -> Cards:
    """The cards of a seat's carte blanche, if the record's author has seen them."""
    name, listed = section.form.seat_names[seat], text.lower() not in _YES
    if denial := section.find(CARTE_BLANCHE):
        raise InputError(f"line {denial.number} says that nobody has carte blanche")
    if listed and not cards_spelt(text.split()[0]) and not cards_spelt(text):
        raise InputError(f"a seat's carte blanche is yes, no or the cards, not {quoted(text)}")
    hand = read_hand(section.form, seat, text) if listed else dealt
    if dealt and hand != dealt:
        raise InputError(f"{quoted(text)} is not the hand that {name} was dealt")
    if courts := [card for card in hand if not is_blanche((card,))]:
        raise InputError(f"{name} holds {courts[0]}, and carte blanche has no king, queen or jack")
    if rules.blanche_shown and not hand:
        line = f"{name.lower()} {CARTE_BLANCHE}: AS TS 9S ..."
        raise InputError(f"a carte blanche is shown, so give its cards, as in {line!r}")
    if listed and not (dealt or rules.blanche_shown):
        raise InputError(
            f"{name}'s cards are seen only if the record says '{CARTE_BLANCHE} shown: yes'"
        )
    return hand


def read_blanches(section: Section, dealt: tuple[Cards, ...], rules: Rules) -> dict[int, Cards]:
    """The seats that announce carte blanche, each with its cards if they are known."""
    announced = {}
    for entry in section.named(CARTE_BLANCHE):
        if entry.seat is not None and entry.text.lower() not in _NO:
            with section.at(entry):
                hand = _hand_announced(section, entry.seat, entry.text, dealt[entry.seat], rules)
            announced[entry.seat] = hand
    return announced


def unmentioned_blanches(section: Section, hands: tuple[Cards, ...]) -> Iterator[Doubt]:
    """A doubt for each of the first seats' hands that is a carte blanche, and has no line on it."""
    for seat, hand in enumerate(hands):
        is_mentioned = section.find(CARTE_BLANCHE, seat) or section.find(CARTE_BLANCHE)
        if hand and is_blanche(hand) and not is_mentioned:
            name = section.form.seat_names[seat]
            doubt = (
                f"{name} holds carte blanche, which the record does not mention, so it is not "
                f"counted. If he announced it, add the line '{CARTE_BLANCHE}: {name.lower()}'"
            )
            yield section.find(HOLDS, seat) or section.entries[0], doubt
