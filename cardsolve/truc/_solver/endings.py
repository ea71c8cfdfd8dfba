"""What an ending is worth to each hand, in time proportional to the number of hands.

An ending that pays the same whatever the hands is worth that payoff times the opposing reach,
weighted by the chance of both hands. That chance is a product over cards drawn without replacement,
so the sum over opposing hands is one total, less what each of one's own cards blocks.

Hands are *pairs* of cards, in dictionary order, or *singles*. A *pack* is a cursor over the cards
left of each rank, with the chance of the cards already drawn at DRAWN.
"""

from cardsolve._engine.jit import helper, small
from cardsolve._engine.lanes import Cursor, Lanes, maximum, zero
from cardsolve.truc._rules.rules import RANKS

DRAWN = len(RANKS)
PACK_ROWS = DRAWN + 1


@small
def draw(pack: Cursor, card: int, rest: Cursor) -> None:
    """Make `rest` the pack without `card`."""
    for rank in range(DRAWN):
        rest[rank] = pack[rank]
    rest[card] = maximum(pack[card] - 1.0, 0.0)
    rest[DRAWN] = pack[DRAWN] * pack[card]


@small
def total_of_singles(ranks: int, pack: Cursor, reach: Cursor) -> Lanes:
    """The opposing reach, with each card counted as often as the pack has it."""
    total = zero(pack)
    for card in range(ranks):
        total += reach[card] * pack[card]
    return total


@small
def singles_meet(ranks: int, pack: Cursor, reach: Cursor, paid: float, values: Cursor) -> None:
    """One card against one."""
    total, scale = total_of_singles(ranks, pack, reach), pack[DRAWN] * paid
    for card in range(ranks):
        values[card] = scale * pack[card] * (total - reach[card])


@helper
def pairs_meet_singles(
    ranks: int, pack: Cursor, reach: Cursor, paid: float, values: Cursor
) -> None:
    """Two cards against one."""
    total = total_of_singles(ranks, pack, reach)
    for high in range(ranks):
        scale, others = pack[DRAWN] * pack[high] * paid, total - reach[high]
        values[0] = scale * (pack[high] - 1.0) * (others - reach[high])
        for low in range(high + 1, ranks):
            values[low - high] = scale * pack[low] * (others - reach[low])
        values += ranks - high


@helper
def singles_meet_pairs(
    ranks: int, pack: Cursor, reach: Cursor, paid: float, values: Cursor
) -> None:
    """One card against two."""
    total, blocked = zero(pack), values
    for card in range(ranks):
        blocked[card] = 0.0
    for high in range(ranks):
        left = pack[high]
        with_high = twice = reach[0] * left * (left - 1.0)
        for low in range(high + 1, ranks):
            weight = reach[low - high] * left * pack[low]
            with_high += weight
            blocked[low] += weight
        blocked[high] += with_high + twice
        total += with_high
        reach += ranks - high
    scale = pack[DRAWN] * paid
    for card in range(ranks):
        values[card] = scale * (pack[card] * total - blocked[card])
