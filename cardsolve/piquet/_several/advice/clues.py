"""What the calls and the shown cards tell of each seat's picks."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Ints
from cardsolve.piquet._bits.claims import PER_CARD, claim_of
from cardsolve.piquet._rules.cards import PACK
from cardsolve.piquet._rules.count import BLANCHE_POINTS
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    GOOD,
    POINT,
    Call,
    Pick,
    combinations_in,
)
from cardsolve.piquet._several.rules import contest
from cardsolve.piquet._several.rules.form import FORMS, Form
from cardsolve.piquet._several.rules.view import View
from cardsolve.piquet._several.search.declaring import UNSAID, Said

_ABOVE_ALL = 9 * PER_CARD


class Clue(NamedTuple):
    """What is known of one pick. `search/declaring.py` describes its parts."""

    least: int = 0
    most: int = _ABOVE_ALL
    points: int = 0
    is_whole: bool = False


def clue_of(kind: str, pick: Pick) -> Clue:
    """The clue of a pick that is known."""
    key, points, _ = claim_of(CLASSES.index(kind), pick)
    return Clue(key, key, points, True)


@functools.cache
def _combinations(form: Form, kind: str) -> Ints:
    """The key, the points and the cards of every combination that can be called, weakest first."""
    picks = ((cards,) for cards in combinations_in(kind, PACK))
    callable_picks = (pick for pick in picks if contest.has_the_pips(form, kind, pick))
    return np.array(sorted(claim_of(CLASSES.index(kind), pick) for pick in callable_picks))


def _between(form: Form, kind: str, least: int, most: int) -> Ints:
    every = _combinations(form, kind)
    start, end = np.searchsorted(every[:, 0], (least, most + 1))
    return every[start:end]


def ways_to_hold(form: Form, kind: str, least: int, most: int) -> Ints:
    """The masks of which a hand needs one, to make a pick with a key in a range."""
    return _between(form, kind, least, most)[:, 2] if least else np.zeros(1, np.int64)


def _key(call: Call) -> int:
    return call.size * PER_CARD + (call.height or 0)


def _heard(form: Form, kind: str, calls: Sequence[Call], seat: int) -> tuple[int, int]:
    """The range of a seat's key, by the calls alone."""
    call, to_beat = calls[seat], contest.call_to_beat(form, seat, calls)
    if call.height is not None:
        return _key(call), _key(call)
    if call.size:
        # His pips would have been told, had they been the best that an equal point ran into.
        # But a point that has lost on pips is out of the contest, and nobody answers it.
        later = [other for other in range(seat + 1, len(calls)) if form.opposed(seat, other)]
        as_long = [other for other in later if calls[other].size == call.size]
        answered = [seat] if call.answer == GOOD else as_long
        bests = (contest.call_to_beat(form, each, calls) for each in answered)
        told = [_key(best) for best in bests if best and best.size == call.size and best.height]
        return _key(call), min(told, default=_key(call) + PER_CARD) - 1
    if to_beat is None:
        return 0, 0
    if kind == POINT:
        return 0, to_beat.size * PER_CARD - 1
    made_good = max(map(_key, calls[:seat])) > _key(to_beat)  # He would have called anything.
    return 0, 0 if made_good else _key(to_beat) - 1


def _clue(view: View, seat: int, kind: str) -> Clue:
    form, at = FORMS[view.form], CLASSES.index(kind)
    calls, shown = view.calls[at], view.shown[at]
    if seat >= len(calls):
        return Clue()
    if seat == view.seat:
        return clue_of(kind, view.picks[at])
    least, most = _heard(form, kind, calls, seat)
    if shown:
        keys = [clue_of(kind, pick).least for pick in shown]
        scorers = [each for each, pick in enumerate(contest.scored(form, kind, shown)) if pick]
        side_scores = bool(scorers) and not form.opposed(seat, scorers[0])
        if seat in scorers or (side_scores and kind != POINT):
            return clue_of(kind, shown[seat])
        if shown[seat]:
            least = most = keys[seat]
        else:  # Of two partners with the same point, only the first shows it.
            most = min(most, max(keys) - (not (side_scores and scorers[0] < seat)))
    weakest = _between(form, kind, least, most)[:1].tolist() if least else []
    return Clue(weakest[0][0], most, weakest[0][1]) if weakest else Clue(least, max(0, most))


def said_in(view: View) -> Said:
    """All that a seat knows of the declarations."""
    form = FORMS[view.form]
    clues = [[_clue(view, seat, kind) for kind in CLASSES] for seat in range(form.seats)]
    blanche = np.full(form.seats, UNSAID, np.int64)
    blanche[: len(view.blanche)] = [BLANCHE_POINTS * announced for announced in view.blanche]
    return Said(np.array(clues, np.int64), blanche, form.least_pips)
