"""Read an action of Normand or Voleur, as a person types it."""

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.notation import Text, plain
from cardsolve.piquet._rules.cards import in_order, read_cards, without
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING, Pick, pick_text, read_pick
from cardsolve.piquet._rules.picks import own_pick
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    EXCHANGE,
    OVER,
    PASS,
    discard_text,
    is_blanche,
)
from cardsolve.piquet._rules.speech import ALL, read_said
from cardsolve.piquet._rules.spelling import standard_cards
from cardsolve.piquet._several.rules.contest import call_to_beat, everything, has_the_pips
from cardsolve.piquet._several.rules.form import FORMS, Form
from cardsolve.piquet._several.rules.tricks import check_playable
from cardsolve.piquet._several.rules.view import View

_BLANCHE_WORDS = {"carte blanche": ANNOUNCE, "announce carte blanche": ANNOUNCE}
_BLANCHE_WORDS |= {"yes": ANNOUNCE, "no": PASS}


def read_action(view: View, typed: Text) -> str:
    """An action as `View.actions` spells it, or an error that names the rule that it breaks."""
    form, text = FORMS[view.form], plain(typed, "action", "AS")
    if view.phase == OVER:
        raise InputError(f"the deal is over, so {text!r} cannot follow")
    if view.phase == BLANCHE:
        return _read_blanche(form, view, text)
    if view.phase == EXCHANGE:
        return _read_discard(form, view, text)
    if view.phase in CLASSES:
        return pick_text(_read_pick(form, view, text))
    cards = (text,) if text in view.hand else read_cards(text, "play")
    if len(cards) != 1:
        raise InputError(f"play one card at a time, not {text!r}")
    check_playable(form, cards[0], view.hand, view.played)
    return cards[0]


def _read_blanche(form: Form, view: View, text: str) -> str:
    word = " ".join(text.lower().rstrip(".! ").split())
    word = _BLANCHE_WORDS.get(word, word)
    if word == ANNOUNCE and not is_blanche(view.hand):
        court = next(card for card in view.hand if not is_blanche((card,)))
        name = form.seat_names[view.seat]
        raise InputError(f"{name} holds {court}, and carte blanche has no king, queen or jack")
    if word not in view.actions:
        choices = " or ".join(view.actions)
        raise InputError(f"choose {choices}, not {text!r}{suggestion(word, view.actions)}")
    return word


def _read_discard(form: Form, view: View, text: str) -> str:
    passing = text.strip().lower() in (NOTHING, "none", PASS, "0")
    cards = () if passing else read_cards(text, "discard")
    if lacking := without(cards, view.hand):
        raise InputError(f"{lacking[0]} is not in Dealer's hand, so he cannot discard it")
    if len(cards) > form.talon_size:
        raise InputError(f"Dealer discards {len(cards)} cards, and may discard {form.talon_size}")
    return discard_text(in_order(cards))


def _read_pick(form: Form, view: View, text: str) -> Pick:
    kind = view.phase
    if text.strip().lower() in (ALL, "everything"):
        return everything(form, kind, view.hand)
    if text == NOTHING or standard_cards(text.replace("+", " ")):  # As bots declare.
        pick = read_pick(kind, text, view.hand)
    else:
        said = read_said(kind, text)
        call = call_to_beat(form, view.seat, view.calls[CLASSES.index(kind)])
        if call is None and (said.answer or said.tied):
            raise InputError(
                f"{quoted(said.words)} is an answer, and no opponent has called a {kind}; "
                "say 'all', 'nothing', a call or its cards"
            )
        pick = own_pick(kind, said, view.hand, call)
        if not (said.calls or said.listed or has_the_pips(form, kind, pick)):
            return ()  # An answer alone does not claim a point.
    if not has_the_pips(form, kind, pick):
        raise InputError(
            f"{pick_text(pick)} is no point in {form.title}, where one needs {form.least_pips} pips"
        )
    return pick
