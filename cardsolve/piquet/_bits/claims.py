"""The declarations on masks, for the kernels.

A pick is the mask of its cards, and its *key* is its strength as one number.
"""

from typing import NamedTuple

import numpy as np

from cardsolve._engine.jit import small
from cardsolve.piquet._bits.bits import COURTS, SEVENS, bit_length, holding, size
from cardsolve.piquet._rules.cards import cards_in, mask_of
from cardsolve.piquet._rules.count import BLANCHE_POINTS, BONUS_AT, REPIQUE_POINTS
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    SET_POINTS,
    Pick,
    everything,
    points_for,
    strength,
)

POINT_AT, SEQUENCE_AT, SET_AT = range(3)  # A class's `kind`: its place in CLASSES.
PER_CARD = 128  # A key is this times the size, plus the height.
_SET_RANKS = 0b11111000  # Ten to ace, in a suit's byte.
_TRIO, _QUATORZE = SET_POINTS[3], SET_POINTS[4]


class Claim(NamedTuple):
    """A pick, with its strength and what it scores if it is good."""

    key: int
    points: int
    cards: int


def claim_of(kind: int, pick: Pick) -> Claim:
    """The claim that a pick of the plain rules engine makes."""
    length, height = strength(CLASSES[kind], pick)
    points = sum(points_for(CLASSES[kind], each) for each in pick)
    return Claim(length * PER_CARD + height, points, sum(map(mask_of, pick)))


# For the point and for sequences, by a suit's byte: the fields of its claim.
_IN_SUIT = np.array(
    [
        [claim_of(kind, everything(CLASSES[kind], cards_in(byte))) for byte in range(256)]
        for kind in (POINT_AT, SEQUENCE_AT)
    ],
    np.int16,
)


@small
def point_in(cards: int) -> Claim:
    """The best point."""
    best = 0  # A key, and in two more bits the suit, counted down so that the first wins a tie.
    for suit in range(4):
        best = max(best, _IN_SUIT[POINT_AT, holding(cards, suit), 0] * 4 + (3 - suit))
    key, best_suit = best >> 2, 3 - (best & 3)
    return Claim(key, key // PER_CARD, cards & (0xFF << (8 * best_suit)))


@small
def runs_in(cards: int) -> Claim:
    """Every sequence."""
    key = points = shown = 0
    for suit in range(4):
        byte = holding(cards, suit)
        key = max(key, _IN_SUIT[SEQUENCE_AT, byte, 0])
        points += _IN_SUIT[SEQUENCE_AT, byte, 1]
        shown |= _IN_SUIT[SEQUENCE_AT, byte, 2] << (8 * suit)
    return Claim(key, points, shown)


@small
def sets_in(cards: int) -> Claim:
    """Every set."""
    spades, hearts, diamonds, clubs = cards, cards >> 8, cards >> 16, cards >> 24
    # A bit for each rank that is held in all four suits, and for each held in three or more.
    fours = spades & hearts & diamonds & clubs & _SET_RANKS
    ranks = (spades & hearts & (diamonds | clubs)) | (diamonds & clubs & (spades | hearts))
    ranks &= _SET_RANKS
    key = 4 * PER_CARD + bit_length(fours) - 1 if fours else 3 * PER_CARD + bit_length(ranks) - 1
    points = _TRIO * size(ranks) + (_QUATORZE - _TRIO) * size(fours)
    return Claim(key if ranks else 0, points, cards & (ranks * SEVENS))


Claims = tuple[Claim, Claim, Claim]


@small
def claims_in(hand: int) -> Claims:
    """A hand with everything declared."""
    return point_in(hand), runs_in(hand), sets_in(hand)


@small
def claim_in(kind: int, cards: int) -> Claim:
    """All that some cards can declare in one class."""
    return (
        point_in(cards)
        if kind == POINT_AT
        else runs_in(cards)
        if kind == SEQUENCE_AT
        else sets_in(cards)
    )


@small
def blanche_points(dealt: int) -> int:
    """What announcing would score for a hand as dealt."""
    return 0 if dealt & COURTS else BLANCHE_POINTS


@small
def tally(count: tuple[int, int], elder: int, younger: int) -> tuple[int, int]:
    """Both counts after one more class, in which at most one seat scores, with any repique."""
    first, second = count[0] + elder, count[1] + younger
    first += REPIQUE_POINTS * (count[0] < BONUS_AT <= first and second == 0)
    second += REPIQUE_POINTS * (count[1] < BONUS_AT <= second and first == 0)
    return first, second


@small
def declared(blanche: tuple[int, int], elder: Claims, younger: Claims) -> tuple[int, int]:
    """Both counts after the declarations, from the points for carte blanche and the claims."""
    count = blanche
    for kind in range(3):
        mine, his = elder[kind], younger[kind]
        count = tally(count, mine.points * (mine.key > his.key), his.points * (his.key > mine.key))
    return count


@small
def declared_to(
    needs: tuple[int, int], blanche: tuple[int, int], elder: Claims, younger: Claims
) -> tuple[int, int]:
    """`declared` au cent, where counting stops once a seat has the points that it `needs`."""
    first, second = blanche
    for kind in range(3):
        if first < needs[0] and second < needs[1]:
            mine, his = elder[kind], younger[kind]
            first += mine.points * (mine.key > his.key)
            second += his.points * (his.key > mine.key)
    if first < needs[0] and second < needs[1]:
        return declared(blanche, elder, younger)  # Any repique counts last.
    return first, second
