"""Both ranges at the start of the play, as one seat's view gives them.

When the whole talon is taken, each seat knows which cards the other has seen. Only the discards are
hidden, so each range is public, and the two are independent. Where cards of the talon stay unseen,
a seat supposes that its opponent knows which they are. If that would show him its whole hand,
the view must first be completed with the cards that are `missing`.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.claims import declared
from cardsolve.piquet._hidden.ranges import Range, State, by_seat
from cardsolve.piquet._model.abstraction import Habits
from cardsolve.piquet._model.beliefs import Evidence
from cardsolve.piquet._model.declaring import Pair, claims_of
from cardsolve.piquet._model.inference import (
    Signs,
    blanche_of,
    claims_heard,
    evidence_against,
    evidence_of,
    hands_that_fit,
    position_of,
    signs_of,
)
from cardsolve.piquet._model.playout import claims_imagined
from cardsolve.piquet._open.open_position import OpenPosition, opening
from cardsolve.piquet._rules.cards import ELDER, YOUNGER
from cardsolve.piquet._rules.view import View


class Opening(NamedTuple):
    """What is known once the calls are made. Only what is public in it has any effect."""

    evidence: tuple[Evidence, Evidence]  # Of Elder's hand and Younger's.
    blanche: Pair
    claims: tuple[int, ...]  # The array of claims, flat.
    signs: tuple[Signs, Signs]


def opening_of(view: View, shown: bool) -> Opening:
    """What a view says of the start of the play, before or after Younger has shown."""
    start = replace(view, played=(), shown=view.shown if shown else (view.shown[ELDER], ()))
    evidence = by_seat(view.seat, evidence_against(start), evidence_of(start))
    claims = tuple(claims_heard(start).ravel().tolist())
    signs = signs_of(start, ELDER), signs_of(start, YOUNGER)
    return Opening(evidence, blanche_of(view), claims, signs)


@kernel
def _imagine_showing(claims: Ints, blanche: Pair, hands: Ints, out: Ints) -> None:
    """Fill in, by Younger's hand, the cards that he is expected to score with and both counts."""
    for number in range(len(hands)):
        his, shown = claims_imagined(claims, hands[number]), 0
        for kind in range(3):
            shown |= his[kind].cards if his[kind].key > claims[ELDER, kind, 0] else 0
        first, second = declared(blanche, claims_of(claims, ELDER), his)
        out[number, 0], out[number, 1], out[number, 2] = shown, first, second


def _range(start: Opening, seat: int, habits: Habits) -> Range:
    evidence, blanche, signs = start.evidence[seat], start.blanche[seat], start.signs[seat]
    return Range.of(hands_that_fit(evidence, bool(blanche), habits, signs))


def _positions_shown(start: Opening, hands: Ints) -> tuple[tuple[OpenPosition, ...], Ints]:
    """A position for each thing that Younger's hands would show, and the place of each hand's."""
    shows = np.empty((len(hands), 3), np.int64)
    _imagine_showing(np.reshape(start.claims, (2, 3, 3)), start.blanche, hands, shows)
    kinds, showing = np.unique(shows, axis=0, return_inverse=True)
    positions = tuple(opening(0, 0, (first, second)) for _, first, second in kinds.tolist())
    return positions, showing.ravel()


def before_the_lead(start: Opening, habits: Habits) -> State:
    """The state in which Elder leads. Younger's hands are told apart by what they would show."""
    ranges = _range(start, ELDER, habits), _range(start, YOUNGER, habits)
    return State(*_positions_shown(start, ranges[YOUNGER].masks), 0, ranges)


def positions_against(view: View, masks: Ints) -> tuple[tuple[OpenPosition, ...], Ints]:
    """The positions that a view may be in, and by each opposing hand its place among them."""
    if not view.played:
        return _positions_shown(opening_of(view, shown=False), masks)
    return (position_of(view, claims_heard(view))[0],), np.zeros_like(masks)


def once_shown(led: State, start: Opening, habits: Habits) -> State:
    """The state after the first lead, mended for what Younger has then shown.

    That may change both counts, so no promise from before it holds.
    """
    claims = np.reshape(start.claims, (2, 3, 3))
    first, second = declared(start.blanche, claims_of(claims, ELDER), claims_of(claims, YOUNGER))
    elder, younger = led.without_promises().ranges[ELDER], _range(start, YOUNGER, habits)
    at, showing = opening(0, 0, (int(first), int(second))), np.zeros_like(younger.masks)
    return State((at,), showing, led.led, (elder, younger))
