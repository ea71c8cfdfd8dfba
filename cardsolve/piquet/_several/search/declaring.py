"""The declarations of hands that are drawn, given what has been said of them."""

from typing import NamedTuple

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import helper, kernel, small
from cardsolve.piquet._bits.claims import PER_CARD, POINT_AT, blanche_points, claim_in
from cardsolve.piquet._several.rules.count import BONUS_AT, REPIQUE_POINTS
from cardsolve.piquet._several.search.position import DECLARED
from cardsolve.piquet._several.search.tally import (
    Stakes,
    counted,
    one_for,
    share,
    side_of,
)

# The columns of a *clue*, which is what is known of one seat's pick in one class: the least and
# the most that its key can be, the least that it scores if it is good, and whether that is all.
LEAST, MOST, POINTS, IS_WHOLE = range(4)
UNSAID = -1


class Said(NamedTuple):
    """All that is known of the declarations.

    Attributes:
        clues: By seat and class.
        blanche: By seat, the points that he announced for carte blanche, or `UNSAID`.
        least_pips: What a point needs.
    """

    clues: Ints
    blanche: Ints
    least_pips: int


@helper
def claimed(said: Said, seat: int, kind: int, hand: int) -> tuple[int, int, bool]:
    """The key and the points of a seat's pick, and whether he must have sunk something.

    He declared everything if that fits the clue, and otherwise the least that does.
    """
    key, points, _ = claim_in(kind, hand)
    if kind == POINT_AT and key % PER_CARD < said.least_pips:
        key = points = 0
    clue = said.clues[seat, kind]
    if clue[LEAST] <= key <= clue[MOST] and (points == clue[POINTS] or not clue[IS_WHOLE]):
        return key, points, False
    return clue[LEAST], clue[POINTS], True


@small
def _scored(stakes: Stakes, said: Said, kind: int, trial: Ints) -> int:
    """The tally of one class."""
    best = best_side = held = 0
    is_tied = False
    for seat in range(stakes.seats):
        key, points, _ = claimed(said, seat, kind, trial[seat])
        side = side_of(stakes, seat)
        held += points * one_for(side)
        if key > best:
            best, best_side, is_tied = key, side, False
        elif key == best and side != best_side:
            is_tied = True
    points = best // PER_CARD if kind == POINT_AT else share(held, best_side)
    return 0 if is_tied else points * one_for(best_side)


@small
def _repique(stakes: Stakes, points: int) -> int:
    """The tally of a repique, if one side has enough for it and no other has counted."""
    for side in range(stakes.sides):
        if share(points, side) >= BONUS_AT and points == share(points, side) * one_for(side):
            return REPIQUE_POINTS * one_for(side)
    return 0


@kernel
def declare(stakes: Stakes, said: Said, trials: Ints) -> None:
    """Write each trial's tally of declarations. Who has not yet spoken declares everything."""
    for row in range(len(trials)):
        trial, points, together = trials[row], 0, 0
        for seat in range(stakes.seats):
            spoken = said.blanche[seat]
            announced = blanche_points(trial[seat]) if spoken == UNSAID else spoken
            together += announced * one_for(side_of(stakes, seat))
            if stakes.sides == stakes.seats or seat == stakes.seats - 1:  # Voleur's count at once.
                points, together = counted(stakes, points, together), 0
        repique = _repique(stakes, points)
        for kind in range(3):
            points = counted(stakes, points, _scored(stakes, said, kind, trial))
            repique = repique or _repique(stakes, points)
        trial[DECLARED] = counted(stakes, points, repique)
