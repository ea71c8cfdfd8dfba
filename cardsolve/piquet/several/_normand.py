"""The play of Piquet Normand: by rules of thumb, and then by a search of the last tricks.

The search is max-n (Luckhardt and Irani 1986), with all hands face up: each seat takes the card
that is best for his own lead. That leaves ties, which matter to the other two. An opponent settles
them against the adviser, and the adviser against the seat on his left.
"""

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import helper, inlined, kernel
from cardsolve.piquet._masks import highest_card, lowest_card, size, suit_of
from cardsolve.piquet.several._position import (
    BEST,
    CONTEXT,
    HOLDERS,
    UNTRIED,
    Layout,
    Position,
    SearchMemory,
    Stakes,
    after_card,
    hand_of,
    holds,
    key_of,
    left_of,
    moves,
    position_at,
    push,
    slot_of,
    starting_position,
    worth,
)

_NONE_YET = -1
_GAIN = 2  # Of an entry: the tally that is still to be counted.


@inlined
def _lead(hand: int, out: int) -> int:
    """The rule of thumb for a lead: a sure winner, and else the top of the longest suit."""
    choice, most = 0, -1
    for first in range(0, 32, 8):
        own, others = hand & (255 << first), out & (255 << first)
        card = highest_card(own)
        higher = size(others & -card)
        merit = (higher == 0) * 256 + size(own) * 16 + (8 - higher)
        if own and merit > most:
            choice, most = card, merit
    return choice


@inlined
def _throw(hand: int, out: int) -> int:
    """The rule of thumb for one who cannot follow: his lowest card but for guards and winners."""
    choice, least = 0, 1 << 16
    for first in range(0, 32, 8):
        own, others = hand & (255 << first), out & (255 << first)
        card = lowest_card(own)
        is_guard = size(own) == size(others & -highest_card(own)) + 1
        is_winner = others < card
        cost = (is_guard or is_winner) * 256 + (card >> first)
        if own and cost < least:
            choice, least = card, cost
    return choice


@inlined
def _by_rule(stakes: Stakes, layout: Layout, at: Position) -> int:
    """The rule player's card, if he knew which two are out of play. He sees no other hand."""
    hand = hand_of(layout, at.cards, at.seat)
    out = at.cards ^ hand
    if not at.top:
        return _lead(hand, out)
    suit = suit_of(at.top)
    if not hand & suit:
        return _throw(hand, out)
    is_last = left_of(stakes, at.seat) == at.leader
    to_beat = at.top if is_last else highest_card(at.top | (out & suit))
    return lowest_card(hand & suit & -to_beat or hand & suit & -at.top or hand & suit)


@inlined
def _prefers(stakes: Stakes, adviser: int, seat: int, points: int, rival_points: int) -> bool:
    """Whether a seat would rather end the deal with one tally than with another."""
    gain = worth(stakes, points, seat) - worth(stakes, rival_points, seat)
    victim = left_of(stakes, seat) if seat == adviser else adviser
    harm = worth(stakes, rival_points, victim) - worth(stakes, points, victim)
    return (gain or harm) > 0


@helper
def _searched(
    stakes: Stakes, memory: SearchMemory, layout: Layout, at: Position, adviser: int
) -> int:
    """The tally at the end of the deal."""
    stakes = Stakes(3, 3, stakes.needs)  # As constants, which the compiler folds.
    stack, depth = memory.stack, -1
    while True:
        points = _NONE_YET if at.cards else at.points
        if at.cards and not at.top:
            holders, context = key_of(stakes, layout, at)
            stack[depth + 1, HOLDERS], stack[depth + 1, CONTEXT] = holders, context
            slot = slot_of(holders, context)
            if holds(memory, slot, holders, context):
                points = at.points + memory.entries[slot, _GAIN]

        if points == _NONE_YET:
            depth += 1
            push(stack, depth, at)
            stack[depth, UNTRIED], stack[depth, BEST] = moves(layout, at), _NONE_YET
        else:
            while True:  # Carry the tally up, to a position with a card still to try.
                if depth < 0:
                    return points
                at, best = position_at(stack, depth), stack[depth, BEST]
                if best != _NONE_YET and not _prefers(stakes, adviser, at.seat, points, best):
                    points = best
                stack[depth, BEST] = points
                if stack[depth, UNTRIED]:
                    break
                if not at.top:
                    holders, context = stack[depth, HOLDERS], stack[depth, CONTEXT]
                    entry = memory.entries[slot_of(holders, context)]
                    entry[0], entry[1], entry[_GAIN] = holders, context, points - at.points
                depth -= 1

        card = lowest_card(stack[depth, UNTRIED])
        stack[depth, UNTRIED] ^= card
        at = after_card(stakes, at, card)


@kernel
def play_normand(
    stakes: Stakes,
    memory: SearchMemory,
    played: Ints,
    worlds: Ints,
    adviser: int,
    tricks: int,
    leads: Ints,
) -> None:
    """Write twice the adviser's lead at the end of each world. The last `tricks` are searched."""
    stakes = Stakes(3, 3, stakes.needs)
    for row in range(len(worlds)):
        layout, at = starting_position(stakes, worlds[row], played)
        while size(at.cards) > 3 * tricks:
            at = after_card(stakes, at, _by_rule(stakes, layout, at))
        leads[row] = worth(stakes, _searched(stakes, memory, layout, at, adviser), adviser)
