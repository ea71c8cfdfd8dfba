"""Draw the cards that a seat cannot see, by importance sampling.

A call such as "quint major" fits too few hands to wait for one by chance. So each seat is first
given a *core*: one of the ways to hold what he has called. The other cards are then dealt at
random, each to a place where it may lie. A draw's weight undoes the favour that this shows to some
deals, and is then multiplied by how likely the players were to act as they did with those hands.
"""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import kernel, small
from cardsolve.piquet._bits.bits import COURTS, PACK_MASK, bottom_bit, size
from cardsolve.piquet._bits.random import Rng, draw_cards, uniform
from cardsolve.piquet._several.search.declaring import Said, claimed
from cardsolve.piquet._several.search.position import MOST_SEATS

# The *places* where a card may lie: the seats' hands, Normand's discards, and the top and the
# bottom card of its talon while they have not been drawn.
THROWN, TOP, BOTTOM = range(MOST_SEATS, MOST_SEATS + 3)
PLACES = BOTTOM + 1
SINKING = 0.01  # How much a hand counts, for each thing that its holder must have left unsaid.

_WAYS = np.array([[math.comb(cards, some) for some in range(11)] for cards in range(33)], float)


class Evidence(NamedTuple):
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


@small
def _deal(evidence: Evidence, rng: Rng, draw: Ints) -> float:
    """Fill every place. Gives the number of ways that there were to do so, or 0 at a dead end."""
    seats, free = len(evidence.by_courts), PACK_MASK
    for place in range(PLACES):
        cards = evidence.known[place]
        if place < seats:
            first, end = evidence.first_core[place], evidence.first_core[place + 1]
            cards |= evidence.cores[first + int(uniform(rng) * (end - first))]
        if cards & ~free:
            return 0.0
        draw[place], free = cards, free ^ cards

    ways = 1.0
    for turn in range(len(evidence.order)):
        place, elsewhere = evidence.order[turn], 0
        for later in range(turn + 1, len(evidence.order)):
            elsewhere |= evidence.allowed[evidence.order[later]]
        forced, optional = free & ~elsewhere, free & elsewhere & evidence.allowed[place]
        wanted = evidence.sizes[place] - size(draw[place] | forced)
        if forced & ~evidence.allowed[place] or not 0 <= wanted <= size(optional):
            return 0.0
        cards = forced | draw_cards(optional, wanted, rng)
        draw[place], free = draw[place] | cards, free ^ cards
        ways *= _WAYS[size(optional), wanted]
    return ways


@small
def _weight(evidence: Evidence, said: Said, draw: Ints) -> float:
    """How likely the calls and discards are with these hands, over the cores that lead to them."""
    weight = 1.0
    for seat in range(len(evidence.by_courts)):
        hand, cores_held = draw[seat], 0
        if hand == evidence.known[seat]:
            continue
        for core in evidence.cores[evidence.first_core[seat] : evidence.first_core[seat + 1]]:
            cores_held += (core & ~hand) == 0
        weight *= evidence.by_courts[seat, size(hand & COURTS)] / cores_held
        for kind in range(3):
            if claimed(said, seat, kind, hand)[2]:
                weight *= SINKING
    thrown = draw[THROWN] ^ evidence.known[THROWN]
    while thrown:
        weight *= evidence.by_discard[bottom_bit(thrown) & 7]
        thrown &= thrown - 1
    return weight


@kernel
def draw_deals(evidence: Evidence, said: Said, rng: Rng, draws: Ints, weights: Floats) -> None:
    """Write the cards of each place in every row, and its weight. That is 0 if it does not fit."""
    for row in range(len(draws)):
        ways = _deal(evidence, rng, draws[row])
        weights[row] = ways * _weight(evidence, said, draws[row]) if ways else 0.0
