"""Rollouts: deals played to the end, with each side knowing only what the rules show it.

Each card is chosen by perfect-information Monte Carlo (PIMC; Ginsberg 2001). It is the best on
average over a few determinisations: hands drawn from the opponent's range, each valued with both
hands face up.
"""

from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import helper, inlined, kernel
from cardsolve.piquet._blueprint.abstraction import Exchange, Habits
from cardsolve.piquet._blueprint.declarations import (
    STRENGTH,
    Pair,
    World,
    combination,
    declaration_at,
    declarations_of,
    declare,
)
from cardsolve.piquet._blueprint.exchange import discard_by
from cardsolve.piquet._blueprint.likelihood import Knowledge, constraint_at, count_hands, list_hands
from cardsolve.piquet._masks import (
    PACK_MASK,
    POINT_AT,
    SMALL_CARDS,
    Declaration,
    Declarations,
    Rng,
    blanche_points,
    bottom_bit,
    count_declarations,
    count_declarations_au_cent,
    declaration_in,
    distinct,
    from_talon,
    legal,
    lowest_card,
    new_rng,
    random_deal,
    size,
    suit_of,
    uniform,
)
from cardsolve.piquet._open.position import (
    NOBODY,
    OpenPosition,
    after_trick,
    before_first_lead,
    count_at_the_end,
    count_so_far,
    estimate,
    first_out,
    mover,
    with_hands,
    won_by,
)
from cardsolve.piquet._open.stakes import COUNTS, Stakes, point_stakes
from cardsolve.piquet._open.tablebase import Tablebase, tablebase
from cardsolve.piquet._rules.forms import ELDER, ELDERS_SHARE, HAND_SIZE, YOUNGER

_DETERMINISATIONS = 12  # For each card.
_LISTED = 2048  # The most hands in a range.


class Workspace(NamedTuple):
    """One thread's working memory."""

    declarations: Ints
    hands: Ints  # By seat: the range that he gives the other, with its weights.
    weights: Floats
    listed: Ints  # By seat: how many hands that has, and whether those are all that fit.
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
def _knowledge(world: World, declarations: Ints, seat: int, played: int, lacking: int) -> Knowledge:
    """What a seat knows, given the cards played and those that the other has shown he lacks."""
    other, shown = 1 - seat, seat == YOUNGER or played != 0
    known = world.known[seat] | (played & ~world.hands[seat])
    for kind in range(3 * shown):
        his, own = declaration_at(declarations, other, kind), declarations[seat, kind, STRENGTH]
        if his.strength > own or (his.strength == own and kind == POINT_AT):
            known |= his.cards
        elif his.strength == own and own:
            known |= combination(kind, his.strength, his.cards)
    constraints = (
        constraint_at(declarations, other, 0, shown),
        constraint_at(declarations, other, 1, shown),
        constraint_at(declarations, other, 2, shown),
    )
    unseen = world.unseen[seat]
    free = unseen & ~known & ~lacking
    return Knowledge(other, known, free, unseen, world.took[other], constraints, 0.0)


@helper
def _update_range(habits: Habits, knowledge: Knowledge, workspace: Workspace, rng: Rng) -> int:
    """Drop the hands that no longer fit, list more if few are left, and return how many remain."""
    seat, count = 1 - knowledge.opponent, 0
    hands, weights, listed = workspace.hands[seat], workspace.weights[seat], workspace.listed[seat]
    for at in range(listed[0]):
        hands[count], weights[count] = hands[at], weights[at]
        count += (hands[at] & ~knowledge.free) == knowledge.known
    if not count or (count < 2 * _DETERMINISATIONS and not listed[1]):
        listed[1] = count_hands(knowledge) <= len(hands)
        count = list_hands(habits, knowledge, rng, hands, weights)
    listed[0] = count
    return count


@inlined
def _supposed(declarations: Ints, kind: int, younger: int) -> Declaration:
    """What Elder supposes Younger to have declared with some hand, before it is shown."""
    called, made = declarations[ELDER, kind, STRENGTH], declaration_at(declarations, YOUNGER, kind)
    return declaration_in(kind, younger) if made.strength > called or not called else made


@inlined
def supposed_declarations(declarations: Ints, younger: int) -> Declarations:
    """`_supposed`, for every class."""
    return (
        _supposed(declarations, 0, younger),
        _supposed(declarations, 1, younger),
        _supposed(declarations, 2, younger),
    )


@helper
def determinised(
    at: OpenPosition, seat: int, other: int, played: int, blanche: Pair, declarations: Ints
) -> OpenPosition:
    """A position in which the opponent holds `other`, with nothing that `seat` cannot know."""
    elder = at.elder if seat == ELDER else other & ~played
    younger = at.younger if seat == YOUNGER else other & ~played
    if played or seat == YOUNGER:
        return with_hands(at, elder, younger)
    his = supposed_declarations(declarations, other)
    count = count_declarations(blanche, declarations_of(declarations, ELDER), his)
    return before_first_lead(elder, younger, count)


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
    """Add each card's weighted value in one determinisation to the workspace's totals."""
    while cards:
        value = estimate(table, stakes, guess, led, lowest_card(cards))
        workspace.totals[bottom_bit(cards)] += weight * value
        cards &= cards - 1


@inlined
def _best_card(cards: int, totals: Floats) -> int:
    best = lowest_card(cards)
    while cards:
        best = lowest_card(cards) if totals[bottom_bit(cards)] > totals[bottom_bit(best)] else best
        cards &= cards - 1
    return best


@inlined
def _less_small_cards(at: OpenPosition, leader: int, led: int, reply: int) -> OpenPosition:
    """The position after a trick, with what its small cards counted taken off the declarations."""
    elder, younger, winner, won, lead_changes, pique, first, second = at
    by_leader = int((led & SMALL_CARDS) != 0)
    by_other = int(winner != leader and (reply & SMALL_CARDS) != 0)
    first -= by_leader if leader == ELDER else by_other
    second -= by_other if leader == ELDER else by_leader
    return OpenPosition(elder, younger, winner, won, lead_changes, pique, first, second)


@inlined
def _result(stakes: Stakes, at: OpenPosition) -> Pair:
    """Both counts, once the cards are played or somebody has counted out."""
    winner = first_out(stakes, at)
    return count_at_the_end(at) if winner == NOBODY else won_by(stakes, winner, count_so_far(at))


@kernel
def roll_out(
    table: Tablebase, stakes: Stakes, habits: Habits, world: World, workspace: Workspace, rng: Rng
) -> Pair:
    """Play a deal whose declarations are in the workspace, and return both final counts."""
    declarations, start = workspace.declarations, rng[0]
    called, answered = declarations_of(declarations, ELDER), declarations_of(declarations, YOUNGER)
    count = count_declarations(world.blanche, called, answered)
    if stakes.needs[ELDER]:
        count = count_declarations_au_cent(stakes.needs, world.blanche, called, answered)
    at = before_first_lead(world.hands[ELDER], world.hands[YOUNGER], count)
    gone = led = 0  # The cards of finished tricks, and the lead.
    lacking = (0, 0)  # The suits in which each seat has failed to follow.
    workspace.listed[:] = 0
    for ply in range(2 * HAND_SIZE):
        if first_out(stakes, at) != NOBODY:
            return _result(stakes, at)
        rng[0] = start + np.uint64(ply + 1)  # One card's luck does not depend on another's.
        seat, reached = mover(at, led), uniform(rng)
        hand, sign = (at.elder, 1.0) if seat == ELDER else (at.younger, -1.0)
        knowledge = _knowledge(world, declarations, seat, gone | led, lacking[1 - seat])
        cards = legal(distinct(hand, (knowledge.known | knowledge.free) & ~gone), led)
        listed = _update_range(habits, knowledge, workspace, rng) if size(cards) > 1 else 0
        step = 0.0
        for number in range(listed):
            step += workspace.weights[seat, number] / _DETERMINISATIONS
        workspace.totals[:] = 0
        for number in range(listed):  # A systematic sample, unless there are few.
            weight, before = workspace.weights[seat, number], int(reached)
            reached += weight / step
            weight = weight if listed <= _DETERMINISATIONS else int(reached) - before
            if weight:
                other = workspace.hands[seat, number]
                guess = determinised(at, seat, other, gone, world.blanche, declarations)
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
    return _result(stakes, at)


@helper
def random_world(exchange: Exchange, rng: Rng) -> World:
    """A random deal, exchanged by the blueprint. Blanche is announced, and nothing turned up."""
    first, second, talon = random_deal(rng)
    thrown = discard_by(exchange, first, 0, rng)
    his = discard_by(exchange, second, size(thrown), rng)
    drawn, his_draw = from_talon(talon, 0, size(thrown)), from_talon(talon, size(thrown), size(his))
    top = from_talon(talon, 0, ELDERS_SHARE)
    return World(
        ((first ^ thrown) | drawn, (second ^ his) | his_draw),
        (top & his_draw, 0),
        (PACK_MASK ^ first ^ top, PACK_MASK ^ second ^ his_draw),
        (size(thrown), size(his)),
        (blanche_points(first), blanche_points(second)),
    )


@kernel
def _count_scores(
    table: Tablebase,
    stakes: Stakes,
    exchange: Exchange,
    habits: Habits,
    deals: int,
    workspace: Workspace,
    rng: Rng,
    counts: Ints,
) -> None:
    for _ in range(deals):
        world = random_world(exchange, rng)
        declare(habits, world, 0, rng, workspace.declarations)
        counts[roll_out(table, stakes, habits, world, workspace, rng)] += 1


def score_counts(exchange: Exchange, habits: Habits, deals: int, seeds: tuple[int, ...]) -> Ints:
    """By Elder's count and Younger's, how many of some deals of self-play end on them."""
    counts = np.zeros((COUNTS, COUNTS), np.int64)
    workspace, rng = new_workspace(), new_rng(*seeds)
    _count_scores(tablebase(), point_stakes(), exchange, habits, deals, workspace, rng, counts)
    return counts
