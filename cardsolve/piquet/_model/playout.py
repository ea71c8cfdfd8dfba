"""Play out a deal, with each side knowing only what the rules show it.

Each card is chosen by perfect-information Monte Carlo (PIMC): it is the best on average over a few
hands drawn from the player's beliefs, each valued with both hands face up.
"""

from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import helper, kernel, small
from cardsolve.piquet._bits.bits import (
    SMALL_CARDS,
    bottom_bit,
    distinct,
    legal,
    lowest_card,
    size,
    suit_of,
)
from cardsolve.piquet._bits.claims import POINT_AT, Claim, Claims, claim_in, declared, declared_to
from cardsolve.piquet._bits.random import Rng, uniform
from cardsolve.piquet._model.abstraction import Habits
from cardsolve.piquet._model.beliefs import Evidence, gather, ways
from cardsolve.piquet._model.declaring import Pair, Scene, claim_at, claims_of, clue_at
from cardsolve.piquet._model.sinking import (
    combination,
)
from cardsolve.piquet._open.index import Tablebase
from cardsolve.piquet._open.open_position import (
    NOBODY,
    PIQUE_MADE,
    OpenPosition,
    after_trick,
    count_so_far,
    estimate,
    final_count,
    first_out,
    mover,
    opening,
    won_by,
)
from cardsolve.piquet._open.stakes import Stakes
from cardsolve.piquet._rules.cards import ELDER, HAND_SIZE, YOUNGER

IMAGINED = 12  # Hands for each card.
_LISTED = 2048  # Hands in a list of beliefs.


class Workspace(NamedTuple):
    """One thread's working memory."""

    claims: Ints
    hands: Ints  # By seat: what he thinks the other may hold.
    weights: Floats
    listed: Ints  # By seat: how many, and whether those are all.
    totals: Floats  # By card.
    played: Ints


def new_workspace() -> Workspace:
    """Empty memory."""
    lists = np.zeros((2, _LISTED), np.int64), np.zeros((2, _LISTED))
    played = np.zeros(2 * HAND_SIZE, np.int64)
    return Workspace(
        np.zeros((2, 3, 3), np.int64), *lists, np.zeros((2, 2), np.int64), np.zeros(32), played
    )


@helper
def _evidence(scene: Scene, claims: Ints, seat: int, played: int, lacking: int) -> Evidence:
    """What a seat knows, given the cards played and those that the other has shown he lacks."""
    other, shown = 1 - seat, seat == YOUNGER or played != 0
    known = scene.known[seat] | (played & ~scene.hands[seat])
    for kind in range(3 * shown):
        his, own = claim_at(claims, other, kind), claims[seat, kind, 0]
        if his.key > own or (his.key == own and kind == POINT_AT):
            known |= his.cards
        elif his.key == own and own:
            known |= combination(kind, his.key, his.cards)
    clues = (
        clue_at(claims, other, 0, shown),
        clue_at(claims, other, 1, shown),
        clue_at(claims, other, 2, shown),
    )
    unseen = scene.unseen[seat]
    free = unseen & ~known & ~lacking
    return Evidence(other, known, free, unseen, scene.took[other], clues, 0.0)


@helper
def _update(habits: Habits, evidence: Evidence, workspace: Workspace, rng: Rng) -> int:
    """Bring a seat's list up to date, and return its length."""
    seat, count = 1 - evidence.opponent, 0
    hands, weights, listed = workspace.hands[seat], workspace.weights[seat], workspace.listed[seat]
    for at in range(listed[0]):
        hands[count], weights[count] = hands[at], weights[at]
        count += (hands[at] & ~evidence.free) == evidence.known
    if not count or (count < 2 * IMAGINED and not listed[1]):
        listed[1] = ways(evidence) <= len(hands)
        count = gather(habits, evidence, rng, hands, weights)
    listed[0] = count
    return count


@small
def _as_imagined(claims: Ints, kind: int, younger: int) -> Claim:
    """Younger's claim as Elder imagines it before it is shown."""
    called, claim = claims[ELDER, kind, 0], claim_at(claims, YOUNGER, kind)
    return claim_in(kind, younger) if claim.key > called or not called else claim


@small
def claims_imagined(claims: Ints, younger: int) -> Claims:
    """All that Elder imagines a hand of Younger's to have claimed."""
    return (
        _as_imagined(claims, 0, younger),
        _as_imagined(claims, 1, younger),
        _as_imagined(claims, 2, younger),
    )


@helper
def imagined(
    at: OpenPosition, seat: int, other: int, played: int, blanche: Pair, claims: Ints
) -> OpenPosition:
    """A position with the opponent's hand replaced, and nothing in it that `seat` cannot know."""
    elder = at.elder if seat == ELDER else other & ~played
    younger = at.younger if seat == YOUNGER else other & ~played
    if played or seat == YOUNGER:
        return OpenPosition(
            elder,
            younger,
            at.leader,
            at.won,
            at.steals,
            at.pique,
            at.elder_declared,
            at.younger_declared,
        )
    his = claims_imagined(claims, other)
    return opening(elder, younger, declared(blanche, claims_of(claims, ELDER), his))


@helper
def _add_values(
    table: Tablebase,
    stakes: Stakes,
    guess: OpenPosition,
    led: int,
    cards: int,
    weight: float,
    workspace: Workspace,
) -> None:
    while cards:
        workspace.totals[bottom_bit(cards)] += weight * estimate(
            table, stakes, guess, led, lowest_card(cards)
        )
        cards &= cards - 1


@small
def _best_card(cards: int, totals: Floats) -> int:
    best = lowest_card(cards)
    while cards:
        best = lowest_card(cards) if totals[bottom_bit(cards)] > totals[bottom_bit(best)] else best
        cards &= cards - 1
    return best


@small
def _less_small_cards(at: OpenPosition, leader: int, led: int, reply: int) -> OpenPosition:
    """The position after a trick, with what its small cards counted taken off the declarations."""
    elder, younger, winner, won, steals, pique, first, second = at
    by_leader = int((led & SMALL_CARDS) != 0)
    by_other = int(winner != leader and (reply & SMALL_CARDS) != 0)
    first -= by_leader if leader == ELDER else by_other
    second -= by_other if leader == ELDER else by_leader
    return OpenPosition(elder, younger, winner, won, steals, pique, first, second)


@small
def _count_at_the_end(stakes: Stakes, at: OpenPosition) -> Pair:
    winner = first_out(stakes, at)
    if winner != NOBODY:
        return won_by(stakes, winner, count_so_far(at))
    outcome = 2 * at.won + (at.leader == ELDER)
    return final_count(at, outcome, at.steals, at.pique == PIQUE_MADE)


@kernel
def play_out(
    table: Tablebase, stakes: Stakes, habits: Habits, scene: Scene, workspace: Workspace, rng: Rng
) -> Pair:
    """Both counts at the end of the deal, once `room.claims` are declared."""
    claims, start = workspace.claims, rng[0]
    called, answered = claims_of(claims, ELDER), claims_of(claims, YOUNGER)
    count = declared(scene.blanche, called, answered)
    if stakes.needs[ELDER]:
        count = declared_to(stakes.needs, scene.blanche, called, answered)
    at = opening(scene.hands[ELDER], scene.hands[YOUNGER], count)
    gone = led = 0  # The cards of finished tricks, and the lead.
    lacking = (0, 0)  # The suits in which each seat has failed to follow.
    workspace.listed[:] = 0
    for ply in range(2 * HAND_SIZE):
        if first_out(stakes, at) != NOBODY:
            return _count_at_the_end(stakes, at)
        rng[0] = start + np.uint64(ply + 1)  # One card's luck does not depend on another's.
        seat, reached = mover(at, led), uniform(rng)
        hand, sign = (at.elder, 1.0) if seat == ELDER else (at.younger, -1.0)
        evidence = _evidence(scene, claims, seat, gone | led, lacking[1 - seat])
        cards = legal(distinct(hand, (evidence.known | evidence.free) & ~gone), led)
        listed = _update(habits, evidence, workspace, rng) if size(cards) > 1 else 0
        step = 0.0
        for number in range(listed):
            step += workspace.weights[seat, number] / IMAGINED
        workspace.totals[:] = 0
        for number in range(listed):  # A systematic sample, unless there are few.
            weight, before = workspace.weights[seat, number], int(reached)
            reached += weight / step
            weight = weight if listed <= IMAGINED else int(reached) - before
            if weight:
                guess = imagined(
                    at, seat, workspace.hands[seat, number], gone, scene.blanche, claims
                )
                _add_values(table, stakes, guess, led, cards, sign * weight, workspace)

        workspace.played[ply] = card = _best_card(cards, workspace.totals)
        if not ply:  # Younger now shows, so Elder's list is out of date.
            workspace.listed[ELDER, 0] = 0
        if led:
            void = 0 if card & suit_of(led) else suit_of(led)
            lacking = (
                lacking[0] | (void * (seat == ELDER)),
                lacking[1] | (void * (seat == YOUNGER)),
            )
            at, gone = after_trick(at, led, card), gone | led | card
            if not stakes.small_cards_count:
                at = _less_small_cards(at, 1 - seat, led, card)
        led = 0 if led else card
    return _count_at_the_end(stakes, at)
