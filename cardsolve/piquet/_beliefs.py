"""Which hands the opponent may hold, and how likely each is.

A hand is the twelve cards that he held after the exchange. Its weight is the chance that the
blueprint keeps such cards, times the chance that he is expected to say what he said. Any
other legal pick keeps the weight `STRAY`, so a hand is dropped only if the rules exclude it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import helper, kernel, small
from cardsolve.piquet._bits import (
    PACK_MASK,
    Dice,
    Floats,
    Ints,
    draw,
    first_subset,
    holding,
    next_subset,
    size,
)
from cardsolve.piquet._cards import ELDER, HAND_SIZE
from cardsolve.piquet._declarations import PIPS
from cardsolve.piquet._plans import worth_of
from cardsolve.piquet._showdown import PER_CARD, POINT, Claim, claims_in
from cardsolve.piquet._sinking import (
    ALL,
    LESS,
    NONE,
    Table,
    class_of,
    combination,
    deciding_node,
    next_node,
    note_on,
    option_claim,
)

STRAY = 0.02
ANY = 9 * PER_CARD - 1  # No key is higher.

_WAYS = np.array([[math.comb(n, k) for k in range(HAND_SIZE + 1)] for n in range(21)])
# By a suit's byte and a length: a bit for each total of pips, less 7 a card, that such a point has.
_PIPS = np.zeros((256, 9), np.int64)
_PIPS[0, 0] = 1
for _byte in range(1, 256):
    _top = _byte.bit_length() - 1
    _PIPS[_byte] = _PIPS[_byte ^ 1 << _top]
    _PIPS[_byte, 1:] |= _PIPS[_byte ^ 1 << _top, :-1] << PIPS[_top] - PIPS[0]


class Habits(NamedTuple):
    """What the solved exchange and declarations say of an opponent."""

    keeping: NDArray[np.float32]  # By seat, the log odds of each term of a hand and its discards.
    sinking: Table  # How he declares.
    expected: Table  # How he is expected to, which allows for sinkings that would pay unexpected.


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
    if kind == POINT:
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
    if kind != POINT:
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
    mixes = habits.expected[seat, class_of(hand, claims, PACK_MASK & ~evidence.unseen & ~hand)]
    honest, sunk, node = 1.0, 0.0, 0  # The chance of the clues so far, without and with a sinking.
    for kind in range(3):
        clue, full = evidence.clues[kind], claims[kind]
        note = note_on(seat, kind, clue.elder, clue.younger if seat == ELDER else full.key)
        mix = mixes[deciding_node(seat, node, note)]
        node = next_node(node, note)
        sinks = 0.0
        for option in LESS, NONE:
            if mix[option] and fits(clue, option_claim(kind, option, hand, full)):
                sinks += honest * mix[option]
        if fits(clue, full):
            honest, sunk = honest * max(mix[ALL], STRAY), sunk + sinks
        else:
            honest, sunk = 0.0, sinks + STRAY * (honest + sunk) * _can_claim(kind, clue, hand)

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
def gather(habits: Habits, evidence: Evidence, dice: Dice, hands: Ints, weights: Floats) -> int:
    """List the possible hands, and return how many. If there is no room for all, list a sample."""
    lacking, count = HAND_SIZE - size(evidence.known), 0
    whole = ways(evidence) <= len(hands)
    cards = first_subset(evidence.free, lacking)
    for _ in range(min(ways(evidence), len(hands))):
        hands[count] = evidence.known | (cards if whole else draw(evidence.free, lacking, dice))
        weights[count] = weight_of(habits, evidence, hands[count])
        count += weights[count] > 0
        cards = next_subset(cards, evidence.free) if whole else 0
    return count
