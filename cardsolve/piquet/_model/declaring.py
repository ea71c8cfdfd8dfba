"""Declare by the solved table, inside a kernel.

The array `claims`, by seat and class, holds the fields of the `Claim` that each side has made.
"""

from typing import NamedTuple

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import helper, small
from cardsolve.piquet._bits.claims import Claim, Claims, claims_in
from cardsolve.piquet._bits.random import Rng, choose
from cardsolve.piquet._model.abstraction import ALL, NOTED_BIG, NOTED_GOOD, Habits
from cardsolve.piquet._model.beliefs import Clue, clue_from
from cardsolve.piquet._model.sinking import (
    option_claim,
    route_of,
    sinking_bucket,
)
from cardsolve.piquet._rules.cards import ELDER, YOUNGER

Pair = tuple[int, int]


class Scene(NamedTuple):
    """A deal after the exchange. Each field has Elder's part first."""

    hands: Pair
    known: Pair  # The cards that he knows the other to hold.
    unseen: Pair
    took: Pair
    blanche: Pair  # Points.


@small
def claim_at(claims: Ints, seat: int, kind: int) -> Claim:
    """One claim of the array."""
    return Claim(claims[seat, kind, 0], claims[seat, kind, 1], claims[seat, kind, 2])


@small
def claims_of(claims: Ints, seat: int) -> Claims:
    """One seat's claims."""
    return claim_at(claims, seat, 0), claim_at(claims, seat, 1), claim_at(claims, seat, 2)


@small
def put_claim(claims: Ints, seat: int, kind: int, claim: Claim) -> None:
    """Enter a claim in the array."""
    claims[seat, kind, 0], claims[seat, kind, 1], claims[seat, kind, 2] = claim


@small
def clue_at(claims: Ints, opponent: int, kind: int, shown: bool) -> Clue:
    """What the claims of one class say of `opponent`."""
    elder, younger = claim_at(claims, ELDER, kind), claim_at(claims, YOUNGER, kind)
    return clue_from(opponent, kind, elder, younger, shown)


class Choice(NamedTuple):
    """One seat's turn to declare in one class, as the abstraction sees it."""

    bucket: int
    node: int
    best: Claim  # All that he could declare.
    is_beaten: bool  # He is Younger, and can only say "good".
    has_sunk: bool  # In an earlier class.


@helper
def choice_at(claims: Ints, seat: int, kind: int, hand: int, opposing: int) -> Choice:
    """A seat's choice, after the claims before it. `opposing` are the cards the other may hold."""
    full = claims_in(hand)
    called = claims[ELDER, 0, 0], claims[ELDER, 1, 0], claims[ELDER, 2, 0]
    answered = claims[YOUNGER, 0, 0], claims[YOUNGER, 1, 0], claims[YOUNGER, 2, 0]
    route = route_of(seat, called, answered, full)
    is_beaten = seat == YOUNGER and NOTED_GOOD <= route.notes[kind] <= NOTED_BIG
    has_sunk = False
    for earlier in range(kind):
        has_sunk |= claim_at(claims, seat, earlier).points < full[earlier].points
    bucket = sinking_bucket(hand, full, opposing)
    return Choice(bucket, route.nodes[kind], full[kind], is_beaten, has_sunk)


@small
def choice_in(scene: Scene, claims: Ints, seat: int, kind: int) -> Choice:
    """`choice_at`, in a whole deal."""
    return choice_at(claims, seat, kind, scene.hands[seat], scene.unseen[seat] | scene.known[seat])


@helper
def declare(habits: Habits, scene: Scene, made: int, rng: Rng, claims: Ints) -> None:
    """Make by the table all the picks after the first `made`."""
    for kind in range(3):
        for seat in range(2):
            choice = choice_in(scene, claims, seat, kind)
            # This is drawn even for a pick that is made, so that later picks get the same luck.
            option = choose(habits.sinking[seat, choice.bucket, choice.node], rng)
            if 2 * kind + seat >= made:
                option = ALL if choice.has_sunk else option
                claim = option_claim(kind, option, scene.hands[seat], choice.best)
                put_claim(claims, seat, kind, claim)
