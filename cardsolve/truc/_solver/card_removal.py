"""The value to each hand of a payoff that is the same whatever the hands, for the tuned walk.

That takes time in proportion to the number of hands, not its square (Johanson, Waugh, Bowling and
Zinkevich 2011). The chance of both hands is a product over cards drawn without replacement, so the
sum over opposing hands is one total, less what each of one's own cards removes from it.

A hand is a *pair* of cards, in dictionary order, or a *single*.
"""

from cardsolve._cfr.jit import helper, inlined
from cardsolve._cfr.simd import Pointer, Vector, maximum, zero
from cardsolve.truc._solver.reduced import DRAWN, PACK_ROWS


@inlined
def draw(ranks: int, pack: Pointer, card: int, rest: Pointer) -> None:
    """Make `rest` the pack without `card`."""
    for rank in range(ranks):
        rest[rank] = pack[rank]
    rest[card] = maximum(pack[card] - 1.0, 0.0)
    rest[DRAWN] = pack[DRAWN] * pack[card]


@inlined
def total_of_singles(ranks: int, pack: Pointer, reach: Pointer) -> Vector:
    """The opposing reach, with each card counted as often as the pack has it."""
    total = zero(pack)
    for card in range(ranks):
        total += reach[card] * pack[card]
    return total


@inlined
def _single_against_singles(
    ranks: int, pack: Pointer, reach: Pointer, paid: float, values: Pointer
) -> None:
    """The value to each single of a payoff `paid`, against the reach of opposing singles."""
    total, scale = total_of_singles(ranks, pack, reach), pack[DRAWN] * paid
    for card in range(ranks):
        values[card] = scale * pack[card] * (total - reach[card])


@helper
def _pair_against_singles(
    ranks: int, pack: Pointer, reach: Pointer, paid: float, values: Pointer
) -> None:
    """The same to each pair, against opposing singles."""
    total = total_of_singles(ranks, pack, reach)
    for high in range(ranks):
        scale, others = pack[DRAWN] * pack[high] * paid, total - reach[high]
        values[0] = scale * (pack[high] - 1.0) * (others - reach[high])
        for low in range(high + 1, ranks):
            values[low - high] = scale * pack[low] * (others - reach[low])
        values += ranks - high


@helper
def _single_against_pairs(
    ranks: int, pack: Pointer, reach: Pointer, paid: float, values: Pointer
) -> None:
    """The same to each single, against opposing pairs."""
    total, removed = zero(pack), values
    for card in range(ranks):
        removed[card] = 0.0
    for high in range(ranks):
        left = pack[high]
        with_high = twice = reach[0] * left * (left - 1.0)
        for low in range(high + 1, ranks):
            weight = reach[low - high] * left * pack[low]
            with_high += weight
            removed[low] += weight
        removed[high] += with_high + twice
        total += with_high
        reach += ranks - high
    scale = pack[DRAWN] * paid
    for card in range(ranks):
        values[card] = scale * (pack[card] * total - removed[card])


@helper
def _pair_against_pairs(
    ranks: int, pack: Pointer, reach: Pointer, paid: float, values: Pointer, free: Pointer
) -> None:
    """The same to each pair, against opposing pairs."""
    rest, singles = free, free + PACK_ROWS
    for high in range(ranks):
        draw(ranks, pack, high, rest)
        _single_against_pairs(ranks, rest, reach, paid, singles)
        for low in range(high, ranks):
            values[low - high] = singles[low]
        values += ranks - high


@inlined
def flat_payoff(
    ranks: int,
    hands: int,
    opposing: int,
    pack: Pointer,
    reach: Pointer,
    paid: float,
    values: Pointer,
    free: Pointer,
) -> None:
    """The value of `paid` to each of so many `hands`, against the reach of so many `opposing`."""
    if hands == ranks and opposing == ranks:
        _single_against_singles(ranks, pack, reach, paid, values)
    elif hands == ranks:
        _single_against_pairs(ranks, pack, reach, paid, values)
    elif opposing == ranks:
        _pair_against_singles(ranks, pack, reach, paid, values)
    else:
        _pair_against_pairs(ranks, pack, reach, paid, values, free)
