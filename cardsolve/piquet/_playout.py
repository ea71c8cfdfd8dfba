"""Declare and play out a deal, with each side knowing only what the rules show it.

Each card is the best on average over a few hands drawn from the player's beliefs. The array
`claims`, by seat and class, holds the fields of what each side declares.
"""

from typing import NamedTuple

import numpy as np

from cardsolve._core.jit import helper, kernel, small
from cardsolve.piquet._beliefs import Clue, Evidence, Habits, clue_from, gather, ways
from cardsolve.piquet._bits import (
    Dice,
    Floats,
    Ints,
    bottom_bit,
    choose,
    distinct,
    legal,
    lowest,
    size,
    suit_of,
    uniform,
)
from cardsolve.piquet._cards import ELDER, HAND_SIZE, YOUNGER
from cardsolve.piquet._index import Tablebase
from cardsolve.piquet._position import (
    PIQUE_MADE,
    Position,
    after_trick,
    estimate,
    final_count,
    mover,
    opening,
)
from cardsolve.piquet._showdown import POINT, Claim, Claims, claim_in, claims_in, declared
from cardsolve.piquet._sinking import (
    class_of,
    combination,
    deciding_node,
    next_node,
    note_on,
    option_claim,
)
from cardsolve.piquet._stakes import Stakes

Pair = tuple[int, int]

IMAGINED = 12  # Hands for each card.
_LISTED = 2048  # Hands in a list of beliefs.


class Scene(NamedTuple):
    """A deal after the exchange. Each field has Elder's part first."""

    hands: Pair
    known: Pair  # The cards that he knows the other to hold.
    unseen: Pair
    took: Pair
    blanche: Pair  # Points.


class Room(NamedTuple):
    """One thread's working memory."""

    claims: Ints
    hands: Ints  # By seat: what he thinks the other may hold.
    weights: Floats
    listed: Ints  # By seat: how many, and whether those are all.
    totals: Floats  # By card.
    played: Ints


def new_room() -> Room:
    """Empty memory."""
    lists = np.zeros((2, _LISTED), np.int64), np.zeros((2, _LISTED))
    played = np.zeros(2 * HAND_SIZE, np.int64)
    return Room(
        np.zeros((2, 3, 3), np.int64), *lists, np.zeros((2, 2), np.int64), np.zeros(32), played
    )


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


@helper
def class_in(scene: Scene, seat: int) -> int:
    """The class of a seat's hand."""
    hand = scene.hands[seat]
    return class_of(hand, claims_in(hand), scene.unseen[seat] | scene.known[seat])


@helper
def declare(habits: Habits, scene: Scene, made: int, dice: Dice, claims: Ints) -> None:
    """Make by the table all the picks after the first `made`."""
    hands = scene.hands
    full = claims_in(hands[ELDER]), claims_in(hands[YOUNGER])
    nodes, sunk = (0, 0), 0
    for kind in range(3):
        for seat in range(2):
            hand, best = hands[seat], full[seat][kind]
            note = note_on(seat, kind, claims[ELDER, kind, 0], best.key)
            node = deciding_node(seat, nodes[seat], note)
            option = choose(habits.sinking[seat, class_in(scene, seat), node], dice)
            if 2 * kind + seat >= made:
                claim = best if sunk >> seat & 1 else option_claim(kind, option, hand, best)
                put_claim(claims, seat, kind, claim)
            sunk |= (claims[seat, kind, 1] < best.points) << seat
        called, answered = claims[ELDER, kind, 0], claims[YOUNGER, kind, 0]
        nodes = (
            next_node(nodes[ELDER], note_on(ELDER, kind, called, answered)),
            next_node(nodes[YOUNGER], note_on(YOUNGER, kind, called, full[YOUNGER][kind].key)),
        )


@helper
def _evidence(scene: Scene, claims: Ints, seat: int, played: int, lacking: int) -> Evidence:
    """What a seat knows, given the cards played and those that the other has shown he lacks."""
    other, shown = 1 - seat, seat == YOUNGER or played != 0
    known = scene.known[seat] | played & ~scene.hands[seat]
    for kind in range(3 * shown):
        his, own = claim_at(claims, other, kind), claims[seat, kind, 0]
        if his.key > own or (his.key == own and kind == POINT):
            known |= his.cards
        elif his.key == own and own:
            known |= combination(kind, his.key, his.cards)
    clues = (
        clue_at(claims, other, 0, shown),
        clue_at(claims, other, 1, shown),
        clue_at(claims, other, 2, shown),
    )
    unseen = scene.unseen[seat]
    return Evidence(other, known, unseen & ~known & ~lacking, unseen, scene.took[other], clues)


@helper
def _update(habits: Habits, evidence: Evidence, room: Room, dice: Dice) -> int:
    """Bring a seat's list up to date, and return its length."""
    seat, count = 1 - evidence.opponent, 0
    hands, weights, listed = room.hands[seat], room.weights[seat], room.listed[seat]
    for at in range(listed[0]):
        hands[count], weights[count] = hands[at], weights[at]
        count += hands[at] & ~evidence.free == evidence.known
    if not count or (count < 2 * IMAGINED and not listed[1]):
        listed[1] = ways(evidence) <= len(hands)
        count = gather(habits, evidence, dice, hands, weights)
    listed[0] = count
    return count


@small
def _as_imagined(claims: Ints, kind: int, younger: int) -> Claim:
    """Younger's claim as Elder imagines it before it is shown."""
    called, claim = claims[ELDER, kind, 0], claim_at(claims, YOUNGER, kind)
    return claim_in(kind, younger) if claim.key > called or not called else claim


@helper
def imagined(
    at: Position, seat: int, other: int, played: int, blanche: Pair, claims: Ints
) -> Position:
    """A position with the opponent's hand replaced, and nothing in it that `seat` cannot know."""
    elder = at.elder if seat == ELDER else other & ~played
    younger = at.younger if seat == YOUNGER else other & ~played
    if played or seat == YOUNGER:
        return Position(elder, younger, at[2], at[3], at[4], at[5], at[6], at[7])
    his = (
        _as_imagined(claims, 0, other),
        _as_imagined(claims, 1, other),
        _as_imagined(claims, 2, other),
    )
    return opening(elder, younger, declared(blanche, claims_of(claims, ELDER), his))


@helper
def _add_values(
    table: Tablebase,
    stakes: Stakes,
    guess: Position,
    led: int,
    cards: int,
    weight: float,
    room: Room,
) -> None:
    while cards:
        room.totals[bottom_bit(cards)] += weight * estimate(
            table, stakes, guess, led, lowest(cards)
        )
        cards &= cards - 1


@small
def _best_card(cards: int, totals: Floats) -> int:
    best = lowest(cards)
    while cards:
        best = lowest(cards) if totals[bottom_bit(cards)] > totals[bottom_bit(best)] else best
        cards &= cards - 1
    return best


@kernel
def play_out(
    table: Tablebase, stakes: Stakes, habits: Habits, scene: Scene, room: Room, dice: Dice
) -> Pair:
    """Both counts at the end of the deal, once `room.claims` are declared."""
    claims, start = room.claims, dice[0]
    count = declared(scene.blanche, claims_of(claims, ELDER), claims_of(claims, YOUNGER))
    at = opening(scene.hands[ELDER], scene.hands[YOUNGER], count)
    gone = led = 0  # The cards of finished tricks, and the lead.
    lacking = (0, 0)  # The suits in which each seat has failed to follow.
    room.listed[:] = 0
    for ply in range(2 * HAND_SIZE):
        dice[0] = start + np.uint64(ply + 1)  # One card's luck does not depend on another's.
        seat, reached = mover(at, led), uniform(dice)
        hand, sign = (at.elder, 1.0) if seat == ELDER else (at.younger, -1.0)
        evidence = _evidence(scene, claims, seat, gone | led, lacking[1 - seat])
        cards = legal(distinct(hand, (evidence.known | evidence.free) & ~gone), led)
        listed = _update(habits, evidence, room, dice) if size(cards) > 1 else 0
        step = 0.0
        for number in range(listed):
            step += room.weights[seat, number] / IMAGINED
        room.totals[:] = 0
        for number in range(listed):  # A systematic sample, unless there are few.
            weight, before = room.weights[seat, number], int(reached)
            reached += weight / step
            weight = weight if listed <= IMAGINED else int(reached) - before
            if weight:
                guess = imagined(at, seat, room.hands[seat, number], gone, scene.blanche, claims)
                _add_values(table, stakes, guess, led, cards, sign * weight, room)

        room.played[ply] = card = _best_card(cards, room.totals)
        if not ply:  # Younger now shows, so Elder's list is out of date.
            room.listed[ELDER, 0] = 0
        if led:
            void = 0 if card & suit_of(led) else suit_of(led)
            lacking = (lacking[0] | void * (seat == ELDER), lacking[1] | void * (seat == YOUNGER))
            at, gone = after_trick(at, led, card), gone | led | card
        led = 0 if led else card
    outcome = 2 * at.won + (at.leader == ELDER)
    return final_count(at, outcome, at.steals, at.pique == PIQUE_MADE)
