"""Cards as bit masks, for the kernels: operations on sets, random deals, and the declarations.

A mask has a byte for each suit, with the seven in its lowest bit and the ace in its highest. One
card is a mask with one bit set, so within a suit a higher card is a greater number.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import helper, inlined
from cardsolve._cfr.simd import bit_counter, bottom_bit as bottom_bit
from cardsolve.piquet._rules.counts import BLANCHE_POINTS
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    NOTHING,
    SET_POINTS,
    Pick,
    everything,
    points_for,
    strength,
)
from cardsolve.piquet._rules.forms import BONUS_AT, HAND_SIZE, REPIQUE_POINTS
from cardsolve.piquet._rules.pack import cards_in, mask_of

PACK_MASK = 0xFFFFFFFF
SEVENS = 0x01010101
ACES = SEVENS << 7
KINGS = SEVENS << 6
COURTS = SEVENS * 0b01110000
SMALL_CARDS = SEVENS * 0b111  # The sevens, eights and nines.

# A suit's byte read in base 3, so that two disjoint holdings make one of 6,561 numbers.
TERNARY = np.array([int(f"{holding:b}", 3) for holding in range(256)], np.int16)
SPLIT_BITS = 13  # They fit in so many bits.
SPLIT_MASK = (1 << SPLIT_BITS) - 1


size = bit_counter(lambda builder, mask: builder.ctpop(mask))
bit_length = bit_counter(
    lambda builder, mask: builder.sub(mask.type(64), builder.ctlz(mask, ir.IntType(1)(0)))
)


@inlined
def lowest_card(cards: int) -> int:
    """The lowest bit of a mask, or 0."""
    return cards & -cards


@inlined
def highest_card(cards: int) -> int:
    """The highest bit of a mask, or 0."""
    return (1 << bit_length(cards)) >> 1


@inlined
def holding(cards: int, suit: int) -> int:
    """The byte of one suit."""
    return (cards >> (8 * suit)) & 255


@inlined
def split(first: int, second: int, suit: int) -> int:
    """How two disjoint sets of cards share a suit, as a number in base 3 with a digit a rank."""
    number: int = TERNARY[holding(first, suit)] + 2 * TERNARY[holding(second, suit)]
    return number & SPLIT_MASK  # The mask tells LLVM that an index is not negative.


@inlined
def suit_of(card: int) -> int:
    """The mask of a card's whole suit."""
    seven = bottom_bit(card) & 0b11000  # Rounded down to a multiple of eight.
    return 0xFF << seven


@inlined
def legal(hand: int, led: int) -> int:
    """The cards that may be played. `led` is 0 for the leader."""
    following = hand & suit_of(led) if led else 0
    return following if following else hand


@inlined
def distinct(hand: int, others: int) -> int:
    """Of each group of a hand's cards that no card of `others` comes between, the lowest."""
    gaps = ~(hand | others) & PACK_MASK & ~ACES
    # Adding carries each card's bit up through the gaps, to the next card in play.
    return hand & ~(((hand & ~ACES) << 1) + gaps)


@inlined
def first_subset(cards: int, count: int) -> int:
    """The lowest `count` cards."""
    rest = cards
    for _ in range(count):
        rest &= rest - 1
    return cards ^ rest


@inlined
def next_subset(subset: int, cards: int) -> int:
    """The next subset of `cards` of the same size, or -1 after the last.

    This is Gosper's hack, on the bits of `cards` alone: the lowest block of chosen cards carries
    one card up to the next free place, and the rest of the block falls to the bottom.
    """
    carried = ((subset | ~cards) + lowest_card(subset)) & cards
    if carried <= subset:
        return -1
    return carried | first_subset(cards, size(subset) - size(carried))


def union(hands: Ints) -> int:
    """Every card that some hand holds."""
    return int(np.bitwise_or.reduce(hands))


def mask_thrown(action: str) -> int:
    """The cards of a legal discard. It must be spelt as in `View.actions`, and is not checked."""
    return 0 if action == NOTHING else mask_of(action.split())


def card_matrix(masks: Ints) -> NDArray[np.bool_]:
    """Shape (hands, 32): whether each hand holds the card of each bit."""
    as_bytes = masks.astype("<u4")[:, None].view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, bitorder="little").view(np.bool_)


# Random numbers and random deals.

Rng = NDArray[np.uint64]  # Shape (1,): the state of a generator, which kernels advance in place.


def new_rng(*seeds: int) -> Rng:
    """A generator whose stream depends on all the seeds."""
    sequence = np.random.SeedSequence([seed % 2**64 for seed in seeds])
    return np.asarray(sequence.generate_state(1, np.uint64), np.uint64)


@inlined
def scrambled(number: np.uint64) -> np.uint64:
    """A hash of a number: the output function of SplitMix64 (Steele, Lea and Flood 2014)."""
    mixed = (number ^ (number >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@inlined
def uniform(rng: Rng) -> float:
    """A number from 0 up to 1, by SplitMix64."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scrambled(rng[0]) >> np.uint64(11))) / 2.0**53


@helper
def draw_cards(cards: int, count: int, rng: Rng) -> int:
    """A random `count` of the cards, by selection sampling (Knuth's Algorithm S)."""
    taken, left = 0, size(cards)
    while count:
        card = lowest_card(cards)
        chosen = uniform(rng) * left < count
        taken, count = taken | (card * chosen), count - chosen
        cards, left = cards ^ card, left - 1
    return taken


@helper
def choose(weights: NDArray[Any], rng: Rng) -> int:
    """A random index, drawn with these probabilities."""
    rest, last = uniform(rng), 0
    for at in range(len(weights)):
        if weights[at] > 0:
            rest, last = rest - weights[at], at
            if rest < 0:
                break
    return last


@helper
def shuffled_talon(cards: int, rng: Rng) -> int:
    """Some cards in a random order, packed five bits to a card with the top one lowest."""
    talon = 0
    for place in range(size(cards)):
        card = lowest_card(draw_cards(cards, 1, rng))
        cards ^= card
        talon |= size(card - 1) << (5 * place)
    return talon


@inlined
def from_talon(talon: int, start: int, count: int) -> int:
    """The mask of the `count` cards of a `shuffled_talon` that follow the first `start`."""
    cards = 0
    for place in range(start, start + count):
        cards |= 1 << ((talon >> (5 * place)) & 31)
    return cards


@helper
def random_deal(rng: Rng) -> tuple[int, int, int]:
    """Elder's hand, Younger's, and the talon."""
    first = draw_cards(PACK_MASK, HAND_SIZE, rng)
    second = draw_cards(PACK_MASK ^ first, HAND_SIZE, rng)
    return first, second, shuffled_talon(PACK_MASK ^ first ^ second, rng)


# The declarations.

POINT_AT, SEQUENCE_AT, SET_AT = range(3)  # A class's `kind`: its place in CLASSES.
PER_CARD = 128  # A strength is this times the number of cards, plus the pips or the top rank.
_SET_RANKS = 0b11111000  # Ten to ace, in a suit's byte.
_TRIO, _QUATORZE = SET_POINTS[3], SET_POINTS[4]


class Declaration(NamedTuple):
    """What a player declares in one class.

    Attributes:
        strength: A number that is greater for the better declaration, and 0 for none.
        points: What it scores if it is good.
        cards: The mask of its cards.
    """

    strength: int
    points: int
    cards: int


def declaration_of(kind: int, pick: Pick) -> Declaration:
    """A pick of the plain rules, as the kernels hold it."""
    length, height = strength(CLASSES[kind], pick)
    points = sum(points_for(CLASSES[kind], each) for each in pick)
    return Declaration(length * PER_CARD + height, points, sum(map(mask_of, pick)))


def declaration_made(kind: int, action: str) -> Declaration:
    """What a legal action declares. It must be spelt as in `View.actions`, and is not checked."""
    parts = [] if action == NOTHING else action.split("+")
    return declaration_of(kind, tuple(tuple(part.split()) for part in parts))


# For the point and for sequences, by a suit's byte: the fields of its best declaration.
_IN_SUIT = np.array(
    [
        [declaration_of(kind, everything(CLASSES[kind], cards_in(byte))) for byte in range(256)]
        for kind in (POINT_AT, SEQUENCE_AT)
    ],
    np.int16,
)


@inlined
def point_in(cards: int) -> Declaration:
    """The best point."""
    best = 0  # A strength, and in two more bits the suit, counted down so the first wins a tie.
    for suit in range(4):
        best = max(best, _IN_SUIT[POINT_AT, holding(cards, suit), 0] * 4 + (3 - suit))
    strength, best_suit = best >> 2, 3 - (best & 3)
    return Declaration(strength, strength // PER_CARD, cards & (0xFF << (8 * best_suit)))


@inlined
def runs_in(cards: int) -> Declaration:
    """Every sequence."""
    strength = points = shown = 0
    for suit in range(4):
        byte = holding(cards, suit)
        strength = max(strength, _IN_SUIT[SEQUENCE_AT, byte, 0])
        points += _IN_SUIT[SEQUENCE_AT, byte, 1]
        shown |= _IN_SUIT[SEQUENCE_AT, byte, 2] << (8 * suit)
    return Declaration(strength, points, shown)


@inlined
def sets_in(cards: int) -> Declaration:
    """Every set."""
    spades, hearts, diamonds, clubs = cards, cards >> 8, cards >> 16, cards >> 24
    # A bit for each rank that is held in all four suits, and for each held in three or more.
    fours = spades & hearts & diamonds & clubs & _SET_RANKS
    ranks = (spades & hearts & (diamonds | clubs)) | (diamonds & clubs & (spades | hearts))
    ranks &= _SET_RANKS
    best = 4 * PER_CARD + bit_length(fours) - 1 if fours else 3 * PER_CARD + bit_length(ranks) - 1
    points = _TRIO * size(ranks) + (_QUATORZE - _TRIO) * size(fours)
    return Declaration(best if ranks else 0, points, cards & (ranks * SEVENS))


Declarations = tuple[Declaration, Declaration, Declaration]


@inlined
def declarations_in(hand: int) -> Declarations:
    """A hand's point, sequences and sets, with nothing sunk."""
    return point_in(hand), runs_in(hand), sets_in(hand)


@inlined
def declaration_in(kind: int, cards: int) -> Declaration:
    """All that some cards can declare in one class."""
    if kind == POINT_AT:
        return point_in(cards)
    return runs_in(cards) if kind == SEQUENCE_AT else sets_in(cards)


@inlined
def blanche_points(dealt: int) -> int:
    """What a hand as dealt scores for carte blanche, if that is announced."""
    return 0 if dealt & COURTS else BLANCHE_POINTS


@inlined
def _scored(own: Declaration, other: Declaration) -> int:
    """What a declaration scores against the other seat's."""
    return own.points * (own.strength > other.strength)


@inlined
def _add_class(count: tuple[int, int], elder: int, younger: int) -> tuple[int, int]:
    """Both counts after one more class, in which at most one seat scores, with any repique."""
    first, second = count[0] + elder, count[1] + younger
    first += REPIQUE_POINTS * (count[0] < BONUS_AT <= first and second == 0)
    second += REPIQUE_POINTS * (count[1] < BONUS_AT <= second and first == 0)
    return first, second


@inlined
def count_declarations(
    blanche: tuple[int, int], elder: Declarations, younger: Declarations
) -> tuple[int, int]:
    """Elder's count and Younger's after carte blanche and the declarations, with any repique."""
    count = blanche
    for kind in range(3):
        mine, his = elder[kind], younger[kind]
        count = _add_class(count, _scored(mine, his), _scored(his, mine))
    return count


@inlined
def count_declarations_au_cent(
    needs: tuple[int, int], blanche: tuple[int, int], elder: Declarations, younger: Declarations
) -> tuple[int, int]:
    """`count_declarations`, but counting stops once a seat has the points that it `needs`."""
    first, second = blanche
    for kind in range(3):
        if first < needs[0] and second < needs[1]:
            mine, his = elder[kind], younger[kind]
            first, second = first + _scored(mine, his), second + _scored(his, mine)
    if first < needs[0] and second < needs[1]:
        return count_declarations(blanche, elder, younger)  # Any repique counts last.
    return first, second
