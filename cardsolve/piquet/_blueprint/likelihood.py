"""The kernels that list the hands which an opponent may hold, and weigh each by Bayes' rule.

A hand is the twelve cards that he held after the exchange. Its likelihood is the chance that the
blueprint keeps such cards, times the chance that he is expected to say what he said. Any other
legal sinking has the chance `STRAY_SINKING`, so a hand is dropped only if the rules exclude it.
"""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import helper, inlined, kernel
from cardsolve.piquet._blueprint.abstraction import ALL, LESS, NONE, Habits
from cardsolve.piquet._blueprint.declarations import (
    POINTS,
    STRENGTH,
    combination,
    option_declaration,
    recall_of,
    sinking_bucket,
)
from cardsolve.piquet._blueprint.exchange import feature_sum
from cardsolve.piquet._masks import (
    PACK_MASK,
    PER_CARD,
    POINT_AT,
    Declaration,
    Rng,
    declarations_in,
    draw_cards,
    first_subset,
    holding,
    next_subset,
    size,
)
from cardsolve.piquet._rules.declarations import PIPS
from cardsolve.piquet._rules.forms import ELDER, HAND_SIZE, YOUNGER

STRAY_SINKING = 0.02
_STRONGEST = 9 * PER_CARD - 1  # No strength is higher.

# Binomial coefficients, for up to the twenty cards that a seat has not been dealt.
_BINOMIAL = np.array([[math.comb(n, k) for k in range(HAND_SIZE + 1)] for n in range(21)])
# By a suit's byte and a length: a bit for each total of pips, less 7 a card, that such a point has.
_PIPS = np.zeros((256, 9), np.int64)
_PIPS[0, 0] = 1
for _byte in range(1, 256):
    _top = _byte.bit_length() - 1
    _lower = _PIPS[_byte ^ (1 << _top)]  # The points that leave out the top card.
    _PIPS[_byte] = _lower
    _PIPS[_byte, 1:] |= _lower[:-1] << (PIPS[_top] - PIPS[0])


class Constraint(NamedTuple):
    """What is known of the opponent's declaration in one class."""

    least: int  # Bounds on its strength.
    most: int
    points: int  # What it scored, if all of it was shown, and else -1.
    elder: int  # Both seats' strengths, as far as they bear on what he observed.
    younger: int


class Knowledge(NamedTuple):
    """All that one seat knows of the other's hand."""

    opponent: int
    known: int  # Cards that are or were in it.
    free: int  # Other cards that may be.
    unseen: int  # All that the seat had not seen after the exchange.
    took: int  # How many cards he took from the talon.
    constraints: tuple[Constraint, Constraint, Constraint]
    again: float  # The chance that, once he has sunk, he sinks a later class in a given way.


NO_CONSTRAINT = Constraint(0, _STRONGEST, -1, 0, 0)


@inlined
def constraint_at(declarations: Ints, opponent: int, kind: int, shown: bool) -> Constraint:
    """What one class tells the other seat of the opponent's declaration, shown or only called."""
    elder = declarations[ELDER, kind, STRENGTH]
    younger = declarations[YOUNGER, kind, STRENGTH]
    own, his = (younger, elder) if opponent == ELDER else (elder, younger)
    if shown and his >= own:
        points = declarations[opponent, kind, POINTS] if his > own else -1
        return Constraint(his, his, points, elder, younger)
    # The call covers these strengths: a point's pips are not spoken unless the lengths tie.
    low = high = elder
    floor, ceiling = 0, _STRONGEST
    if kind == POINT_AT:
        length = elder - elder % PER_CARD
        if length <= younger < length + PER_CARD:
            floor, ceiling = length, length + PER_CARD - 1
        else:
            low, high = length, length + PER_CARD - 1
    if opponent != ELDER:
        if not elder:
            low, high = 0, _STRONGEST
        elif younger != elder:
            low, high = (floor, low - 1) if younger < elder else (high + 1, ceiling)
    return Constraint(low, high, -1, elder, younger)


@inlined
def fits(constraint: Constraint, declaration: Declaration) -> bool:
    """Whether a declaration meets a constraint."""
    least, most, points, _, _ = constraint
    return least <= declaration.strength <= most and (points < 0 or points == declaration.points)


@helper
def _can_declare(kind: int, constraint: Constraint, hand: int) -> bool:
    """Whether a hand can meet a constraint by some sinking. Its best must be strong enough."""
    if not constraint.least or constraint.most == _STRONGEST:
        return True
    if kind != POINT_AT:
        return combination(kind, constraint.least, hand) != 0
    length = constraint.least // PER_CARD
    least, most = constraint.least % PER_CARD - 7 * length, constraint.most % PER_CARD - 7 * length
    wanted = (1 << min(most + 1, 32)) - (1 << max(least, 0)) if most >= 0 else 0
    for suit in range(4):  # noqa: SIM110
        if _PIPS[holding(hand, suit), length] & wanted:
            return True
    return False


@helper
def likelihood_of(habits: Habits, knowledge: Knowledge, hand: int) -> float:
    """How likely a hand is, up to a factor."""
    declarations, seat = declarations_in(hand), knowledge.opponent
    for kind in range(3):
        if declarations[kind].strength < knowledge.constraints[kind].least:
            return 0.0
    # He has seen the unseen cards outside his hand, but for any that were left in the talon.
    bucket = sinking_bucket(hand, declarations, PACK_MASK & ~knowledge.unseen & ~hand)
    mixes = habits.expected[seat, bucket]
    point, runs, sets = knowledge.constraints
    called = point.elder, runs.elder, sets.elder
    answered = point.younger, runs.younger, sets.younger
    histories = recall_of(seat, called, answered, declarations).histories
    honest, sunk = 1.0, 0.0  # The chance of his calls so far, without and with a sinking.
    for kind in range(3):
        constraint = knowledge.constraints[kind]
        full = declarations[kind]
        mix = mixes[histories[kind]]
        sinks = sinks_again = 0.0
        for option in LESS, NONE:
            if mix[option] and fits(constraint, option_declaration(kind, option, hand, full)):
                sinks += honest * mix[option]
                sinks_again += sunk * knowledge.again
        if fits(constraint, full):
            honest, sunk = honest * max(mix[ALL], STRAY_SINKING), sunk + sinks
        else:
            stray = STRAY_SINKING * (honest + sunk) * _can_declare(kind, constraint, hand)
            honest, sunk = 0.0, sinks + sinks_again + stray

    out = knowledge.unseen & ~hand
    keeping = feature_sum(habits.keeping[seat], hand | out, out)
    # Cards left in the talon say nothing of his choice.
    return (honest + sunk) * math.exp(keeping * knowledge.took / max(size(out), 1))


@helper
def count_hands(knowledge: Knowledge) -> int:
    """How many hands can be made of the known cards and some of the free ones."""
    lacking = HAND_SIZE - size(knowledge.known)
    return _BINOMIAL[size(knowledge.free), lacking] if lacking >= 0 else 0


@kernel
def list_hands(habits: Habits, knowledge: Knowledge, rng: Rng, hands: Ints, weights: Floats) -> int:
    """Write the possible hands with their likelihoods, and return how many there are.

    If the arrays have no room for all, they get a random sample.
    """
    lacking, count = HAND_SIZE - size(knowledge.known), 0
    whole = count_hands(knowledge) <= len(hands)
    cards = first_subset(knowledge.free, lacking)
    for _ in range(min(count_hands(knowledge), len(hands))):
        if not whole:
            cards = draw_cards(knowledge.free, lacking, rng)
        hands[count] = knowledge.known | cards
        weights[count] = likelihood_of(habits, knowledge, hands[count])
        count += weights[count] > 0
        cards = next_subset(cards, knowledge.free) if whole else 0
    return count
