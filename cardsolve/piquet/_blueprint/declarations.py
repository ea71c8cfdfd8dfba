"""The declarations on real cards: a player's information set, and what each option declares.

A player knows his hand's bucket and one observation of each call so far. In each class he declares
all, less or nothing, and once he has sunk he declares all the rest.

Kernels keep the declarations of a deal in an array of shape (2, 3, 3): by seat and class, the
fields of a `Declaration`.
"""

from typing import NamedTuple

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import helper, inlined
from cardsolve.piquet._blueprint.abstraction import (
    ALL,
    LESS,
    OBSERVATIONS,
    SAW_BIG,
    SAW_EQUAL,
    SAW_GOOD,
    SAW_NO_CALL,
    SAW_NOT_GOOD,
    Habits,
)
from cardsolve.piquet._masks import (
    ACES,
    PER_CARD,
    POINT_AT,
    SEQUENCE_AT,
    SET_AT,
    SEVENS,
    Declaration,
    Declarations,
    Rng,
    bottom_bit,
    choose,
    declaration_in,
    declarations_in,
    holding,
    lowest_card,
    sets_in,
    size,
)
from cardsolve.piquet._rules.forms import ELDER, YOUNGER

_THREAT = 20
_OBSERVATIONS = len(OBSERVATIONS)
_BIG_POINT = 6  # A big sequence has a card fewer, and a big set two.

STRENGTH, POINTS, CARDS = range(3)  # The last axis of the array of declarations.

Pair = tuple[int, int]  # By seat.
ByClass = tuple[int, int, int]


class Recall(NamedTuple):
    """What one seat remembers of the declarations."""

    observations: ByClass
    histories: ByClass  # The number of his history when he chooses in each class.


@inlined
def sinking_bucket(hand: int, declarations: Declarations, opposing: int) -> int:
    """A hand's place in `SINKING_BUCKET_NAMES`. The other may hold the cards `opposing`."""
    point, runs, sets = declarations
    length = min(max(point.points - 4, 0), 2)
    run = min(max(runs.strength // PER_CARD - 2, 0), 3)
    trio = 1 + (sets.strength > sets_in(opposing).strength)  # Safe, if he can have no better set.
    best_set = 3 if sets.strength >= 4 * PER_CARD else trio if sets.strength else 0
    threat = point.points + runs.points + sets.points >= _THREAT
    aces = size(hand & ACES) >= 2
    return (((length * 4 + run) * 4 + best_set) * 2 + threat) * 2 + aces


@inlined
def _observation(
    seat: int, kind: int, called: ByClass, answered: ByClass, full: Declarations
) -> int:
    """A seat's observation of one class, from both seats' strengths and all that it holds.

    Elder compares the two declarations. Younger compares the call with the best that he holds.
    """
    elder, younger = called[kind], answered[kind] if seat == ELDER else full[kind].strength
    if not elder:
        return SAW_NO_CALL
    lead = elder - younger
    if seat == YOUNGER and kind == POINT_AT:
        lead = elder // PER_CARD - younger // PER_CARD
    if lead <= 0:
        return SAW_NOT_GOOD if lead else SAW_EQUAL
    return SAW_BIG if seat == YOUNGER and elder // PER_CARD >= _BIG_POINT - kind else SAW_GOOD


@inlined
def recall_of(seat: int, called: ByClass, answered: ByClass, full: Declarations) -> Recall:
    """What a seat remembers, from both seats' strengths and all that it could declare.

    Elder chooses before a class's observation, and Younger after it. A history depends on no later
    declaration, so those that are not yet made may be anything.
    """
    observations = (
        _observation(seat, POINT_AT, called, answered, full),
        _observation(seat, SEQUENCE_AT, called, answered, full),
        _observation(seat, SET_AT, called, answered, full),
    )
    first = observations[0] + 1
    second = first * _OBSERVATIONS + observations[1] + 1
    third = second * _OBSERVATIONS + observations[2] + 1
    return Recall(observations, (0, first, second) if seat == ELDER else (first, second, third))


@helper
def combination(kind: int, strength: int, cards: int) -> int:
    """The cards that make a sequence or set of this strength, or 0. A set may be longer."""
    length, top = strength // PER_CARD, strength % PER_CARD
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
def option_declaration(kind: int, option: int, hand: int, full: Declaration) -> Declaration:
    """What an option declares.

    Less is a point without its lowest card. Of several runs or sets it is only the best, and of one
    it is a card fewer, if that still counts: a quatorze hides the card of the shortest suit.
    """
    if option == ALL or not full.strength:
        return full
    cards = 0
    if option == LESS:
        cards = full.cards if kind == POINT_AT else combination(kind, full.strength, full.cards)
        if cards == full.cards and (kind == POINT_AT or size(cards) > 3):
            hidden = lowest_card(cards)
            for suit in range(4 if kind > SEQUENCE_AT else 0):
                if size(holding(hand, suit)) < size(holding(hand, bottom_bit(hidden) // 8)):
                    hidden = cards & (255 << (8 * suit))
            cards ^= hidden
    return declaration_in(kind, cards)


class World(NamedTuple):
    """One possible deal after the exchange, hidden cards and all. Each field has Elder first."""

    hands: Pair
    known: Pair  # The cards that he knows the other to hold.
    unseen: Pair  # The cards that he has not seen.
    took: Pair  # How many he took from the talon.
    blanche: Pair  # Points.


@inlined
def declaration_at(declarations: Ints, seat: int, kind: int) -> Declaration:
    """One seat's declaration in one class, from the array."""
    strength, points = declarations[seat, kind, STRENGTH], declarations[seat, kind, POINTS]
    return Declaration(strength, points, declarations[seat, kind, CARDS])


@inlined
def declarations_of(declarations: Ints, seat: int) -> Declarations:
    """All of one seat's declarations, from the array."""
    return (
        declaration_at(declarations, seat, 0),
        declaration_at(declarations, seat, 1),
        declaration_at(declarations, seat, 2),
    )


@inlined
def put_declaration(declarations: Ints, seat: int, kind: int, declaration: Declaration) -> None:
    """Enter a declaration in the array."""
    declarations[seat, kind, STRENGTH] = declaration.strength
    declarations[seat, kind, POINTS] = declaration.points
    declarations[seat, kind, CARDS] = declaration.cards


@inlined
def _strengths(declarations: Ints, seat: int) -> ByClass:
    point, runs, sets = declarations_of(declarations, seat)
    return point.strength, runs.strength, sets.strength


class InfoSet(NamedTuple):
    """One seat's information set in one class, as the abstraction sees it."""

    bucket: int
    history: int
    best: Declaration  # All that he could declare.
    is_beaten: bool  # He is Younger, and can only say "good".
    has_sunk: bool  # In an earlier class.


@helper
def info_set_at(declarations: Ints, seat: int, kind: int, hand: int, opposing: int) -> InfoSet:
    """A seat's information set, after the declarations so far. The other may hold `opposing`."""
    full = declarations_in(hand)
    called, answered = _strengths(declarations, ELDER), _strengths(declarations, YOUNGER)
    recall = recall_of(seat, called, answered, full)
    is_beaten = seat == YOUNGER and SAW_GOOD <= recall.observations[kind] <= SAW_BIG
    has_sunk = False
    for earlier in range(kind):
        has_sunk |= declaration_at(declarations, seat, earlier).points < full[earlier].points
    bucket = sinking_bucket(hand, full, opposing)
    return InfoSet(bucket, recall.histories[kind], full[kind], is_beaten, has_sunk)


@inlined
def info_set_in(world: World, declarations: Ints, seat: int, kind: int) -> InfoSet:
    """`info_set_at`, in a whole deal."""
    opposing = world.unseen[seat] | world.known[seat]
    return info_set_at(declarations, seat, kind, world.hands[seat], opposing)


@helper
def declare(habits: Habits, world: World, made: int, rng: Rng, declarations: Ints) -> None:
    """Draw from the solved table all the declarations that follow the first `made`."""
    for kind in range(3):
        for seat in range(2):
            info_set = info_set_in(world, declarations, seat, kind)
            # This is drawn even for a pick that is made, so that later picks get the same luck.
            option = choose(habits.sinking[seat, info_set.bucket, info_set.history], rng)
            if 2 * kind + seat >= made:
                option = ALL if info_set.has_sunk else option
                declaration = option_declaration(kind, option, world.hands[seat], info_set.best)
                put_declaration(declarations, seat, kind, declaration)
