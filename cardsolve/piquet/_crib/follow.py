"""Go down a crib's lines with a hand, as a player does."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsolve.piquet._crib.lines import Line, laid_out
from cardsolve.piquet._crib.turn import most_to_keep
from cardsolve.piquet._rules.cards import Cards, in_order, without


class Step(NamedTuple):
    """A holding that a line found while there was still room."""

    line: int  # From 1.
    holding: Cards
    fits: bool
    total: int  # The cards kept after it.


def follow(lines: Sequence[Line], cards: Cards, elder_took: int) -> tuple[Cards, list[Step]]:
    """The cards that some lines keep, and the steps taken."""
    kept: Cards = ()
    layout, steps = laid_out(cards), []
    for number, line in enumerate(lines, 1):
        for holding in line.holdings(layout):
            new, free = without(holding, kept), most_to_keep(elder_took, line.extra) - len(kept)
            if new and free > 0:
                fits = len(new) <= free
                if fits:
                    kept += new
                steps.append(Step(number, in_order(holding), fits, len(kept)))
    return kept, steps
