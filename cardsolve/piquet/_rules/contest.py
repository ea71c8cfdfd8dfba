"""The contest for one class of the declarations: what is heard, who scores, and what is shown.

Each seat makes its pick in private, and all the rest follows from the picks. A parameter called
`picks` has those of one class, in seat order.
"""

from collections.abc import Sequence

from cardsolve.piquet._rules import declarations
from cardsolve.piquet._rules.declarations import GOOD, POINT, Call, Pick, strength
from cardsolve.piquet._rules.forms import Form
from cardsolve.piquet._rules.pack import Cards

_NO_CALL = 0, 0  # The strength of an empty pick.


def has_the_pips(form: Form, kind: str, pick: Pick) -> bool:
    """False only for a point that has too few pips to be called."""
    if kind != POINT or not pick or not form.least_pips:
        return True
    return strength(kind, pick)[1] >= form.least_pips


def everything(form: Form, kind: str, hand: Cards) -> Pick:
    """The legal pick that sinks nothing."""
    pick = declarations.everything(kind, hand)
    return pick if has_the_pips(form, kind, pick) else ()


def legal_picks(form: Form, kind: str, hand: Cards) -> list[Pick]:
    """Every pick from a hand, with any sinking. The first is `everything`."""
    return [pick for pick in declarations.legal_picks(kind, hand) if has_the_pips(form, kind, pick)]


def calls_of(form: Form, kind: str, picks: Sequence[Pick]) -> tuple[Call, ...]:
    """What the table has heard from each seat that has picked.

    A seat answers the best call of his opponents so far. He makes a call of his own unless that
    one is good; but behind a partner whose sequence or set is good, he calls whatever he has. A
    point is called by its length, and its pips are told only if an opponent's is as long. A point
    that loses on pips alone is thus heard as its length, with the answer "good".
    """
    called: list[tuple[int, int]] = []
    calls: list[Call] = []
    for seat, pick in enumerate(picks):
        own = strength(kind, pick)
        rivals = [other for other in range(seat) if form.opposed(seat, other)]
        to_beat = max((called[other] for other in rivals), default=_NO_CALL)
        # If anything has been called that is better, it was the partner's.
        made_good = kind != POINT and max(called, default=_NO_CALL) > to_beat
        speaks = own >= to_beat or made_good
        called.append(own if speaks else _NO_CALL)

        as_long = kind == POINT and to_beat != _NO_CALL and own[0] == to_beat[0]
        for other in rivals:
            if as_long and called[other] == to_beat:
                calls[other] = calls[other]._replace(height=to_beat[1])
        size = own[0] if speaks or as_long else 0
        height = own[1] if speaks and size and (kind != POINT or as_long) else None
        answer = "" if to_beat == _NO_CALL else declarations.answer_to(to_beat, own)
        calls.append(Call(size, height, answer))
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
    strengths = [strength(kind, pick) for pick in picks]
    best = max(strengths)
    return [seat for seat, own in enumerate(strengths) if own == best != _NO_CALL]


def scored(form: Form, kind: str, picks: Sequence[Pick]) -> tuple[Pick, ...]:
    """What each seat scores, once all have picked. Nobody does if opponents tie for best.

    Only the best point scores. The best sequence or set makes the partner's good too.
    """
    best = _best_seats(kind, picks)
    if len({form.sides[seat] for seat in best}) != 1:
        return ((),) * form.seats
    partners = [seat for seat in range(form.seats) if not form.opposed(seat, best[0])]
    scorers = best[:1] if kind == POINT else partners
    return tuple(pick if seat in scorers else () for seat, pick in enumerate(picks))


def shown(form: Form, kind: str, picks: Sequence[Pick]) -> tuple[Pick, ...]:
    """What each seat must show, once all have picked: all that scores, or what ties for best."""
    if any(scoring := scored(form, kind, picks)):
        return scoring
    best = _best_seats(kind, picks)
    return tuple(pick[:1] if seat in best else () for seat, pick in enumerate(picks))
