"""Check a view that a caller passed, who may have built it himself or restored it from JSON.

The kernels index by what a view holds, with no bounds check, so its parts must agree.
"""

from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from cardsolve._core.checks import items_of, one_of, true_or_false, whole_number
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import (
    ELDER,
    HAND_SIZE,
    TALON_SIZE,
    YOUNGER,
    in_order,
    read_seat,
    without,
)
from cardsolve.piquet._rules.count import next_to_play
from cardsolve.piquet._rules.declarations import CLASSES, POINT, Pick
from cardsolve.piquet._rules.rules import (
    BLANCHE,
    ELDERS_SHARE,
    EXCHANGE,
    OVER,
    PLAY,
    TALON,
    checked_rules,
    checked_standing,
    is_blanche,
)
from cardsolve.piquet._rules.view_fields import call_in, cards_in, list_in, pick_in

_PHASES = BLANCHE, EXCHANGE, TALON, *CLASSES, PLAY, OVER
_CARD_FIELDS = "dealt", "discards", "drawn", "seen", "turned_up", "played"


def _picks(name: str, value: object) -> tuple[Pick, ...]:
    listed = zip(CLASSES, list_in(name, value, len(CLASSES)), strict=False)
    return tuple(pick_in(name, kind, pick) for kind, pick in listed)


def _blanche_cards_fit(view: SimpleNamespace) -> bool:
    cards = view.blanche_cards
    if not (view.rules.blanche_shown and any(view.blanche)):
        return not cards
    if view.blanche.index(True) == view.seat:
        return {*cards} == {*view.dealt}
    unseen = without(cards, view.dealt, view.drawn, view.seen, view.turned_up)
    return len(cards) == len(unseen) == HAND_SIZE and is_blanche(cards)


def _faults(view: SimpleNamespace) -> Iterator[tuple[bool, str]]:
    """For each way in which the parts of a view could disagree: whether they do, and which."""
    seat, took, stage = view.seat, view.took, _PHASES.index(view.phase)
    own, turn = view.dealt + view.drawn, seat if view.to_act else 1 - seat
    yield len(view.dealt) != HAND_SIZE or len(view.drawn) != len(view.discards), "cards dealt"
    every = own + view.seen
    yield len(set(every)) < len(every) or bool({*own} & {*view.turned_up}), "cards drawn or seen"
    yield bool(without(view.discards, view.dealt) or {*view.discards} & {*view.played}), "discards"
    yield view.hand != in_order(without(own, view.discards, view.played)), "hand"
    yield not _blanche_cards_fit(view), "carte blanche"
    if view.phase == OVER and view.rules.target:
        return  # Au cent a deal may end at any stage, and no kernel is given it then.
    yield (len(view.blanche) == 2) != (view.phase != BLANCHE), "carte blanche"
    turns = {BLANCHE: len(view.blanche), EXCHANGE: len(took), TALON: YOUNGER}
    yield turn != turns.get(view.phase, turn), "turn"

    yield (len(took) == 2) != (stage > _PHASES.index(EXCHANGE)), "cards taken"
    yield sum(took) > TALON_SIZE or sum(took[:1]) > ELDERS_SHARE, "cards taken"
    yield len(view.discards) != sum(took[seat : seat + 1]), "cards taken"
    left_by_elder = ELDERS_SHARE - took[ELDER] if seat == ELDER and any(took[:1]) else 0
    yield len(view.seen) not in (0, left_by_elder), "cards seen"
    yield len(view.turned_up) not in (0, TALON_SIZE - sum(took)), "cards turned up"

    declared = min(max(stage - _PHASES.index(POINT), 0), len(CLASSES))
    awaits_answer, in_play = view.phase in CLASSES and turn == YOUNGER, view.phase in (PLAY, OVER)
    yield len(view.calls) != declared + awaits_answer, "calls"
    yield len(view.picks) != declared + (awaits_answer and seat == ELDER), "picks"
    yield any(without(cards, own) for pick in view.picks for cards in pick), "picks"
    due = len(CLASSES) * in_play, len(CLASSES) * bool(view.played)
    yield tuple(map(len, view.shown)) != due, "cards shown"

    yield bool(view.played) and not in_play, "play"
    if view.phase == PLAY:
        yield turn != next_to_play(view.played) or len(view.played) >= 2 * HAND_SIZE, "play"
        yield len(without(view.played, own)) != (len(view.played) + view.to_act) // 2, "play"


def checked_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a view, as plain tuples and numbers, once they are seen to agree."""
    view = SimpleNamespace(**fields)
    shown = items_of(view.shown, "a view's shown must be a list for each seat", 2)
    calls = zip(CLASSES, list_in("calls", view.calls, len(CLASSES)), strict=False)
    rules = checked_rules(view.rules)
    checked = SimpleNamespace(
        seat=read_seat(view.seat),
        phase=one_of("phase", view.phase, _PHASES),
        to_act=true_or_false("to_act", view.to_act),
        hand=in_order(cards_in("hand", view.hand)),
        **{name: cards_in(name, fields[name]) for name in _CARD_FIELDS},
        blanche=tuple(
            true_or_false("blanche", said) for said in list_in("blanche", view.blanche, 2)
        ),
        took=tuple(whole_number("took", n, 0, TALON_SIZE) for n in list_in("took", view.took, 2)),
        picks=_picks("picks", view.picks),
        calls=tuple(call_in(kind, call) for kind, call in calls),
        shown=(_picks("shown", shown[ELDER]), _picks("shown", shown[YOUNGER])),
        rules=rules,
        standing=checked_standing(view.standing, rules.target),
        blanche_cards=in_order(cards_in("blanche_cards", fields.get("blanche_cards", ()))),
    )
    if fault := next((part for faulty, part in _faults(checked) if faulty), None):
        raise InputError(f"no deal gives this view: its {fault} and the rest of it disagree")
    return vars(checked)
