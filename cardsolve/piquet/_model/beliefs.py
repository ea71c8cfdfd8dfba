"""Which hands the opponent may hold, and how likely each is.

A hand is the twelve cards that he held after the exchange. Its weight is the chance that the
blueprint keeps such cards, times the chance that he is expected to say what he said. Any
other legal pick keeps the weight `STRAY`, so a hand is dropped only if the rules exclude it.
"""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import helper, kernel, small
from cardsolve.piquet._bits.bits import PACK_MASK, first_subset, holding, next_subset, size
from cardsolve.piquet._bits.claims import PER_CARD, POINT_AT, Claim, claims_in
from cardsolve.piquet._bits.random import Rng, draw_cards
from cardsolve.piquet._model.abstraction import ALL, LESS, NONE, Habits
from cardsolve.piquet._model.plans import worth_of
from cardsolve.piquet._model.sinking import combination, option_claim, route_of, sinking_bucket
from cardsolve.piquet._rules.cards import ELDER, HAND_SIZE
from cardsolve.piquet._rules.declarations import PIPS

STRAY = 0.02
ANY = 9 * PER_CARD - 1  # No key is higher.

# Binomial coefficients, for up to the twenty cards that a seat has not been dealt.
_WAYS = np.array([[math.comb(n, k) for k in range(HAND_SIZE + 1)] for n in range(21)])
# By a suit's byte and a length: a bit for each total of pips, less 7 a card, that such a point has.
_PIPS = np.zeros((256, 9), np.int64)
_PIPS[0, 0] = 1
for _byte in range(1, 256):
    _top = _byte.bit_length() - 1
    _lower = _PIPS[_byte ^ (1 << _top)]  # The points that leave out the top card.
    _PIPS[_byte] = _lower
    _PIPS[_byte, 1:] |= _lower[:-1] << (PIPS[_top] - PIPS[0])


class Clue(NamedTuple):
    """What is known of the opponent's pick in one class."""

    least: int  # Of its key.
    most: int
    points: int  # If all of it was shown, and else -1.
    elder: int  # Elder's key and Younger's, as far as they bear on his notes.
    younger: int


class Evidence(NamedTuple):
    """What one seat knows of the other's hand."""

    opponent: int
    known: int  # Cards that are or were in it.
    free: int  # Cards that may be.
    unseen: int  # Those, and cards that he has shown he lacks.
    took: int
    clues: tuple[Clue, Clue, Clue]
    again: float  # The chance that, once he has sunk, he sinks a later class in a given way.


NO_CLUE = Clue(0, ANY, -1, 0, 0)


@small
def clue_from(opponent: int, kind: int, elder: Claim, younger: Claim, shown: bool) -> Clue:
    """What two picks let the other seat know, before or after the opponent shows."""
    own, his = (younger, elder) if opponent == ELDER else (elder, younger)
    if shown and his.key >= own.key:
        return Clue(
            his.key, his.key, his.points if his.key > own.key else -1, elder.key, younger.key
        )
    # The call covers these keys: a point's pips are not spoken unless the lengths tie.
    low = high = elder.key
    floor, ceiling = 0, ANY
    if kind == POINT_AT:
        length = elder.key - elder.key % PER_CARD
        if length <= younger.key < length + PER_CARD:
            floor, ceiling = length, length + PER_CARD - 1
        else:
            low, high = length, length + PER_CARD - 1
    if opponent != ELDER:
        if not elder.key:
            low, high = 0, ANY
        elif younger.key != elder.key:
            low, high = (floor, low - 1) if younger.key < elder.key else (high + 1, ceiling)
    return Clue(low, high, -1, elder.key, younger.key)


@small
def fits(clue: Clue, claim: Claim) -> bool:
    """Whether a claim would have left this clue."""
    return clue.least <= claim.key <= clue.most and (clue.points < 0 or clue.points == claim.points)


@helper
def _can_claim(kind: int, clue: Clue, hand: int) -> bool:
    """Whether some legal pick leaves the clue, from a hand whose best is at least as strong."""
    if not clue.least or clue.most == ANY:
        return True
    if kind != POINT_AT:
        return combination(kind, clue.least, hand) != 0
    length = clue.least // PER_CARD
    least, most = clue.least % PER_CARD - 7 * length, clue.most % PER_CARD - 7 * length
    wanted = (1 << min(most + 1, 32)) - (1 << max(least, 0)) if most >= 0 else 0
    for suit in range(4):  # noqa: SIM110
        if _PIPS[holding(hand, suit), length] & wanted:
            return True
    return False


@helper
def weight_of(habits: Habits, evidence: Evidence, hand: int) -> float:
    """How likely a hand is, up to a factor."""
    claims, seat = claims_in(hand), evidence.opponent
    for kind in range(3):
        if claims[kind].key < evidence.clues[kind].least:
            return 0.0
    # He has seen the unseen cards outside his hand, but for any that were left in the talon.
    mixes = habits.expected[
        seat, sinking_bucket(hand, claims, PACK_MASK & ~evidence.unseen & ~hand)
    ]
    point, runs, sets = evidence.clues
    called = point.elder, runs.elder, sets.elder
    answered = point.younger, runs.younger, sets.younger
    nodes = route_of(seat, called, answered, claims).nodes
    honest, sunk = 1.0, 0.0  # The chance of the clues so far, without and with a sinking.
    for kind in range(3):
        clue, full, mix = evidence.clues[kind], claims[kind], mixes[nodes[kind]]
        sinks = sinks_again = 0.0
        for option in LESS, NONE:
            if mix[option] and fits(clue, option_claim(kind, option, hand, full)):
                sinks += honest * mix[option]
                sinks_again += sunk * evidence.again
        if fits(clue, full):
            honest, sunk = honest * max(mix[ALL], STRAY), sunk + sinks
        else:
            stray = STRAY * (honest + sunk) * _can_claim(kind, clue, hand)
            honest, sunk = 0.0, sinks + sinks_again + stray

    out = evidence.unseen & ~hand
    keeping = worth_of(habits.keeping[seat], hand | out, out)
    # Cards left in the talon say nothing of his choice.
    return (honest + sunk) * math.exp(keeping * evidence.took / max(size(out), 1))


@helper
def ways(evidence: Evidence) -> int:
    """How many hands the known and free cards make."""
    lacking = HAND_SIZE - size(evidence.known)
    return _WAYS[size(evidence.free), lacking] if lacking >= 0 else 0


@kernel
def gather(habits: Habits, evidence: Evidence, rng: Rng, hands: Ints, weights: Floats) -> int:
    """List the possible hands, and return how many. If there is no room for all, list a sample."""
    lacking, count = HAND_SIZE - size(evidence.known), 0
    whole = ways(evidence) <= len(hands)
    cards = first_subset(evidence.free, lacking)
    for _ in range(min(ways(evidence), len(hands))):
        hands[count] = evidence.known | (
            cards if whole else draw_cards(evidence.free, lacking, rng)
        )
        weights[count] = weight_of(habits, evidence, hands[count])
        count += weights[count] > 0
        cards = next_subset(cards, evidence.free) if whole else 0
    return count
