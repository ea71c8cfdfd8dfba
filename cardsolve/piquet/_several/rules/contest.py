"""One class of the declarations among several seats: what is heard, who scores, what is shown.

As in the two-hand game each seat picks in private, and the rest follows from the picks. Every
function here takes those of one class, in seat order.
"""

from collections.abc import Sequence

from cardsolve.piquet._rules import declarations
from cardsolve.piquet._rules.cards import Cards
from cardsolve.piquet._rules.declarations import EQUAL, GOOD, NOT_GOOD, POINT, Call, Pick, strength
from cardsolve.piquet._several.rules.form import Form

Strength = tuple[int, int]

_NONE: Strength = 0, 0


def has_the_pips(form: Form, kind: str, pick: Pick) -> bool:
    """Whether a pick is not a point that is too small to call."""
    return kind != POINT or not pick or strength(kind, pick)[1] >= form.least_pips


def everything(form: Form, kind: str, hand: Cards) -> Pick:
    """The pick that sinks nothing."""
    pick = declarations.everything(kind, hand)
    return pick if has_the_pips(form, kind, pick) else ()


def legal_picks(form: Form, kind: str, hand: Cards) -> list[Pick]:
    """Every pick from a hand, with any sinking. The first is `everything`."""
    picks = [everything(form, kind, hand), *declarations.legal_picks(kind, hand)]
    return [pick for pick in dict.fromkeys(picks) if has_the_pips(form, kind, pick)]


def calls_of(form: Form, kind: str, picks: Sequence[Pick]) -> tuple[Call, ...]:
    """What the table has heard from each seat that has picked.

    A seat answers the best call of his opponents so far. He makes a call of his own unless that
    one is good; but behind a partner whose sequence or set is good, he calls whatever he has. A
    point is called by its length, and its pips are told only if an opponent's is as long. A point
    that loses on pips alone is thus heard as its length, with the answer "good".
    """
    called: list[Strength] = []
    calls: list[Call] = []
    for seat, pick in enumerate(picks):
        own = strength(kind, pick)
        rivals = [other for other in range(seat) if form.opposed(seat, other)]
        to_beat = max((called[other] for other in rivals), default=_NONE)
        # If anything has been called that is better, it was the partner's.
        made_good = kind != POINT and max(called, default=_NONE) > to_beat
        speaks = own >= to_beat or made_good
        called.append(own if speaks else _NONE)

        as_long = kind == POINT and to_beat != _NONE and own[0] == to_beat[0]
        for other in rivals:
            if as_long and called[other] == to_beat:
                calls[other] = calls[other]._replace(height=to_beat[1])
        size = own[0] if speaks or as_long else 0
        height = own[1] if speaks and size and (kind != POINT or as_long) else None
        answer = EQUAL if own == to_beat else NOT_GOOD if own > to_beat else GOOD
        calls.append(Call(size, height, "" if to_beat == _NONE else answer))
    return tuple(calls)


def call_to_beat(form: Form, seat: int, calls: Sequence[Call]) -> Call | None:
    """The best call that a seat's opponents have made before him, if they have made one."""
    made = [
        call
        for other, call in enumerate(calls[:seat])
        if form.opposed(seat, other) and call.size and (call.height or call.answer != GOOD)
    ]
    return max(made, key=lambda call: (call.size, call.height or 0), default=None)


def _best_seats(kind: str, picks: Sequence[Pick]) -> list[int]:
    best = max(strength(kind, pick) for pick in picks)
    return [seat for seat, pick in enumerate(picks) if pick and strength(kind, pick) == best]


def scored(form: Form, kind: str, picks: Sequence[Pick]) -> tuple[Pick, ...]:
    """What each seat scores, once all have picked. Nobody does if opponents tie for best."""
    best = _best_seats(kind, picks)
    if len({form.sides[seat] for seat in best}) != 1:
        return ((),) * form.seats
    partners = [seat for seat in range(form.seats) if not form.opposed(seat, best[0])]
    scorers = best[:1] if kind == POINT else partners
    return tuple(pick if seat in scorers else () for seat, pick in enumerate(picks))


def shown(form: Form, kind: str, picks: Sequence[Pick]) -> tuple[Pick, ...]:
    """What each seat must show: all that scores, or the combinations that tie."""
    if any(scoring := scored(form, kind, picks)):
        return scoring
    best = _best_seats(kind, picks)
    return tuple(pick[:1] if seat in best else () for seat, pick in enumerate(picks))
