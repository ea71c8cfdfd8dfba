"""The abstraction of the declarations, applied to real cards.

A player knows his hand's bucket and a note on each call so far. In each class he declares all, less
or nothing, and once he has sunk he declares all the rest.
"""

from typing import NamedTuple

from cardsolve._engine.jit import helper, small
from cardsolve.piquet._bits.bits import ACES, SEVENS, bottom_bit, holding, lowest_card, size
from cardsolve.piquet._bits.claims import (
    PER_CARD,
    POINT_AT,
    SEQUENCE_AT,
    SET_AT,
    Claim,
    Claims,
    claim_in,
    sets_in,
)
from cardsolve.piquet._model.abstraction import (
    ALL,
    LESS,
    NOTED_BIG,
    NOTED_EQUAL,
    NOTED_GOOD,
    NOTED_NO_CALL,
    NOTED_NOT_GOOD,
    NOTES,
)
from cardsolve.piquet._rules.cards import ELDER, YOUNGER

_THREAT = 20
_NOTES = len(NOTES)
_BIG_POINT = 6  # A big sequence has a card fewer, and a big set two.

Keys = tuple[int, int, int]  # The key of a pick in each class.


class Route(NamedTuple):
    """One seat's way through the declarations. Each field is by class."""

    notes: Keys
    nodes: Keys  # Where he chooses.


@small
def sinking_bucket(hand: int, claims: Claims, opposing: int) -> int:
    """A hand's place in `SINKING_BUCKET_NAMES`. The other may hold the cards `opposing`."""
    point, runs, sets = claims
    length = min(max(point.points - 4, 0), 2)
    run = min(max(runs.key // PER_CARD - 2, 0), 3)
    trio = 1 + (sets.key > sets_in(opposing).key)  # It is safe if he cannot have a better set.
    best_set = 3 if sets.key >= 4 * PER_CARD else trio if sets.key else 0
    threat = point.points + runs.points + sets.points >= _THREAT
    aces = size(hand & ACES) >= 2
    return (((length * 4 + run) * 4 + best_set) * 2 + threat) * 2 + aces


@small
def _note(seat: int, kind: int, called: Keys, answered: Keys, full: Claims) -> int:
    """Elder compares the two picks. Younger compares the call with the best that he holds."""
    elder, younger = called[kind], answered[kind] if seat == ELDER else full[kind].key
    if not elder:
        return NOTED_NO_CALL
    lead = elder - younger
    if seat == YOUNGER and kind == POINT_AT:
        lead = elder // PER_CARD - younger // PER_CARD
    if lead <= 0:
        return NOTED_NOT_GOOD if lead else NOTED_EQUAL
    return NOTED_BIG if seat == YOUNGER and elder // PER_CARD >= _BIG_POINT - kind else NOTED_GOOD


@small
def route_of(seat: int, called: Keys, answered: Keys, full: Claims) -> Route:
    """The walk through the declarations, from both seats' picks and all that `seat` holds.

    Elder chooses before a class's note, and Younger after it. A node depends on no later pick, so
    those that are not yet made may be anything.
    """
    notes = (
        _note(seat, POINT_AT, called, answered, full),
        _note(seat, SEQUENCE_AT, called, answered, full),
        _note(seat, SET_AT, called, answered, full),
    )
    first = notes[0] + 1
    second = first * _NOTES + notes[1] + 1
    third = second * _NOTES + notes[2] + 1
    return Route(notes, (0, first, second) if seat == ELDER else (first, second, third))


@helper
def combination(kind: int, key: int, cards: int) -> int:
    """The cards that make a sequence or set of this strength, or 0. A set may be longer."""
    length, top = key // PER_CARD, key % PER_CARD
    if kind != SEQUENCE_AT:
        of_that_rank = cards & (SEVENS << top)
        return of_that_rank if size(of_that_rank) >= length else 0
    bottom = top + 1 - length
    run = ((1 << length) - 1) << bottom
    for suit in range(4):
        if (holding(cards, suit) & run) == run:
            return run << (8 * suit)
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
        cards = full.cards if kind == POINT_AT else combination(kind, full.key, full.cards)
        if cards == full.cards and (kind == POINT_AT or size(cards) > 3):
            hidden = lowest_card(cards)
            for suit in range(4 if kind > SEQUENCE_AT else 0):
                if size(holding(hand, suit)) < size(holding(hand, bottom_bit(hidden) // 8)):
                    hidden = cards & (255 << (8 * suit))
            cards ^= hidden
    return claim_in(kind, cards)
