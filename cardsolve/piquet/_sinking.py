"""The abstraction of the declarations.

A player knows his hand's class and a *note* on each call so far. In each class he declares all,
less or nothing, and once he has sunk he declares all the rest. His notes lead through a tree of
*nodes*: Elder chooses before the note of a class, and Younger after it.
"""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import helper, small
from cardsolve.piquet._bits import ACES, SEVENS, holding, lowest, size
from cardsolve.piquet._cards import ELDER, YOUNGER
from cardsolve.piquet._showdown import PER_CARD, POINT, SEQUENCE, Claim, Claims, claim_in, sets_in

TRAITS = {
    "point": ("3-4", "5", "6+"),
    "run": ("none", "3", "4", "5+"),
    "set": ("none", "trio", "safe trio", "quatorze"),  # The unseen cards cannot beat a safe one.
    "pique": ("no", "threat"),  # A threat is 20 or more, if all is good.
    "aces": ("0-1", "2+"),
}
CLASSES = math.prod(map(len, TRAITS.values()))
CLASS_NAMES = list(itertools.product(*TRAITS.values()))

OPTIONS = ("all", "less", "nothing")
ALL, LESS, NONE = range(3)

# Elder notes the answer. Younger notes how his best compares with the call, of a point by length.
# A big call is a point of six, a quint or a quatorze: one that brings a pique near.
NOTES = ("no call", "good", "big and good", "equal", "not good")
NO_CALL, GOOD, BIG_AND_GOOD, EQUAL, NOT_GOOD = range(5)
NODES = 1 + 5 + 25 + 125

Table = NDArray[np.float32]  # By seat, class, node and option.

_THREAT = 20


def never_sinking() -> Table:
    """The table that declares everything."""
    table = np.zeros((2, CLASSES, NODES, len(OPTIONS)), np.float32)
    table[..., ALL] = 1
    return table


@small
def class_of(hand: int, claims: Claims, opposing: int) -> int:
    """A hand's place in `CLASS_NAMES`, from its claims and the cards that the other may hold."""
    point, runs, sets = claims
    number = min(max(point.points - 4, 0), 2)
    number = number * 4 + min(max(runs.key // PER_CARD - 2, 0), 3)
    trio = 1 + (sets.key > sets_in(opposing).key)
    number = number * 4 + (3 if sets.key >= 4 * PER_CARD else trio if sets.key else 0)
    number = number * 2 + (point.points + runs.points + sets.points >= _THREAT)
    return number * 2 + (size(hand & ACES) >= 2)


@small
def note_on(seat: int, kind: int, elder: int, younger: int) -> int:
    """A seat's note on two keys: for Elder those declared, and for Younger with his own in full."""
    if not elder:
        return NO_CALL
    lead = elder - younger
    if seat == YOUNGER and kind == POINT:
        lead = elder // PER_CARD - younger // PER_CARD
    if lead <= 0:
        return NOT_GOOD if lead else EQUAL
    return BIG_AND_GOOD if seat == YOUNGER and elder // PER_CARD >= 6 - kind else GOOD


@small
def next_node(node: int, note: int) -> int:
    """The node that a note leads to. The first is 0."""
    return node * 5 + note + 1


def notes_to(node: int) -> list[int]:
    """The notes that lead to a node."""
    return [*notes_to((node - 1) // 5), (node - 1) % 5] if node else []


@small
def deciding_node(seat: int, node: int, note: int) -> int:
    """Where a seat chooses, from the node that it had before this class."""
    return node if seat == ELDER else next_node(node, note)


@helper
def combination(kind: int, key: int, cards: int) -> int:
    """The cards that make a sequence or set of this strength, or 0. A set may be longer."""
    length, top = key // PER_CARD, key % PER_CARD
    if kind != SEQUENCE:
        return cards & SEVENS << top if size(cards & SEVENS << top) >= length else 0
    run = (1 << length) - 1 << top + 1 - length
    for suit in range(4):
        if holding(cards, suit) & run == run:
            return run << 8 * suit
    return 0


@helper
def option_claim(kind: int, option: int, hand: int, full: Claim) -> Claim:
    """What an option declares.

    Less is a point without its lowest card. Of several runs or sets it is only the best, and of one
    it is a card fewer, if that still counts: a quatorze hides the card of the shortest suit.
    """
    if option == ALL or not full.key:
        return full
    cards = 0
    if option == LESS:
        cards = full.cards if kind == POINT else combination(kind, full.key, full.cards)
        if cards == full.cards and (kind == POINT or size(cards) > 3):
            hidden = lowest(cards)
            for suit in range(4 if kind > SEQUENCE else 0):
                if size(holding(hand, suit)) < size(holding(hand, size(hidden - 1) // 8)):
                    hidden = cards & 255 << 8 * suit
            cards ^= hidden
    return claim_in(kind, cards)
