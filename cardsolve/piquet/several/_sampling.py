"""The kernels that draw the cards which a seat cannot see, and count their declarations.

They are drawn by importance sampling. A call such as "quint major" fits too few hands to wait for
one by chance. So each seat is first given a *core*: one of the ways to hold what he has called. The
other cards are then dealt at random, each to a place where it may lie. A draw's weight undoes the
favour that this shows to some deals, and is then multiplied by how likely the players were to act
as they did with those hands.
"""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import helper, inlined, kernel
from cardsolve.piquet._masks import (
    COURTS,
    PACK_MASK,
    PER_CARD,
    POINT_AT,
    Declaration,
    Rng,
    blanche_points,
    bottom_bit,
    declaration_in,
    draw_cards,
    size,
    uniform,
)
from cardsolve.piquet._rules.forms import SEVERAL_BONUS_AT, SEVERAL_REPIQUE
from cardsolve.piquet.several._position import (
    DECLARED,
    MOST_SEATS,
    Stakes,
    counted,
    one_for,
    share,
    side_of,
)

# The columns of a `Constraint` on one seat's declaration in one class.
LEAST, MOST, POINTS, IS_WHOLE = range(4)
UNSAID = -1


class Constraint(NamedTuple):
    """What is known of one seat's declaration in one class."""

    least: int = 0  # Bounds on its strength.
    most: int = 9 * PER_CARD
    points: int = 0  # The least that it scores if it is good.
    is_whole: bool = False  # Whether that is all that it scores.

    @classmethod
    def of(cls, declaration: Declaration) -> "Constraint":
        """The constraint that only a known declaration meets."""
        return cls(declaration.strength, declaration.strength, declaration.points, True)


class Heard(NamedTuple):
    """All that one seat knows of the declarations.

    Attributes:
        constraints: By seat and class, the fields of a `Constraint`.
        blanche: By seat, the points that he announced for carte blanche, or `UNSAID`.
        least_pips: What a point needs.
    """

    constraints: Ints
    blanche: Ints
    least_pips: int


@helper
def _declaration(heard: Heard, seat: int, kind: int, hand: int) -> tuple[int, int, bool]:
    """The strength and the points of a seat's declaration, and whether he must have sunk.

    He declared everything if that meets the constraint, and otherwise the least that does.
    """
    strength, points, _ = declaration_in(kind, hand)
    if kind == POINT_AT and strength % PER_CARD < heard.least_pips:
        strength = points = 0
    constraint = heard.constraints[seat, kind]
    in_bounds = constraint[LEAST] <= strength <= constraint[MOST]
    if in_bounds and (points == constraint[POINTS] or not constraint[IS_WHOLE]):
        return strength, points, False
    return constraint[LEAST], constraint[POINTS], True


@inlined
def _scored(stakes: Stakes, heard: Heard, kind: int, world: Ints) -> int:
    """The tally of one class."""
    best = best_side = held = 0
    is_tied = False
    for seat in range(stakes.seats):
        strength, points, _ = _declaration(heard, seat, kind, world[seat])
        side = side_of(stakes, seat)
        held += points * one_for(side)
        if strength > best:
            best, best_side, is_tied = strength, side, False
        elif strength == best and side != best_side:
            is_tied = True
    points = best // PER_CARD if kind == POINT_AT else share(held, best_side)
    return 0 if is_tied else points * one_for(best_side)


@inlined
def _repique(stakes: Stakes, points: int) -> int:
    """The tally of a repique, if one side has enough for it and no other has counted."""
    for side in range(stakes.sides):
        own = share(points, side)
        if own >= SEVERAL_BONUS_AT and points == own * one_for(side):
            return SEVERAL_REPIQUE * one_for(side)
    return 0


@kernel
def declare(stakes: Stakes, heard: Heard, worlds: Ints) -> None:
    """Write each world's tally of declarations. Who has not yet spoken declares everything."""
    for row in range(len(worlds)):
        world, points, together = worlds[row], 0, 0
        for seat in range(stakes.seats):
            spoken = heard.blanche[seat]
            announced = blanche_points(world[seat]) if spoken == UNSAID else spoken
            together += announced * one_for(side_of(stakes, seat))
            if stakes.sides == stakes.seats or seat == stakes.seats - 1:  # Voleur's count at once.
                points, together = counted(stakes, points, together), 0
        repique = _repique(stakes, points)
        for kind in range(3):
            points = counted(stakes, points, _scored(stakes, heard, kind, world))
            repique = repique or _repique(stakes, points)
        world[DECLARED] = counted(stakes, points, repique)


# Drawing the hidden cards.

# The *places* where a card may lie: the seats' hands, Normand's discards, and the top and the
# bottom card of its talon while they have not been drawn.
THROWN, TOP, BOTTOM = range(MOST_SEATS, MOST_SEATS + 3)
PLACES = BOTTOM + 1
SINKING = 0.01  # How much a hand counts, for each thing that its holder must have left unsaid.

_BINOMIAL = np.array([[math.comb(cards, some) for some in range(11)] for cards in range(33)], float)


class Knowledge(NamedTuple):
    """All that one seat knows of where the cards lie. Hands include the cards played from them.

    Attributes:
        known: By place, the cards that are surely there.
        allowed: By place, the cards that may be.
        sizes: By place, how many it has.
        order: The places that have unknown cards, in the order in which to fill them.
        cores: Every seat's, one seat after another.
        first_core: Where each seat's begin, and where the last one's end.
        by_courts: By seat, how much a hand counts for its number of kings, queens and jacks.
        by_discard: By rank, how much a deal counts if Normand's dealer threw such a card.
    """

    known: Ints
    allowed: Ints
    sizes: Ints
    order: Ints
    cores: Ints
    first_core: Ints
    by_courts: Floats
    by_discard: Floats


@inlined
def _deal(knowledge: Knowledge, rng: Rng, draw: Ints) -> float:
    """Fill every place. Gives the number of ways that there were to do so, or 0 at a dead end."""
    seats, free = len(knowledge.by_courts), PACK_MASK
    for place in range(PLACES):
        cards = knowledge.known[place]
        if place < seats:
            first, end = knowledge.first_core[place], knowledge.first_core[place + 1]
            cards |= knowledge.cores[first + int(uniform(rng) * (end - first))]
        if cards & ~free:
            return 0.0
        draw[place], free = cards, free ^ cards

    ways = 1.0
    for turn in range(len(knowledge.order)):
        place, elsewhere = knowledge.order[turn], 0
        for later in range(turn + 1, len(knowledge.order)):
            elsewhere |= knowledge.allowed[knowledge.order[later]]
        forced, optional = free & ~elsewhere, free & elsewhere & knowledge.allowed[place]
        wanted = knowledge.sizes[place] - size(draw[place] | forced)
        if forced & ~knowledge.allowed[place] or not 0 <= wanted <= size(optional):
            return 0.0
        cards = forced | draw_cards(optional, wanted, rng)
        draw[place], free = draw[place] | cards, free ^ cards
        ways *= _BINOMIAL[size(optional), wanted]
    return ways


@inlined
def _weight(knowledge: Knowledge, heard: Heard, draw: Ints) -> float:
    """How likely the calls and discards are with these hands, over the cores that lead to them."""
    weight = 1.0
    for seat in range(len(knowledge.by_courts)):
        hand, cores_held = draw[seat], 0
        if hand == knowledge.known[seat]:
            continue
        for core in knowledge.cores[knowledge.first_core[seat] : knowledge.first_core[seat + 1]]:
            cores_held += (core & ~hand) == 0
        weight *= knowledge.by_courts[seat, size(hand & COURTS)] / cores_held
        for kind in range(3):
            if _declaration(heard, seat, kind, hand)[2]:
                weight *= SINKING
    thrown = draw[THROWN] ^ knowledge.known[THROWN]
    while thrown:
        weight *= knowledge.by_discard[bottom_bit(thrown) & 7]
        thrown &= thrown - 1
    return weight


@kernel
def draw_deals(knowledge: Knowledge, heard: Heard, rng: Rng, draws: Ints, weights: Floats) -> None:
    """Write the cards of each place in every row, and its weight. That is 0 if it does not fit."""
    for row in range(len(draws)):
        ways = _deal(knowledge, rng, draws[row])
        weights[row] = ways * _weight(knowledge, heard, draws[row]) if ways else 0.0
