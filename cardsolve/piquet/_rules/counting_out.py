"""Counting out: a game to a target ends as soon as somebody reaches it, in the order of counting.

Au cent, Piquet Normand and Piquet Voleur all end so.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cardsolve.piquet._rules.cards import Cards
from cardsolve.piquet._rules.count import Item, count
from cardsolve.piquet._rules.declarations import CLASSES, Pick

TARGET = 100

Moment = Sequence[Item]  # What is counted at one time. Only at a larger table can two share one.


class CountedOut(NamedTuple):
    """What counts of a deal, and whether it ends the game."""

    items: tuple[Item, ...]
    winner: int | None


def counted_out(moments: Iterable[Moment], totals: Sequence[int], target: int) -> CountedOut:
    """Count a deal on top of each side's total, and stop at the moment when one has the target.

    If several reach it together the highest wins, and of equals the first in the order of play.
    """
    counted: list[Item] = []
    reached = list(totals)
    for moment in moments:
        counted += moment
        for item in moment:
            reached[item.seat] += item.points
        if max(reached) >= target:
            return CountedOut(tuple(counted), reached.index(max(reached)))
    return CountedOut(tuple(counted), None)


def items_au_cent(
    blanche: Sequence[bool], picks: Sequence[Pick], played: Cards, small_cards_count: bool
) -> Iterator[Item]:
    """All that two players count, as far as a deal has gone. A repique waits for the sets."""
    items = count(blanche, picks, played, small_cards_count).items
    declarations = [item for item in items if item.part == "declarations"]
    others = [item for item in items if item.part != "declarations"]
    totals = [0, 0]
    for item in declarations + others * (len(picks) == 2 * len(CLASSES)):
        totals[item.seat] += item.points
        yield item._replace(total=totals[item.seat])
