"""The exact value of Piquet Voleur with all four hands face up: a double-dummy solver.

It is a game of two sides, so alpha-beta applies. Null-window searches with a transposition table
close in on the value from a guess, as in MTD(f) (Plaat, Schaeffer, Pijls and de Bruin 1996).
Between tricks, the leader's quick tricks bound the value without a search. Values are the lead of
Elder's side.
"""

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import helper, inlined, kernel
from cardsolve.piquet._masks import highest_card, lowest_card, size, suit_of
from cardsolve.piquet._rules.forms import SEVERAL_BONUS_AT, SEVERAL_PIQUE
from cardsolve.piquet.several._position import (
    BEST,
    CONTEXT,
    COUNTED_OUT,
    HOLDERS,
    TRYING,
    UNTRIED,
    Layout,
    Position,
    SearchMemory,
    Stakes,
    after_card,
    hand_of,
    holds,
    key_of,
    moves,
    one_for,
    points_for_cards,
    position_at,
    push,
    share,
    slot_of,
    starting_position,
    worth,
)

_BEYOND = 1000  # More than any value.
# Of an entry: bounds on what is still to be gained, and the suit of the last lead that was enough.
_LEAST, _MOST, _SUIT = 2, 3, 4


@inlined
def _above(cards: int, others: int) -> int:
    """The cards that are higher than all the others. All are of one suit."""
    return cards & -highest_card(others) if others else cards


@inlined
def _sure_tricks(layout: Layout, at: Position) -> int:
    """How many tricks the leader can take at once, from his own hand."""
    hand, tricks = hand_of(layout, at.cards, at.seat), 0
    for first in range(0, 32, 8):
        own, others = hand & (255 << first), (at.cards ^ hand) & (255 << first)
        winners, longest = size(_above(own, others)), 0
        for seat in range(4):
            longest = max(longest, size(hand_of(layout, others, seat)))
        tricks += size(own) if winners >= longest else winners
    return tricks


@inlined
def _at_least(stakes: Stakes, at: Position, side: int, sure: int) -> int:
    """A lower bound on a side's lead, between tricks, if it takes `sure` of those left or more."""
    other, rest = 1 - side, size(at.cards) // 4 - sure
    tricks = sure * one_for(side) + rest * one_for(other)
    points = at.points + tricks + points_for_cards(stakes, at.won + tricks)
    if other == 0 and at.points < SEVERAL_BONUS_AT <= at.points + rest:
        points += SEVERAL_PIQUE
    # That leaves out the points for taking an opponent's lead. The sides count them by turns.
    if share(points, other) + rest >= share(stakes.needs, other):
        return worth(stakes, COUNTED_OUT * (other + 1), side)
    if share(points, side) >= share(stakes.needs, side):
        return worth(stakes, COUNTED_OUT * (side + 1), side)
    may_lose_the_lead = rest > 0 and at.leader & 1 == side
    return worth(stakes, points, side) - may_lose_the_lead


@inlined
def _bounds(stakes: Stakes, layout: Layout, at: Position) -> tuple[int, int]:
    """The least and the most that a position between tricks can be worth."""
    sure, side = _sure_tricks(layout, at), at.leader & 1
    leaders, others = _at_least(stakes, at, side, sure), _at_least(stakes, at, 1 - side, 0)
    return (others, -leaders) if side else (leaders, -others)


@inlined
def _lead_to_try(layout: Layout, at: Position, cards: int) -> int:
    """A winner, or a card to the partner's winner, or else one that leaves few replies."""
    partner = hand_of(layout, at.cards, at.seat ^ 2)
    left, right = hand_of(layout, at.cards, at.seat ^ 1), hand_of(layout, at.cards, at.seat ^ 3)
    choice, most = 0, -_BEYOND
    for first in range(0, 32, 8):
        suit = 255 << first
        own, theirs = cards & suit, (left | right) & suit
        merit = -(size(left & suit) or 4) - (size(right & suit) or 4)
        card = lowest_card(own)
        if _above(own, theirs):
            merit, card = merit + 20, highest_card(own)
        elif _above(partner & suit, theirs):
            merit += 18
        if own and merit > most:
            choice, most = card, merit
    return choice


@inlined
def _throw_to_try(layout: Layout, at: Position, cards: int) -> int:
    """The lowest card of a long suit."""
    hand = hand_of(layout, at.cards, at.seat)
    choice, most = 0, -_BEYOND
    for first in range(0, 32, 8):
        suit = 255 << first
        card = lowest_card(cards & suit)
        merit = size(hand & suit) + size((at.cards ^ hand) & suit & -card)
        if card and merit > most:
            choice, most = card, merit
    return choice


@inlined
def _card_to_try(layout: Layout, at: Position, cards: int) -> int:
    """The likeliest of some cards to be best. The order changes only the time taken."""
    if not at.top:
        return _lead_to_try(layout, at, cards)
    suit = suit_of(at.top)
    if not cards & suit:
        return _throw_to_try(layout, at, cards)
    place = (at.seat - at.leader) & 3
    behind = hand_of(layout, at.cards & suit, (at.seat + 1) & 3) if place < 3 else 0
    if place == 1:
        if _above(hand_of(layout, at.cards & suit, at.seat ^ 2), behind | at.top):
            return lowest_card(cards)
    elif at.winner == at.seat ^ 2 and at.top > behind:
        return lowest_card(cards)
    return lowest_card(_above(cards, behind | at.top) or _above(cards, at.top) or cards)


@inlined
def _store(memory: SearchMemory, depth: int, gain: int, is_least: bool, is_enough: bool) -> None:
    """Keep a bound on what a position gains, and the suit of its lead if that caused a cut-off."""
    holders, context = memory.stack[depth, HOLDERS], memory.stack[depth, CONTEXT]
    slot = slot_of(holders, context)
    entry = memory.entries[slot]
    if not holds(memory, slot, holders, context):
        entry[0], entry[1] = holders, context
        entry[_LEAST], entry[_MOST], entry[_SUIT] = -_BEYOND, _BEYOND, 0
    entry[_LEAST if is_least else _MOST] = gain
    if is_enough:
        entry[_SUIT] = suit_of(memory.stack[depth, TRYING])


@helper
def _null_window_search(
    stakes: Stakes, memory: SearchMemory, layout: Layout, at: Position, target: int
) -> int:
    """A lower bound of `target` or more if Elder's side gets that much, else an upper bound."""
    stakes = Stakes(4, 2, stakes.needs)  # As constants, which the compiler folds.
    stack, depth = memory.stack, -1
    while True:
        least, most, promising = -_BEYOND, _BEYOND, 0
        if not at.cards:
            least = most = worth(stakes, at.points, 0)
        elif not at.top:
            least, most = _bounds(stakes, layout, at)
            if least < target <= most:
                holders, context = key_of(stakes, layout, at)
                stack[depth + 1, HOLDERS], stack[depth + 1, CONTEXT] = holders, context
                slot = slot_of(holders, context)
                if holds(memory, slot, holders, context):
                    entry, so_far = memory.entries[slot], worth(stakes, at.points, 0)
                    least, most = so_far + entry[_LEAST], so_far + entry[_MOST]
                    promising = entry[_SUIT]

        if least < target <= most:
            depth += 1
            push(stack, depth, at)
            stack[depth, UNTRIED] = moves(layout, at)
            stack[depth, BEST] = _BEYOND if at.seat & 1 else -_BEYOND
        else:
            value, promising = least if least >= target else most, 0
            while True:  # Carry the value up, to a position that is not settled.
                if depth < 0:
                    return value
                at, best = position_at(stack, depth), stack[depth, BEST]
                stack[depth, BEST] = value = min(best, value) if at.seat & 1 else max(best, value)
                is_enough = (value >= target) != (at.seat & 1)
                if stack[depth, UNTRIED] and not is_enough:
                    break
                if not at.top:
                    gain = value - worth(stakes, at.points, 0)
                    _store(memory, depth, gain, value >= target, is_enough)
                depth -= 1

        untried = stack[depth, UNTRIED]
        card = _card_to_try(layout, at, untried & promising or untried)
        stack[depth, UNTRIED], stack[depth, TRYING] = untried ^ card, card
        at = after_card(stakes, at, card)


@kernel
def solve_voleur(
    stakes: Stakes, memory: SearchMemory, played: Ints, worlds: Ints, side: int, leads: Ints
) -> None:
    """Write a side's lead at the end of each world, when all four play their best."""
    value = 0  # Each world's value is the guess for the next.
    for row in range(len(worlds)):
        layout, at = starting_position(stakes, worlds[row], played)
        least, most = -_BEYOND, _BEYOND
        while least < most:
            target = value + (value == least)
            value = _null_window_search(stakes, memory, layout, at, target)
            least, most = (value, most) if value >= target else (least, value)
        leads[row] = -value if side else value
