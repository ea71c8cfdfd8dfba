"""Check a view that a caller passed, who may have built it himself or restored it from JSON.

The kernels index by what a view holds, with no bounds check, so its parts must agree. Whether any
hidden hands fit the calls and the play is found when they are drawn.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from cardsolve._core.checks import one_of, true_or_false, whole_number
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import in_order, without
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, OVER, PLAY, is_blanche
from cardsolve.piquet._rules.view_fields import call_in, cards_in, list_in, pick_in
from cardsolve.piquet._several.rules.form import (
    Form,
    checked_rules,
    checked_standing,
    form_named,
    read_seat,
)
from cardsolve.piquet._several.rules.tricks import playable, played_by
from cardsolve.piquet._several.rules.turns import steps_taken, turn_after

_PHASES = BLANCHE, EXCHANGE, *CLASSES, PLAY, OVER


def _faults_of_turn(form: Form, view: SimpleNamespace) -> Iterator[tuple[bool, str]]:
    steps = steps_taken(view.blanche, view.took is not None, view.calls, view.played)
    taken = Counter(turn.phase for turn in form.opening[:steps])
    yield len(view.blanche) != taken[BLANCHE], "carte blanche"
    yield (view.took is not None) != taken[EXCHANGE], "cards taken"
    yield [*map(len, view.calls)] != [taken[kind] for kind in CLASSES], "calls"
    yield len(view.picks) != sum(len(calls) > view.seat for calls in view.calls), "picks"
    yield len(view.played) > form.seats * form.hand_size, "play"

    phase, seat = turn_after(form, steps, view.played)
    counted_out = view.phase == OVER and view.standing is not None
    yield view.turn != seat or (view.phase != phase and not counted_out), "turn"
    due = form.seats * (steps >= len(form.opening))
    yield [*map(len, view.shown)] != [due] * len(CLASSES) and not counted_out, "cards shown"


def _faults_of_cards(form: Form, view: SimpleNamespace) -> Iterator[tuple[bool, str]]:
    own = view.dealt + view.drawn
    kept = in_order(without(own, view.discards))
    took = (view.took or 0) * (view.seat == form.dealer)
    yield len(view.dealt) != form.hand_size or len({*own}) < len(own), "cards dealt"
    yield not len(view.drawn) == len(view.discards) == took, "cards taken"
    yield bool(without(view.discards, view.dealt) or {*view.discards} & {*view.played}), "discards"
    yield view.hand != without(kept, view.played), "hand"
    yield any(without(cards, kept) for pick in view.picks for cards in pick), "picks"

    sizes = [form.hand_size * (said and view.rules.blanche_shown) for said in view.blanche]
    yield [*map(len, view.blanche_cards)] != sizes, "carte blanche"
    yield not all(map(is_blanche, view.blanche_cards)), "carte blanche"
    shown = [
        (seat, card)
        for contest in view.shown
        for seat, pick in enumerate(contest)
        for card in sum(pick, ())
    ]
    played = [*zip(played_by(form, view.played), view.played, strict=True)]
    holders = dict.fromkeys(own, view.seat)
    for name, held in ("cards shown", shown), ("play", played):
        yield any(holders.setdefault(card, seat) != seat for seat, card in held), name
        yield any(seat == view.seat and card not in kept for seat, card in held), name
    for at, (seat, card) in enumerate(played):
        before = view.played[:at]
        yield (
            seat == view.seat and card not in playable(form, without(kept, before), before),
            "play",
        )


def checked_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a view, as plain tuples and numbers, once they are seen to agree."""
    view = SimpleNamespace(**fields)
    form = form_named(view.form)

    def by_seat(name: str, value: object) -> tuple[Any, ...]:
        return list_in(name, value, form.seats)

    def by_class(name: str) -> Iterator[tuple[str, Any]]:
        return zip(CLASSES, list_in(name, fields[name], len(CLASSES)), strict=False)

    checked = SimpleNamespace(
        form=form.name,
        seat=read_seat(form, view.seat),
        phase=one_of("phase", view.phase, _PHASES),
        turn=read_seat(form, view.turn),
        hand=in_order(cards_in("hand", view.hand)),
        **{name: cards_in(name, fields[name]) for name in ("dealt", "discards", "drawn", "played")},
        blanche=tuple(true_or_false("blanche", said) for said in by_seat("blanche", view.blanche)),
        blanche_cards=tuple(
            cards_in("blanche_cards", cards)
            for cards in by_seat("blanche_cards", view.blanche_cards)
        ),
        took=None if view.took is None else whole_number("took", view.took, 0, form.talon_size),
        picks=tuple(pick_in("picks", kind, pick) for kind, pick in by_class("picks")),
        calls=tuple(
            tuple(call_in(kind, call) for call in by_seat("calls", calls))
            for kind, calls in by_class("calls")
        ),
        shown=tuple(
            tuple(pick_in("shown", kind, pick) for pick in by_seat("shown", picks))
            for kind, picks in by_class("shown")
        ),
        rules=checked_rules(view.rules),
        standing=checked_standing(form, view.standing),
    )
    for faults in _faults_of_turn, _faults_of_cards:
        if fault := next((part for faulty, part in faults(form, checked) if faulty), None):
            raise InputError(f"no deal gives this view: its {fault} and the rest of it disagree")
    return vars(checked)
