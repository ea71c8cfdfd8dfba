"""The actions of each phase: which are legal, and how they are read from text and written.

An *action* is text, as a player gives it. A *move* is the same thing parsed, as a deal stores it.
"""

import itertools
from typing import Any

from cardsolve._core.errors import InputError, suggestion
from cardsolve._formats.notation import Text, plain
from cardsolve.piquet._rules import contest
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING, Call, Pick, pick_text, read_pick
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, TALON, Form
from cardsolve.piquet._rules.pack import Cards, in_order, read_cards, without
from cardsolve.piquet._rules.speech import ALL, own_pick, read_said
from cardsolve.piquet._rules.spelling import standard_cards
from cardsolve.piquet._rules.tricks import check_playable

# By phase: a bool for carte blanche and for the talon, the `Cards` discarded, a `Pick`, or a card.
Move = Any

ANNOUNCE, PASS, TURN_UP, LEAVE = "announce", "pass", "turn up", "leave"

_YES = {BLANCHE: ANNOUNCE, TALON: TURN_UP}
_NO = {BLANCHE: PASS, TALON: LEAVE}
_SYNONYMS = {
    BLANCHE: {
        "yes": ANNOUNCE,
        "no": PASS,
        "carte blanche": ANNOUNCE,
        "announce carte blanche": ANNOUNCE,
    },
    TALON: {"yes": TURN_UP, "no": LEAVE},
}


def action_text(phase: str, move: Move) -> str:
    """A move as an action, in the standard spelling."""
    if phase in (BLANCHE, TALON):
        return _YES[phase] if move else _NO[phase]
    if phase == EXCHANGE:
        return discard_text(move)
    return pick_text(move) if phase in CLASSES else str(move)


def is_blanche(hand: Cards) -> bool:
    """Whether a hand has no king, queen or jack."""
    return not court_cards(hand)


def court_cards(hand: Cards) -> Cards:
    """The kings, queens and jacks."""
    return tuple(card for card in hand if card[0] in "KQJ")


def check_blanche(hand: Cards, name: str) -> None:
    """Refuse a hand that is not carte blanche. `name` is its holder's."""
    if courts := court_cards(hand):
        raise InputError(f"{name} holds {courts[0]}, and carte blanche has no king, queen or jack")


def choices_in(phase: str, hand: Cards) -> tuple[str, ...]:
    """The legal actions where there is only a yes and a no: for carte blanche, or the talon."""
    if phase == TALON:
        return LEAVE, TURN_UP
    return (ANNOUNCE, PASS) if is_blanche(hand) else (PASS,)


def read_choice(phase: str, text: str, name: str, hand: Cards) -> bool:
    """Whether a player announces carte blanche, or turns up the talon."""
    word = " ".join(text.lower().rstrip(".! ").split())
    word = _SYNONYMS[phase].get(word, word)
    if phase == BLANCHE and word == ANNOUNCE:
        check_blanche(hand, name)
    if word not in (legal := choices_in(phase, hand)):
        raise InputError(f"choose {' or '.join(legal)}, not {text!r}{suggestion(word, legal)}")
    return word == _YES[phase]


def discard_sizes(form: Form, seat: int, taken_before: int) -> range:
    """How many cards a seat may exchange, once those before him have taken so many."""
    if seat not in form.exchangers:
        return range(1)
    exchange = form.exchanges[form.exchangers.index(seat)]
    least = 1 if form.younger_must_discard and seat == form.dealer else exchange.least
    return range(least, min(exchange.most, form.talon_size - taken_before) + 1)


def legal_discards(hand: Cards, sizes: range) -> tuple[str, ...]:
    """Every discard of one of these sizes, as an action."""
    by_size = (itertools.combinations(hand, size) for size in sizes)
    return tuple(map(discard_text, itertools.chain(*by_size)))


def discard_text(cards: Cards) -> str:
    """A discard as an action."""
    return " ".join(cards) or NOTHING


def check_discard_size(name: str, size: int, sizes: range, hint: str = "") -> None:
    """Refuse too many discards, or too few."""
    if size not in sizes:
        cards = "1 card" if size == 1 else f"{size} cards"
        raise InputError(
            f"{name} discards {cards}, and must discard from {sizes[0]} to {sizes[-1]}{hint}"
        )


def read_discard(text: Text, name: str, hand: Cards, sizes: range) -> Cards:
    """A legal discard from `hand`, in order. `name` is its holder's."""
    text = plain(text, "discard", "7S 8S")
    passing = text.strip().lower() in (NOTHING, "none", PASS, "0")
    cards = () if passing else read_cards(text, "discard")
    if lacking := without(cards, hand):
        raise InputError(f"{lacking[0]} is not in {name}'s hand, so he cannot discard it")
    extra = cards[sizes[-1] :]
    check_discard_size(name, len(cards), sizes, f"; {extra[0]} is one too many" if extra else "")
    return in_order(cards)


def read_own_pick(form: Form, kind: str, text: str, hand: Cards, to_beat: Call | None) -> Pick:
    """A legal pick from `hand`: by its cards, by a call, or by an answer to the call `to_beat`."""
    if text.strip().lower() in (ALL, "everything"):
        return contest.everything(form, kind, hand)
    if text == NOTHING or standard_cards(text.replace("+", " ")):  # As bots declare.
        pick = read_pick(kind, text, hand)
    else:
        said = read_said(kind, text)
        pick = own_pick(kind, said, hand, to_beat)
        if not (said.calls or said.listed or contest.has_the_pips(form, kind, pick)):
            return ()  # An answer alone does not claim a point.
    if not contest.has_the_pips(form, kind, pick):
        raise InputError(
            f"{pick_text(pick)} is no point in {form.title}, where one needs {form.least_pips} pips"
        )
    return pick


def read_card(form: Form, text: str, hand: Cards, played: Cards) -> str:
    """A card that the next seat may play from `hand`."""
    cards = (text,) if text in hand else read_cards(text, "play")
    if len(cards) != 1:
        raise InputError(f"play one card at a time, not {text!r}")
    check_playable(form, cards[0], hand, played)
    return cards[0]
